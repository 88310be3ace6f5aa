about: What each idea in presets/large.yaml is worth. Run `eventlm preset large` first.
set:
  train.steps: 600
  train.evaluations: 1
  evaluate.published: [nyt_val]
  evaluate.extra_tasks: []
  evaluate.max_sequences: 2000
  evaluate.beam: null
grids:
  - {model: [vector_codes, pointer]}
  - {model: [vector_codes], model.vector_codes.shortcut: [false]}
  - {model: [vector_codes], model.vector_codes.latents: [5], model.vector_codes.latent_size: [60]}
  - {model: [vector_codes], model.vector_codes.stand_ins: [null]}
  - {model: [vector_codes], model.vector_codes.freeze_embeddings: [false]}
  - {model: [vector_codes], model.vector_codes.restart_after: [null]}
  - {model: [pointer], model.pointer.copying: [false]}
  - {model: [pointer], model.pointer.rare_words: [false]}
  - {model: [pointer], model.pointer.contrast: [0.0]}
  - {model: [pointer], train.steps: [1]}
