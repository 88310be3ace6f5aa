# A small pretrained language model that reads events as sentences, on two CPU cores.
models: [phrase]
train:
  evaluations: 2
  dev_sequences: 200
evaluate:
  published: [nyt_val, cmcnc_dev, proscript_dev]
  extra_tasks: [hard, roles]
  max_items: 400
  max_sequences: 400
  beam: null
