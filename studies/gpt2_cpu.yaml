about: GPT-2 beside an RNNLM at equal steps, on a subset that two CPU cores can train and score.
set:
  train.max_sequences: 500
  train.evaluations: 1
  train.dev_sequences: 50
  evaluate.published: [nyt_val]
  evaluate.extra_tasks: []
  evaluate.beam: null
  evaluate.max_items: 150
  evaluate.max_sequences: 150
grids:
  - model: [rnnlm, gpt2]
    perturb.kind: [none, permute]
