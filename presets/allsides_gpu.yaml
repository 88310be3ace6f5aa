# The papers' RNNLM and HAQAE, at the papers' sizes and with their training settings, on 36M words
# of news, for one GPU. It has NOT BEEN RUN on one. `eventlm study allsides` can start from it.
models:
  - rnnlm
  - haqae

corpus:
  path: data/downloads/corpus  # the download named below, or the path of your own file or folder
  more: {}  # name: a further file or folder
  format: auto
  text_column: text
  id_column: null
  encoding: utf-8
  min_confidence: 0.0
  max_document_characters: 30000  # a longer one, such as a novel, is cut into parts
  on_error: stop  # or skip
  name: allsides
  url: null  # with sha256, downloaded in place of the named corpus
  sha256: null

parser:
  path: data/downloads/parser  # the one named below, or your own spaCy pipeline's folder
  name: en_core_web_sm

vectors:
  path: data/downloads/vectors  # those named below, or your own GloVe or word2vec text file
  name: en_core_web_lg  # null for none

segment:
  kind: sentences  # or chain
  sentences: 4
  count_empty_sentences: false
  min_events: 2
  max_events: 10
  overflow: drop
  keep_negated: false
  keep_unrealised: true
  keep_objectless: false
  referents: false
  lemmas: false
  keep_particles: false
  keep_conjuncts: false
  keep_long_relations: false
  dev_share: 0.02
  test_share: 0.02

vocabulary:
  size: 50000
  min_count: 1

cloze:
  max_items: 2000
  seed: 0
  separate_sentences: true

perturb:
  kind: none  # none, permute, dropout, mask, or a plugin's
  seed: 0
  autoregressive:
    permute_share: 1.0
    copies_divisor: 3  # n events give n/3 copies...
    events_divisor: 3  # ...each with n/3 events dropped or masked
  autoencoder:
    permute_share: 0.1
    copies_divisor: 4
    events_divisor: 3
    denoise: true

train:
  seed: 0
  max_sequences: null
  steps: null  # when set, replaces each model's epochs
  originals_only: false  # a control: as many steps as the perturbation takes, without its copies
  schedule: constant
  precision: bf16
  evaluations: 6
  dev_sequences: 2000
  patience: null  # evaluations with no new best before it stops; null for never

model:
  rnnlm:
    epochs: 2
    batch_size: 32
    learning_rate: 0.001
    weight_decay: 0.0
    clip_norm: 10.0
    embedding_size: 300
    hidden_size: 512
    dropout: 0.15
    output: full
    tie_embeddings: false
    frequency_bias: false
    embedding_norm: null
    layers: 2
  haqae:
    epochs: 1.5
    batch_size: 32
    learning_rate: 0.0005
    weight_decay: 0.0
    clip_norm: 5.0
    embedding_size: 300
    hidden_size: 512
    dropout: 0.0
    output: full
    tie_embeddings: false
    frequency_bias: false
    embedding_norm: null
    latent_size: 256
    input_feeding: true
    word_dropout: 0.0
    latents: 5
    codes: 512
    commitment: 0.25
    quantisation_weight: 1.0
    restart_after: null
    parent_weight: 0.15
    shortcut: false
    stand_ins: null
    freeze_embeddings: false

evaluate:
  published: [nyt_val, nyt_test, blogs, novels, cmcnc, mcnc, proscript]
  cloze_files: {}  # name: file in the published format
  task_files: {}  # name: JSON Lines of context, choices and answer
  corpora: {}  # name: {path: out-of-domain corpus}
  extra_tasks:
    - next_event
    - order
    - hard
    - roles
  max_items: null
  max_sequences: null
  seeds: []  # of the report's schemas; with none, typical events of the corpus
  beam: 5  # null skips the schema analyses

runtime:  # where and how fast; changing these reruns nothing
  device: auto
  workers: null  # every core
  scheduler: null  # a Dask scheduler's address
  gpus: 1
  nodes: 1
  rendezvous: null
  micro_batch_size: null
  compile: true
  checkpoint_seconds: 120
