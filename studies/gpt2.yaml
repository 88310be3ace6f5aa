about: Koupaee et al. 2021, Table 1, for GPT-2.
set:
  train.equal_steps: false
  evaluate.published: [nyt_val, nyt_test, blogs, novels, news]
grids:
  - model: [gpt2]
    perturb.kind: [none, permute, dropout, mask]
  - model: [gpt2]
    perturb.kind: [permute]
    train.originals_only: [true]
