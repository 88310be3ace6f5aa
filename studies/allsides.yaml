about: Accuracy by training size, on 36M words. Run `eventlm preset allsides` first.
set:
  train.patience: null
  evaluate.beam: null
grids:
  - model: [rnnlm, haqae]
    train.max_sequences: [20000, 80000, null]
