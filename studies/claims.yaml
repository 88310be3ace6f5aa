about: The claims of Koupaee et al. 2021, with three seeds and for equal steps.
set:  # small enough for all the cells to run on one core in an hour
  vocabulary.size: 12000
  train.max_sequences: 5000
  train.steps: 250
  train.evaluations: 4
  train.dev_sequences: 200
  train.patience: null
  evaluate.published: [nyt_test, blogs, novels]
  evaluate.extra_tasks: [order]
  evaluate.encoder: false
  evaluate.max_items: 400
  evaluate.max_sequences: 400
  evaluate.beam: 3
grids:
  - model: [haqae, rnnlm]
    perturb.kind: [none, permute, dropout, mask]
    train.seed: [0, 1, 2]
  - model: [haqae]
    perturb.kind: [permute]
    perturb.autoencoder.denoise: [false]
    train.seed: [0, 1, 2]
  - model: [rnnlm]
    train.max_sequences: [1250]
    perturb.kind: [none, permute, dropout]
    train.seed: [0, 1, 2]
