about: The default models and the baselines on every task.
set:
  evaluate.published: [nyt_val, nyt_test, blogs, novels, cmcnc, mcnc, proscript]
grids:
  - model: [rnnlm, haqae, pointer]
