# `check` writes a stamp for each later stage: the settings and the code that decide its outputs.
# A stage reruns when its stamp or its data changes. `eventlm refresh` rewrites this file, and
# keeps any stage that you add.
vars:
  # Empty mappings merge with those of params.yaml, so that it may lack these keys.
  - corpus: {more: {}}
    evaluate: {cloze_files: {}, task_files: {}, corpora: {}}

stages:
  check:
    cmd: python pipeline check
    params:
      - params.yaml:
    deps:
      - params.yaml  # as a file too: DVC's run cache ignores any nested key named `size`
      - pipeline
      - .gitignore  # where it lists your corpus, lest an experiment commit that
    outs: [data/stamps]

  fetch_corpus:
    cmd: python pipeline fetch corpus
    deps: [data/stamps/fetch-corpus.json]
    outs: [data/downloads/corpus, data/more/README]

  watch:
    foreach: ${corpus.more}
    do:
      cmd: python pipeline watch ${key}
      deps:
        - data/stamps/watch.json
        - ${item}
      outs: ['data/more/${key}.txt']

  fetch_parser:
    cmd: python pipeline fetch parser
    deps: [data/stamps/fetch-parser.json]
    outs: [data/downloads/parser]

  fetch_vectors:
    cmd: python pipeline vectors
    deps: [data/stamps/vectors.json]
    outs: [data/downloads/vectors]

  ingest:
    cmd: python pipeline ingest
    deps:
      - data/stamps/ingest.json
      - ${corpus.path}
      - data/more
      - ${parser.path}
    outs:
      - data/mentions.parquet
      - data/sentences.parquet
      - data/ingested.json
      - data/skipped.txt

  filter:
    cmd: python pipeline filter
    deps:
      - data/stamps/filter.json
      - data/mentions.parquet
      - data/ingested.json
    outs:
      - data/events.parquet
      - data/statistics/data.json

  scripts:
    cmd: python pipeline scripts
    deps:
      - data/stamps/scripts.json
      - data/mentions.parquet
      - data/sentences.parquet
      - ${vectors.path}
    outs: [data/scripts]

  segment:
    cmd: python pipeline segment
    deps:
      - data/stamps/segment.json
      - data/mentions.parquet
      - data/events.parquet
    outs:
      - data/sequences
      - data/statistics/sequences.json

  vocab:
    cmd: python pipeline vocab
    deps:
      - data/stamps/vocab.json
      - data/sequences
      - ${vectors.path}
    outs:
      - data/tokens
      - data/vocabulary
      - data/statistics/vocabulary.json

  statistics:
    cmd: python pipeline statistics
    deps:
      - data/stamps/statistics.json
      - data/statistics
    outs:
      - metrics/data.json: {cache: false}
      - metrics/sequences.json: {cache: false}
      - metrics/vocabulary.json: {cache: false}

  cloze:
    cmd: python pipeline cloze
    deps:
      - data/stamps/cloze.json
      - data/sequences
    outs:
      - data/evaluation/dev.txt
      - data/evaluation/test.txt

  cloze_published:
    foreach: ${evaluate.published}
    do:
      cmd: python pipeline published ${item}
      deps: [data/stamps/published.json]
      outs: ['data/evaluation/${item}.txt']

  cloze_file:
    foreach: ${evaluate.cloze_files}
    do:
      cmd: python pipeline cloze ${key}
      deps:
        - data/stamps/cloze.json
        - ${item}
      outs: ['data/evaluation/${key}.txt']

  ingest_corpus:
    foreach: ${evaluate.corpora}
    do:
      cmd: python pipeline ingest_heldout ${key}
      deps:
        - data/stamps/ingest_heldout-${key}.json
        - ${item.path}
        - ${parser.path}
      outs: ['data/heldout/${key}']

  cloze_corpus:
    foreach: ${evaluate.corpora}
    do:
      cmd: python pipeline heldout ${key}
      deps:
        - data/stamps/heldout.json
        - data/heldout/${key}
      outs:
        - data/evaluation/${key}.txt
        - data/evaluation/${key}

  tasks_own:
    cmd: python pipeline tasks dev test
    deps:
      - data/stamps/tasks.json
      - data/evaluation/dev.txt
      - data/evaluation/test.txt
      - ${vectors.path}
    outs:
      - data/evaluation/dev.parquet
      - data/evaluation/test.parquet

  tasks_published:
    matrix:
      set: ${evaluate.published}
    cmd: &tasks_cmd python pipeline tasks ${item.set}
    deps: &tasks_deps
      - data/stamps/tasks.json
      - data/evaluation/${item.set}.txt
      - ${vectors.path}
    outs: &tasks_outs
      - data/evaluation/${item.set}.parquet

  tasks_file:
    matrix:
      set: ${evaluate.cloze_files}
    cmd: *tasks_cmd
    deps: *tasks_deps
    outs: *tasks_outs

  tasks_corpus:
    matrix:
      set: ${evaluate.corpora}
    cmd: *tasks_cmd
    deps: *tasks_deps
    outs: *tasks_outs

  tasks_task_file:
    foreach: ${evaluate.task_files}
    do:
      cmd: python pipeline tasks ${key}
      deps:
        - data/stamps/tasks.json
        - ${item}
      outs: ['data/evaluation/${key}.parquet']

  perturb:
    cmd: python pipeline perturb
    deps:
      - data/stamps/perturb.json
      - data/tokens
    outs: [data/examples]
    metrics:
      - metrics/perturb.json: {cache: false}

  train:
    foreach: ${models}
    do:
      cmd: python pipeline train ${item}
      deps:
        - data/stamps/train-${item}.json
        - data/tokens
        - data/examples
        - data/vocabulary
        - data/sequences/dev.parquet
        - data/sequences/events.json
        - ${vectors.path}
      outs: ['models/${item}']
      plots:
        - metrics/curves/${item}.csv:
            cache: false
            x: step
            y: dev_perplexity

  score:
    foreach: ${models}
    do:
      cmd: python pipeline score ${item} dev test
      deps:
        - data/stamps/score-${item}.json
        - models/${item}
        - data/evaluation/dev.parquet
        - data/evaluation/test.parquet
        - data/sequences/dev.parquet
        - data/sequences/test.parquet
      outs:
        - data/scores/${item}/dev.parquet
        - data/scores/${item}/test.parquet

  score_published:
    matrix:
      model: ${models}
      set: ${evaluate.published}
    cmd: &score_cmd python pipeline score ${item.model} ${item.set}
    deps: &score_deps
      - data/stamps/score-${item.model}.json
      - models/${item.model}
      - data/evaluation/${item.set}.parquet
    outs: &score_outs
      - data/scores/${item.model}/${item.set}.parquet

  score_file:
    matrix:
      model: ${models}
      set: ${evaluate.cloze_files}
    cmd: *score_cmd
    deps: *score_deps
    outs: *score_outs

  score_task_file:
    matrix:
      model: ${models}
      set: ${evaluate.task_files}
    cmd: *score_cmd
    deps: *score_deps
    outs: *score_outs

  score_corpus:
    matrix:
      model: ${models}
      set: ${evaluate.corpora}
    cmd: *score_cmd
    deps:
      - data/stamps/score-${item.model}.json
      - models/${item.model}
      - data/evaluation/${item.set}.parquet
      - data/evaluation/${item.set}/sequences.parquet
    outs: *score_outs

  schemas:
    foreach: ${models}
    do:
      cmd: python pipeline schemas ${item}
      deps:
        - data/stamps/schemas-${item}.json
        - data/sequences/train.parquet
        - models/${item}
      outs: ['data/predictions/${item}.json']
      metrics:
        - metrics/schemas/${item}.json: {cache: false}

  evaluate:
    foreach: ${models}
    do:
      cmd: python pipeline gather ${item}
      deps:
        - data/stamps/gather.json
        - data/scores/${item}
        - data/predictions/${item}.json  # so that this one target evaluates a model in full
      outs:
        - data/predictions/${item}.parquet
        - data/predictions/${item}.csv
      metrics:
        - metrics/${item}.json: {cache: false}

  baselines_own:
    cmd: python pipeline baselines dev test
    deps:
      - data/stamps/baselines.json
      - data/evaluation/dev.parquet
      - data/evaluation/test.parquet
      - data/sequences/events.json
      - data/vocabulary
      - ${vectors.path}
    outs:
      - data/scores/baselines/dev.parquet
      - data/scores/baselines/test.parquet

  baselines_published:
    matrix:
      set: ${evaluate.published}
    cmd: &baselines_cmd python pipeline baselines ${item.set}
    deps: &baselines_deps
      - data/stamps/baselines.json
      - data/evaluation/${item.set}.parquet
      - data/sequences/events.json
      - data/vocabulary
      - ${vectors.path}
    outs: &baselines_outs
      - data/scores/baselines/${item.set}.parquet

  baselines_file:
    matrix:
      set: ${evaluate.cloze_files}
    cmd: *baselines_cmd
    deps: *baselines_deps
    outs: *baselines_outs

  baselines_task_file:
    matrix:
      set: ${evaluate.task_files}
    cmd: *baselines_cmd
    deps: *baselines_deps
    outs: *baselines_outs

  baselines_corpus:
    matrix:
      set: ${evaluate.corpora}
    cmd: *baselines_cmd
    deps: *baselines_deps
    outs: *baselines_outs

  baselines:
    cmd: python pipeline gather baselines
    deps:
      - data/stamps/gather.json
      - data/scores/baselines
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
