# `phrase` with a base of 1.7B weights, on 36M words of news, for one GPU of 40 GB with
# runtime.micro_batch_size 16. It has not been run, so its learning rate and memory are estimates.
models: [phrase]
corpus:
  name: allsides
segment:
  dev_share: 0.02
  test_share: 0.02
vocabulary:
  size: 50000
model:
  phrase:
    batch_size: 64
    learning_rate: 3e-05
    pretrained: HuggingFaceTB/SmolLM2-1.7B
    revision: effd688a12921b4cc83e3312b6feb579f70f9c71
    tuned_share: 1.0
evaluate:
  published: [nyt_val, cmcnc_dev, proscript_dev]
