# Each stage lists the code that it runs, so editing that code reruns it and nothing before it.
vars:
  - src: pipeline/eventlm

stages:
  fetch_corpus:
    cmd: python pipeline fetch corpus
    params: [corpus.path, corpus.name, corpus.url, corpus.sha256]
    deps:
      - ${src}/stages/fetch.py
      - ${src}/fetch
    outs: [data/downloads/corpus]

  fetch_parser:
    cmd: python pipeline fetch parser
    params: [parser]
    deps:
      - ${src}/stages/fetch.py
      - ${src}/fetch
    outs: [data/downloads/parser]

  fetch_vectors:
    cmd: python pipeline vectors
    params: [vectors]
    deps:
      - ${src}/stages/vectors.py
      - ${src}/corpus
      - ${src}/fetch
      - ${src}/prepare/vectors.py
      - ${src}/events.py
      - ${src}/tables.py
      - ${src}/vocabulary.py
    outs: [data/downloads/vectors]

  ingest:
    cmd: python pipeline ingest
    params: [corpus]
    deps:
      - ${corpus.path}
      - ${parser.path}
      - ${src}/stages/ingest.py
      - ${src}/corpus
      - ${src}/extraction
      - ${src}/events.py
      - ${src}/tables.py
    outs:
      - data/events.parquet
      - data/skipped.txt
      - data/statistics/data.json

  segment:
    cmd: python pipeline segment
    params: [segment]
    deps:
      - data/events.parquet
      - ${src}/stages/segment.py
      - ${src}/prepare/segment.py
      - ${src}/events.py
      - ${src}/tables.py
    outs:
      - data/sequences
      - data/statistics/sequences.json

  vocab:
    cmd: python pipeline vocab
    # Key by key: DVC's run cache ignores any nested key that is named `size`.
    params: [vocabulary.size, vocabulary.min_count]
    deps:
      - data/sequences
      - ${vectors.path}
      - ${src}/stages/vocab.py
      - ${src}/corpus
      - ${src}/prepare
      - ${src}/events.py
      - ${src}/tables.py
      - ${src}/vocabulary.py
    outs:
      - data/tokens
      - data/vocabulary
      - data/statistics/vocabulary.json

  statistics:
    cmd: python pipeline statistics
    deps:
      - data/statistics
      - ${src}/stages/statistics.py
    outs:
      - metrics/data.json: {cache: false}
      - metrics/sequences.json: {cache: false}
      - metrics/vocabulary.json: {cache: false}

  cloze:
    cmd: python pipeline cloze
    params: [cloze]
    deps:
      - data/sequences
      - ${src}/stages/cloze.py
      - ${src}/corpus
      - ${src}/prepare
      - ${src}/events.py
      - ${src}/tables.py
    outs:
      - data/evaluation/dev.txt
      - data/evaluation/test.txt

  cloze_published:
    foreach: ${evaluate.published}
    do:
      cmd: python pipeline published ${item}
      deps:
        - ${src}/stages/published.py
        - ${src}/fetch
      outs: ['data/evaluation/${item}.txt']

  cloze_file:
    foreach: ${evaluate.cloze_files}
    do:
      cmd: python pipeline cloze ${key}
      deps:
        - ${item}
        - ${src}/stages/cloze.py
        - ${src}/corpus
        - ${src}/prepare
        - ${src}/events.py
        - ${src}/tables.py
      outs: ['data/evaluation/${key}.txt']

  cloze_corpus:
    foreach: ${evaluate.corpora}
    do:
      cmd: python pipeline heldout ${key}
      params: ['evaluate.corpora.${key}', segment, cloze]
      deps:
        - ${item.path}
        - ${parser.path}
        - ${src}/stages/heldout.py
        - ${src}/corpus
        - ${src}/extraction
        - ${src}/prepare
        - ${src}/events.py
        - ${src}/tables.py
      outs:
        - data/evaluation/${key}.txt
        - data/evaluation/${key}

  perturb:
    cmd: python pipeline perturb
    params: [perturb]
    deps:
      - data/tokens
      - ${src}/stages/perturb.py
      - ${src}/prepare
      - ${src}/events.py
      - ${src}/tables.py
      - ${src}/vocabulary.py
    outs: [data/examples]
    metrics:
      - metrics/perturb.json: {cache: false}

  train:
    foreach: ${models}
    do:
      cmd: python pipeline train ${item}
      params: [train, 'model.${item}']
      deps:
        - data/tokens
        - data/examples
        - data/vocabulary
        - data/sequences/dev.parquet
        - ${vectors.path}
        - ${src}/stages/train.py
        - ${src}/corpus
        - ${src}/models
        - ${src}/nn
        - ${src}/model_folder.py
        - ${src}/training
        - ${src}/prepare
        - ${src}/evaluation/perplexity.py
        - ${src}/events.py
        - ${src}/tables.py
        - ${src}/vocabulary.py
      outs: ['models/${item}']
      plots:
        - metrics/curves/${item}.csv:
            cache: false
            x: step
            y: dev_perplexity

  evaluate:
    foreach: ${models}
    do:
      cmd: python pipeline evaluate ${item}
      params: [evaluate]
      deps:
        - models/${item}
        - data/evaluation
        - data/sequences/dev.parquet
        - data/sequences/test.parquet
        - ${src}/stages/evaluate.py
        - ${src}/corpus
        - ${src}/evaluation
        - ${src}/generation
        - ${src}/models
        - ${src}/nn
        - ${src}/model_folder.py
        - ${src}/prepare
        - ${src}/events.py
        - ${src}/tables.py
        - ${src}/vocabulary.py
      outs:
        - data/predictions/${item}.parquet
        - data/predictions/${item}.json
        - data/predictions/${item}.csv
      metrics:
        - metrics/${item}.json: {cache: false}
        - metrics/schemas/${item}.json: {cache: false}

  baselines:
    cmd: python pipeline baselines
    params: [evaluate]
    deps:
      - data/evaluation
      - data/vocabulary
      - ${vectors.path}
      - ${src}/stages/baselines.py
      - ${src}/corpus
      - ${src}/evaluation
      - ${src}/prepare
      - ${src}/events.py
      - ${src}/tables.py
      - ${src}/vocabulary.py
    outs:
      - data/predictions/baselines.parquet
      - data/predictions/baselines.csv
    metrics:
      - metrics/baselines.json: {cache: false}

plots:
  - HAQAE codes in use on dev:
      x: step
      y:
        metrics/curves/haqae.csv: codes_in_use
