# The pointer and the vector-code autoencoder, on 36M words of news. With `shortcut` and
# `stand_ins`, the `haqae` here is that model, and not the papers'.
models: [haqae, pointer]
corpus:
  max_document_characters: null
  name: allsides
segment:
  referents: false
  dev_share: 0.02
  test_share: 0.02
vocabulary:
  size: 50000
cloze:
  separate_sentences: false
model:
  haqae:
    epochs: 0.1
    batch_size: 32
    hidden_size: 64
    dropout: 0.0
    latent_size: 10
    latents: 30
    codes: 256
    restart_after: 10
    parent_weight: 0.0
    shortcut: true
    stand_ins: 5000
    freeze_embeddings: true
  pointer:
    epochs: 0.25
evaluate:
  published: [nyt_val, nyt_test, blogs, novels]
  extra_tasks: [next_event, order]
