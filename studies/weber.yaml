about: Weber et al. 2018, Tables 1 and 2, and Figure 3 in the learning curves.
set:
  evaluate.published: [nyt_val, nyt_test]
grids:
  - model: [rnnlm, rnnlm_role, vae, nohier, haqae]
    train.seed: [0, 1, 2]
