about: Restoring the original sequence against reconstructing its perturbed copy.
set:
  train.equal_steps: false
  evaluate.published: [nyt_val, nyt_test, blogs, novels, news]
grids:
  - model: [haqae]
    train.seed: [0, 1, 2]
    perturb.kind: [none]
  - model: [haqae]
    perturb.kind: [permute, dropout, mask]
    perturb.autoencoder.denoise: [true, false]
    train.seed: [0, 1, 2]
