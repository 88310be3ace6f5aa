about: Both papers' systems and the 2021 paper's claims, at the default sizes and for equal steps.
set:
  evaluate.published: [nyt_val, nyt_test, blogs, novels]
  evaluate.extra_tasks: [order]
grids:
  - model: [rnnlm_role, vae, nohier]
  - model: [haqae, rnnlm]
    perturb.kind: [none, permute, dropout, mask]
  - model: [haqae]
    perturb.kind: [permute]
    perturb.autoencoder.denoise: [false]
  - model: [rnnlm]
    perturb.kind: [none, permute]
    train.max_sequences: [1000, 4000]
