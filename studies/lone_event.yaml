# The plugin `openings` is in docs/experiments.md. The cells with no perturbation are those of `claims`.
about: Does HAQAE lead by likelihood because its encoder never sees a lone event in training?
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
  - model: [haqae]
    perturb.kind: [none, openings]
    train.seed: [0, 1, 2]
  - model: [rnnlm]
    train.seed: [0, 1, 2]
