about: HAQAE with and without permutation, for equal steps. Run `eventlm preset allsides` first.
set:
  train.evaluations: 1
  evaluate.published: [nyt_val, nyt_test, blogs, novels]
  evaluate.extra_tasks: [order]
  evaluate.beam: null
grids:
  - model: [haqae]
    train.seed: [0, 1]
    perturb.kind: [none, permute]
