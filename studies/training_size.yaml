about: Koupaee et al. 2021, Figure 4. The paper's model is -S model=gpt2.
set:
  train.equal_steps: false
grids:
  - model: [rnnlm]
    perturb.kind: [none, permute, dropout]
    train.max_sequences: [1000, 4000, null]
    train.seed: [0, 1, 2]
