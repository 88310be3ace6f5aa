# The papers' settings, with every improvement off. You supply the NYT Annotated Corpus and GloVe
# in corpora/.
models: [rnnlm, rnnlm_role, vae, nohier, haqae, gpt2]
corpus:
  path: corpora/nyt
  format: nitf
  max_document_characters: null
  name: null
vectors:
  path: corpora/glove.6B.300d.txt
  name: null
segment:
  keep_narrators: false
  keep_noun_events: false
  referents: false
  overflow: drop
  keep_particles: false
  keep_conjuncts: false
  keep_long_relations: false
  dev_share: 0.0022
  test_share: 0.0033
vocabulary:
  size: 50000
cloze:
  separate_sentences: false
train:
  equal_steps: false
  schedule: constant
  evaluations: 20
  dev_sequences: 20000
  patience: null
model:
  gpt2:
    borrow_embeddings: false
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
  nohier:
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
  rnnlm_role:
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
    role_size: 300
  vae:
    epochs: 1.5
    batch_size: 32
    learning_rate: 0.0005
    hidden_size: 512
    dropout: 0.0
    output: full
    tie_embeddings: false
    frequency_bias: false
    embedding_norm: null
    latent_size: 300
    input_feeding: true
    kl_anneal_steps: 15000
evaluate:
  published: [nyt_val, nyt_test, blogs, novels, news]
  extra_tasks: [next_event, order]
