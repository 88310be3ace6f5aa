# Models that train in seconds, for checking a setup or a new corpus. Their results mean nothing.
vectors:
  name: null
segment:
  dev_share: 0.2
  test_share: 0.2
vocabulary:
  size: 1000
  min_count: 2
cloze:
  max_items: 30
train:
  max_sequences: 400
  evaluations: 2
  dev_sequences: 50
model:
  haqae:
    epochs: 1.0
    batch_size: 32
    embedding_size: 16
    hidden_size: 16
    latent_size: 8
    latents: 3
    codes: 8
    restart_after: 3
  rnnlm:
    epochs: 1.0
    batch_size: 32
    embedding_size: 16
    hidden_size: 16
evaluate:
  encoder: false
  max_sequences: 50
  beam: 2
