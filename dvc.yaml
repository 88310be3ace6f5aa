# Each stage runs the file of its name in eventlm/stages/. `check` hashes each one's code into
# data/code, so that editing the code reruns what it affects. `eventlm refresh` rewrites this file,
# and keeps any stage that you add.
vars:
  # Empty mappings merge with those of params.yaml, so that it may lack these keys.
  - corpus: {more: {}}
    evaluate: {cloze_files: {}, task_files: {}, corpora: {}}

stages:
  check:
    desc: Refuse bad params or a missing input before any result is removed.
    cmd: python pipeline check
    always_changed: true  # it watches what DVC cannot: installed code and linked folders
    deps: [pipeline]
    outs: [data/code, data/more/README, data/sets/README]

  fetch:
    foreach: [corpus, parser, vectors]
    do:
      cmd: python pipeline fetch ${item}
      params: ['${item}']
      deps: [data/code/fetch.json]
      outs:
        # Outside DVC's cache, so that it is not pushed, and no checkout deletes a file of yours.
        - data/downloads/${item}: {cache: false, persist: true}

  # DVC cannot make deps of a list, so each further input is watched by a stage of its own.
  watch:
    foreach: ${corpus.more}
    do:
      cmd: python pipeline watch ${key} data/more
      deps: [data/code/watch.json, '${item}']
      outs: ['data/more/${key}.txt']

  watch_cloze_file:
    foreach: ${evaluate.cloze_files}
    do: &watch_set
      cmd: python pipeline watch ${key} data/sets
      deps: [data/code/watch.json, '${item}']
      outs: ['data/sets/${key}.txt']

  watch_task_file:
    foreach: ${evaluate.task_files}
    do: *watch_set

  ingest:
    desc: Parse the corpus, and store every mention of an event.
    cmd: python pipeline ingest
    params: [corpus]
    deps:
      - data/code/ingest.json
      - ${corpus.path}
      - data/more
      - ${parser.path}
    outs:
      - data/mentions.parquet
      - data/sentences.parquet
      - data/documents.parquet
      - data/ingested.json
      - data/skipped.txt

  embed:
    desc: Give each event and each document a vector, by which scripts match them.
    cmd: python pipeline embed
    deps: [data/code/embed.json, data/mentions.parquet, data/sentences.parquet]
    outs: [data/embeddings]

  scripts:
    desc: Index the corpus for `eventlm scripts`, and sort its documents into kinds.
    cmd: python pipeline scripts
    deps:
      - data/code/scripts.json
      - data/mentions.parquet
      - data/sentences.parquet
      - data/documents.parquet
      - data/embeddings
    outs: [data/scripts]

  segment:
    desc: Filter the mentions, and group the events into train, dev and test sequences.
    cmd: python pipeline segment
    params: [segment]
    deps:
      - data/code/segment.json
      - data/mentions.parquet
      - data/ingested.json
    outs:
      - data/events.parquet
      - data/sequences
      - data/statistics/data.json
      - data/statistics/sequences.json

  vocab:
    cmd: python pipeline vocab
    params: [vocabulary]
    deps:
      - data/code/vocab.json
      - data/sequences
      - ${vectors.path}
    outs:
      - data/tokens
      - data/vocabulary
      - data/statistics/vocabulary.json

  statistics:
    desc: Copy the counts to git. As outputs of their own stages, they would stop the run cache.
    cmd: mkdir -p metrics && cp data/statistics/*.json metrics
    deps: [data/statistics]
    outs:
      - metrics/data.json: {cache: false}
      - metrics/sequences.json: {cache: false}
      - metrics/vocabulary.json: {cache: false}

  heldout:
    foreach: ${evaluate.corpora}
    do:
      desc: Prepare an out-of-domain corpus like the test split.
      cmd: python pipeline heldout ${key}
      params: [segment, 'evaluate.corpora.${key}']
      deps:
        - data/code/heldout-${key}.json
        - ${item.path}
        - ${parser.path}
      outs: ['data/sets/${key}']

  tasks:
    desc: Make every evaluation set's questions, once for all models and baselines.
    cmd: python pipeline tasks
    params:
      - cloze
      - task
      - evaluate.published
      - evaluate.cloze_files
      - evaluate.task_files
      - evaluate.corpora
      - evaluate.extra_tasks
      - evaluate.max_items
    deps:
      - data/code/tasks.json
      - data/sequences
      - data/sets
      - ${parser.path}
      - ${vectors.path}
    outs: [data/evaluation]

  perturb:
    cmd: python pipeline perturb
    params: [perturb.kind, perturb, perturbation]  # the first, so that `dvc status` names it
    deps: [data/code/perturb.json, data/tokens]
    outs: [data/examples]
    metrics:
      - metrics/perturb.json: {cache: false}

  train:
    foreach: ${models}
    do:
      cmd: python pipeline train ${item}
      params: [train, 'model.${item}']
      deps:
        - data/code/train-${item}.json
        - data/sequences
        - data/tokens
        - data/vocabulary
        - data/examples
        - ${vectors.path}
      outs: ['models/${item}']
      metrics:
        - metrics/training/${item}.json: {cache: false}
      plots:
        - metrics/curves/${item}.csv: {cache: false, x: step, y: dev_perplexity}

  evaluate:
    foreach: ${models}
    do:
      cmd: python pipeline evaluate ${item}
      params: [evaluate.max_sequences, evaluate.beam]
      deps:
        - data/code/evaluate-${item}.json
        - models/${item}
        - data/sequences
        - data/evaluation
      outs:
        - data/predictions/${item}.parquet
        - data/predictions/${item}.csv
      metrics:
        - metrics/${item}.json: {cache: false}
        - metrics/schemas/${item}.json: {cache: false}

  baselines:
    cmd: python pipeline baselines
    params: [evaluate.encoder]
    deps:
      - data/code/baselines.json
      - data/sequences
      - data/vocabulary
      - data/evaluation
      - ${vectors.path}
    outs:
      - data/predictions/baselines.parquet
      - data/predictions/baselines.csv
    metrics:
      - metrics/baselines.json: {cache: false}
