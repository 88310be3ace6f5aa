# Every key is explained in docs/parameters.md. `eventlm preset` lists other sets of values.

models: [rnnlm, haqae]  # any under `model` below, or a plugin's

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
  name: newsarticles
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
  overflow: split
  keep_negated: false
  keep_unrealised: true
  keep_objectless: false
  keep_narrators: true
  keep_noun_events: true
  referents: true
  lemmas: false
  keep_particles: true
  keep_conjuncts: true
  keep_long_relations: true
  dev_share: 0.08
  test_share: 0.08

vocabulary:
  size: 24000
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

perturbation: {}  # name: the settings of a plugin's

train:
  seed: 0
  max_sequences: null
  steps: null  # when set, replaces each model's epochs
  equal_steps: true  # an epoch is of the originals, so a perturbation adds no steps
  originals_only: false  # a control: as many steps as the perturbation takes, without its copies
  schedule: linear
  precision: fp32
  evaluations: 6
  dev_sequences: 2000
  patience: 2  # evaluations with no new best before it stops; null for never

model:
  rnnlm:
    epochs: 3
    batch_size: 64
    learning_rate: 0.003
    weight_decay: 0.0
    clip_norm: 5.0
    embedding_size: 300
    hidden_size: 256
    dropout: 0.2
    output: adaptive
    tie_embeddings: true
    frequency_bias: true
    embedding_norm: 3.0
    layers: 1
  rnnlm_role:
    epochs: 3
    batch_size: 64
    learning_rate: 0.003
    weight_decay: 0.0
    clip_norm: 5.0
    embedding_size: 300
    hidden_size: 256
    dropout: 0.2
    output: adaptive
    tie_embeddings: true
    frequency_bias: true
    embedding_norm: 3.0
    layers: 1
    role_size: 32
  vae:
    epochs: 3
    batch_size: 64
    learning_rate: 0.003
    weight_decay: 0.0
    clip_norm: 5.0
    embedding_size: 300
    hidden_size: 128
    dropout: 0.1
    output: adaptive
    tie_embeddings: true
    frequency_bias: true
    embedding_norm: 3.0
    latent_size: 256
    input_feeding: false
    kl_anneal_steps: 600
    word_dropout: 0.5
  nohier:
    epochs: 3
    batch_size: 64
    learning_rate: 0.003
    weight_decay: 0.0
    clip_norm: 5.0
    embedding_size: 300
    hidden_size: 128
    dropout: 0.1
    output: adaptive
    tie_embeddings: true
    frequency_bias: true
    embedding_norm: 3.0
    latent_size: 256
    input_feeding: false
    word_dropout: 0.0
    latents: 5
    codes: 512
    commitment: 0.25
    quantisation_weight: 2.0
    restart_after: 50
  haqae:
    epochs: 3
    batch_size: 64
    learning_rate: 0.003
    weight_decay: 0.0
    clip_norm: 5.0
    embedding_size: 300
    hidden_size: 128
    dropout: 0.1
    output: adaptive
    tie_embeddings: true
    frequency_bias: true
    embedding_norm: 3.0
    latent_size: 256
    input_feeding: false
    word_dropout: 0.0
    latents: 5
    codes: 512
    commitment: 0.25
    quantisation_weight: 2.0
    restart_after: 50
    parent_weight: 0.15
    shortcut: false
    stand_ins: null
    freeze_embeddings: false
  pointer:
    epochs: 2
    batch_size: 64
    learning_rate: 0.005
    weight_decay: 0.0
    clip_norm: 5.0
    hidden_size: 128
    copying: true
    rare_words: true
    contrast: 0.6
    contrast_group: null  # the whole batch
  gpt2:
    epochs: 1
    batch_size: 16
    learning_rate: 6.25e-05
    weight_decay: 0.01
    clip_norm: 1.0
    pretrained: openai-community/gpt2
    revision: null  # the hub's latest, which the model folder then records
    bf16: false
    borrow_embeddings: true
  phrase:
    epochs: 1.0
    batch_size: 32
    learning_rate: 0.0005
    weight_decay: 0.0
    clip_norm: 1.0
    pretrained: HuggingFaceTB/SmolLM2-135M
    revision: null
    tuned_share: 0.5
    bf16: true
  vector_codes:
    epochs: 3.0
    batch_size: 32
    learning_rate: 0.003
    weight_decay: 0.0
    clip_norm: 5.0
    embedding_size: 300
    hidden_size: 64
    dropout: 0.0
    output: adaptive
    tie_embeddings: true
    frequency_bias: true
    embedding_norm: 3.0
    latent_size: 10
    input_feeding: false
    word_dropout: 0.0
    latents: 30
    codes: 256
    commitment: 0.25
    quantisation_weight: 2.0
    restart_after: 10
    parent_weight: 0.0
    shortcut: true
    stand_ins: 5000
    freeze_embeddings: true

evaluate:
  published: []  # such as nyt_val, nyt_test, blogs, novels, news, cmcnc, mcnc, proscript
  cloze_files: {}  # name: file in the published format
  task_files: {}  # name: JSON Lines of context, choices and answer
  corpora: {}  # name: {path: out-of-domain corpus}
  extra_tasks: [next_event, order, hard, roles]
  encoder: true  # score the encoder baseline too
  max_items: null
  max_sequences: null
  seeds: []  # of the report's schemas; with none, typical events of the corpus
  beam: 5  # null skips the schema analyses

task: {}  # name: the settings of a plugin's

runtime:  # where and how fast; changing these reruns nothing
  device: auto
  workers: null  # every core
  scheduler: null  # a Dask scheduler's address
  parse_gigabytes: 5.0  # how much of .checkpoints/parses.sqlite is kept
  gpus: 1
  nodes: 1
  rendezvous: null
  micro_batch_size: null
  compile: false
  checkpoint_seconds: 120
