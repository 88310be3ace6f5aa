# The RNNLM and HAQAE for one epoch on 36M words of news, with the papers' filters. The studies
# `allsides` and `permutation_allsides` start from it.
corpus:
  name: allsides
segment:
  keep_narrators: false
  keep_noun_events: false
  referents: false
  overflow: drop
  keep_particles: false
  keep_conjuncts: false
  keep_long_relations: false
  dev_share: 0.02
  test_share: 0.02
vocabulary:
  size: 50000
model:
  haqae:
    epochs: 1.0
  rnnlm:
    epochs: 1.0
evaluate:
  published: [nyt_val, nyt_test, blogs, novels, cmcnc, mcnc, proscript]
