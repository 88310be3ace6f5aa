about: GPT-2 with and without permutation, for equal steps, on as many items as a CPU can score.
set:
  model.gpt2.bf16: true
  train.evaluations: 1
  train.dev_sequences: 200
  evaluate.published: [nyt_val, nyt_test]
  evaluate.extra_tasks: []
  evaluate.beam: null
  evaluate.max_items: 300
grids:
  - model: [gpt2]
    perturb.kind: [none, permute]
