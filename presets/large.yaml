# The pointer and the vector-code autoencoder, on 36M words of news.
models: [vector_codes, pointer]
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
  vector_codes:
    epochs: 0.1
  pointer:
    epochs: 0.25
evaluate:
  published: [nyt_val, nyt_test, blogs, novels]
  extra_tasks: [next_event, order]
