# The RNNLM and HAQAE at the papers' sizes, on 36M words of news, for one GPU. Set runtime.compile
# too. It has not been run in full.
corpus:
  name: allsides
segment:
  keep_narrators: false
  keep_noun_events: false
  referents: false
  overflow: drop
  keep_particles: false
  keep_conjuncts: false
  keep_long_relations: false
  dev_share: 0.02
  test_share: 0.02
vocabulary:
  size: 50000
train:
  schedule: constant
  precision: bf16
  patience: null
model:
  haqae:
    epochs: 1.5
    batch_size: 32
    learning_rate: 0.0005
    hidden_size: 512
    dropout: 0.0
    output: full
    tie_embeddings: false
    frequency_bias: false
    embedding_norm: null
    input_feeding: true
    quantisation_weight: 1.0
    restart_after: null
  rnnlm:
    epochs: 2.0
    batch_size: 32
    learning_rate: 0.001
    clip_norm: 10.0
    hidden_size: 512
    dropout: 0.15
    output: full
    tie_embeddings: false
    frequency_bias: false
    embedding_norm: null
    layers: 2
evaluate:
  published: [nyt_val, nyt_test, blogs, novels, cmcnc, mcnc, proscript]
