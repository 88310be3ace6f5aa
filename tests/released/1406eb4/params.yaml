# Models that train in seconds, for checking a setup or a new corpus. Their results mean nothing.
models:
- rnnlm
- haqae

corpus:
  path: news.jsonl
  format: auto
  text_column: text
  id_column:
  encoding: utf-8
  min_confidence: 0.0
  on_error: stop
  name: newsarticles
  url:
  sha256:

parser:
  path: en_core_web_sm
  name: en_core_web_sm

vectors:
  path: vectors.txt
  name:

segment:
  sentences: 4
  count_empty_sentences: false
  min_events: 2
  max_events: 10
  overflow: split
  keep_negated: false
  keep_particles: true
  keep_conjuncts: true
  keep_long_relations: true
  dev_share: 0.2
  test_share: 0.2

vocabulary:
  size: 1000
  min_count: 2

cloze:
  max_items: 8
  seed: 0

perturb:
  kind: mask
  seed: 0
  autoregressive:
    permute_share: 1.0
    copies_divisor: 3
    events_divisor: 3
  autoencoder:
    permute_share: 0.1
    copies_divisor: 4
    events_divisor: 3
    denoise: true

train:
  seed: 0
  max_sequences: 400
  steps:
  originals_only: false
  schedule: linear
  precision: fp32
  evaluations: 2
  dev_sequences: 50

model:
  rnnlm:
    epochs: 1
    batch_size: 32
    learning_rate: 0.003
    weight_decay: 0.0
    clip_norm: 5.0
    embedding_size: 16
    hidden_size: 16
    dropout: 0.2
    output: adaptive
    tie_embeddings: true
    frequency_bias: true
    embedding_norm: 3.0
    layers: 1
  rnnlm_role:
    epochs: 1
    batch_size: 32
    learning_rate: 0.003
    weight_decay: 0.0
    clip_norm: 5.0
    embedding_size: 16
    hidden_size: 16
    dropout: 0.2
    output: adaptive
    tie_embeddings: true
    frequency_bias: true
    embedding_norm: 3.0
    layers: 1
    role_size: 4
  vae:
    epochs: 1
    batch_size: 32
    learning_rate: 0.003
    weight_decay: 0.0
    clip_norm: 5.0
    embedding_size: 16
    hidden_size: 16
    dropout: 0.1
    output: adaptive
    tie_embeddings: true
    frequency_bias: true
    embedding_norm: 3.0
    latent_size: 8
    input_feeding: false
    kl_anneal_steps: 10
    word_dropout: 0.5
  nohier:
    epochs: 1
    batch_size: 32
    learning_rate: 0.003
    weight_decay: 0.0
    clip_norm: 5.0
    embedding_size: 16
    hidden_size: 16
    dropout: 0.1
    output: adaptive
    tie_embeddings: true
    frequency_bias: true
    embedding_norm: 3.0
    latent_size: 8
    input_feeding: false
    word_dropout: 0.0
    latents: 3
    codes: 8
    commitment: 0.25
    quantisation_weight: 2.0
    restart_after: 3
  haqae:
    epochs: 1
    batch_size: 32
    learning_rate: 0.003
    weight_decay: 0.0
    clip_norm: 5.0
    embedding_size: 16
    hidden_size: 16
    dropout: 0.1
    output: adaptive
    tie_embeddings: true
    frequency_bias: true
    embedding_norm: 3.0
    latent_size: 8
    input_feeding: false
    word_dropout: 0.0
    latents: 3
    codes: 8
    commitment: 0.25
    quantisation_weight: 2.0
    restart_after: 3
    parent_weight: 0.15
    shortcut: false
    stand_ins:
    freeze_embeddings: false
  pointer:
    epochs: 1
    batch_size: 32
    learning_rate: 0.005
    weight_decay: 0.0
    clip_norm: 5.0
    hidden_size: 16
    copying: true
    rare_words: true
    contrast: 0.6
  gpt2:
    epochs: 1
    batch_size: 16
    learning_rate: 6.25e-05
    weight_decay: 0.01
    clip_norm: 1.0
    pretrained: base
    borrow_embeddings: true

evaluate:
  published: []
  cloze_files: {}
  corpora: {}
  extra_tasks:
  - next_event
  - order
  max_items:
  max_sequences: 50
  beam:

runtime:
  device: auto
  workers:
  scheduler:
  gpus: 1
  nodes: 1
  rendezvous:
  micro_batch_size:
  compile: false
  checkpoint_seconds: 120
