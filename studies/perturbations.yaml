about: Koupaee et al. 2021, Tables 1 and 2, for RNNLM and HAQAE, with an equal-steps control.
set:
  train.equal_steps: false
  evaluate.published: [nyt_val, nyt_test, blogs, novels, news]
grids:
  - model: [rnnlm, haqae]
    perturb.kind: [none, permute, dropout, mask]
    train.seed: [0, 1, 2]
  # Masking adds as many copies as dropout does, so one control serves both.
  - model: [rnnlm, haqae]
    perturb.kind: [permute, dropout]
    train.originals_only: [true]
    train.seed: [0, 1, 2]
