about: What each idea in presets/large.yaml is worth. Run `eventlm preset large` first.
set:
  train.steps: 600
  train.evaluations: 1
  evaluate.published: [nyt_val]
  evaluate.extra_tasks: []
  evaluate.max_sequences: 2000
  evaluate.beam: null
grids:
  - {model: [haqae, pointer]}
  - {model: [haqae], model.haqae.shortcut: [false]}
  - {model: [haqae], model.haqae.latents: [5], model.haqae.latent_size: [60]}
  - {model: [haqae], model.haqae.stand_ins: [null]}
  - {model: [haqae], model.haqae.freeze_embeddings: [false]}
  - {model: [haqae], model.haqae.restart_after: [null]}
  - {model: [pointer], model.pointer.copying: [false]}
  - {model: [pointer], model.pointer.rare_words: [false]}
  - {model: [pointer], model.pointer.contrast: [0.0]}
  - {model: [pointer], train.steps: [1]}
