# One pipeline serves the checkout and every case; `tag init` rewrites a case's copy.
# Only the embeddings are pushed: the other outputs hold mail text or names.
# Each stage's deps name its data first, and then the code that it imports.
# Stages run in this order, so the report is there before the evaluation starts.
stages:
  # `dvc exp run --temp` and `--queue` work in a copy that lacks the links to the code. This makes them.
  link:
    cmd: sh "$DVC_ROOT/stages/run" link
    outs:
      - stages/run: {cache: false, persist: true}

  # DVC leaves an output with `persist` in place, and never restores its stage from the run cache.
  check:
    cmd: exec sh stages/run check
    deps: [stages/run, stages/check.py, tag_case/runtime, tag_case/setup, tag_case/sources, tag_core]
    params:
      - params.yaml:
    outs:
      - data/downloads/README: &kept {push: false, persist: true}
      - data/samples/README: *kept

  sample:
    foreach: ${samples}
    do:
      cmd: exec sh stages/run sample ${key}
      deps: [stages/run, stages/sample.py, tag_case/runtime, tag_core/base, tag_core/samples]
      params: ["samples.${key}"]
      outs:
        - data/samples/${key}: &private {push: false}

  download:
    foreach: ${downloads}
    do:
      cmd: exec sh stages/run download ${key}
      deps: [
        data/downloads/README,
        stages/run, stages/download.py, tag_case/runtime, tag_case/sources, tag_core/base,
        tag_core/read/download,
      ]
      params: ["downloads.${key}", sources]
      outs:
        - data/downloads/${key}: *kept

  # No stage depends on a source itself, since it may be unplugged: see tag_case/sources.
  scan:
    foreach: ${sources}
    do:
      cmd: exec sh stages/run scan ${key}
      deps: [
        data/downloads, data/samples,
        stages/run, stages/scan.py, tag_case/runtime, tag_case/sources, tag_case/migrations, tag_core/base,
        tag_core/read, tag_core/parse/settings.py,
      ]
      params: ["sources.${key}.path"]
      outs:
        - data/.scans/${key}.json: *kept
        - data/.scans/${key}.home/README: {cache: false, persist: true}
        - data/.scans/${key}.probe/mail: {cache: false, persist: true}
      always_changed: false # `tag init` sets it for a source that DVC cannot watch

  read:
    foreach: ${sources}
    do:
      cmd: exec sh stages/run read ${key}
      deps: [
        "data/.scans/${key}.json",
        stages/run, stages/read.py, tag_case/runtime, tag_case/sources, tag_core/base,
        tag_core/read, tag_core/parse/settings.py,
      ]
      params: [parse]
      outs:
        - data/${item.dataset}/sources/${key}: *private

  parse:
    foreach: ${datasets}
    do:
      cmd: exec sh stages/run parse ${key}
      deps: [
        "data/${key}/sources",
        stages/run, stages/parse.py, tag_case/runtime, tag_core/base,
        tag_core/read/schema.py, tag_core/parse,
      ]
      params: [sources]
      outs:
        - data/${key}/messages.parquet: *private
        - data/${key}/edges.parquet: *private
        - data/${key}/intake.json: *private
        - data/${key}/skipped.parquet: *private

  extract:
    foreach: ${datasets}
    do:
      cmd: exec sh stages/run extract ${key}
      deps: [
        "data/${key}/sources",
        stages/run, stages/extract.py, tag_case/runtime, tag_core/base,
        tag_core/read, tag_core/parse/settings.py, tag_core/extract,
      ]
      params: [sources, extract]
      outs:
        - data/${key}/documents.parquet: *private

  graph:
    foreach: ${datasets}
    do:
      cmd: exec sh stages/run graph ${key}
      deps: [
        "data/${key}/messages.parquet", "data/${key}/edges.parquet", "${item.merges}",
        stages/run, stages/graph.py, tag_case/runtime, tag_core/base, tag_core/graph,
      ]
      params: [graph, "datasets.${key}.scope"]
      outs:
        - data/${key}/graph: *private

  index:
    foreach: ${datasets}
    do:
      cmd: exec sh stages/run index ${key}
      deps: [
        "data/${key}/messages.parquet", "data/${key}/documents.parquet", "data/${key}/graph",
        stages/run, stages/index.py, tag_case/runtime, tag_core/base,
        tag_core/read/schema.py, tag_core/extract/schema.py, tag_core/graph, tag_core/search,
        tag_core/review/features.py, tag_core/review/terms.py,
      ]
      outs:
        - data/${key}/index: *private
        # The index's bytes differ from one build to the next, so later stages depend on this file instead.
        - data/${key}/index.json: *private

  centrality:
    foreach: ${datasets}
    do:
      cmd: exec sh stages/run centrality ${key}
      deps: [
        "data/${key}/graph",
        stages/run, stages/centrality.py, tag_case/runtime, tag_core/base,
        tag_core/graph/network.py, tag_core/centrality,
      ]
      params: [centrality]
      outs:
        - data/${key}/centrality.parquet: *private

  brokers:
    foreach: ${datasets}
    do:
      cmd: exec sh stages/run brokers ${key}
      deps: [
        "data/${key}/graph",
        stages/run, stages/brokers.py, tag_case/runtime, tag_core/base,
        tag_core/graph/network.py, tag_core/brokers,
      ]
      params: [brokers]
      outs:
        - data/${key}/brokers.parquet: *private

  texts:
    foreach: ${datasets}
    do:
      cmd: exec sh stages/run texts ${key}
      deps: [
        "data/${key}/messages.parquet", "data/${key}/documents.parquet", "data/${key}/graph",
        stages/run, stages/texts.py, tag_case/runtime, tag_core/base,
        tag_core/parse/own_words, tag_core/embed, tag_core/rank/detectors.py,
      ]
      params: [detector]
      outs:
        - data/${key}/texts.parquet: *private
        - data/${key}/text_rows.parquet: *private
        - data/${key}/document_texts.parquet: *private
        - data/${key}/document_rows.parquet: *private

  encoder:
    cmd: exec sh stages/run encoder
    deps: [stages/run, stages/encoder.py, tag_case/runtime, tag_core/base, tag_core/embed]
    params: [embed.model]
    outs:
      - data/.encoder: {cache: false}

  embed:
    foreach: ${datasets}
    do:
      cmd: exec sh stages/run embed ${key}
      deps: [
        "data/${key}/texts.parquet", "data/${key}/document_texts.parquet", data/.encoder,
        stages/run, stages/embed.py, tag_case/runtime, tag_core/base, tag_core/embed,
      ]
      params: [embed]
      outs:
        - data/${key}/embeddings.parquet
        # evaluate reports these times without depending on them, so that no cache key holds a clock.
        - data/${key}/embeddings.seconds.parquet
        - data/${key}/document_embeddings.parquet
        - data/${key}/document_embeddings.seconds.parquet

  pretrain:
    foreach: ${datasets}
    do:
      cmd: exec sh stages/run pretrain ${key}
      deps: [
        "data/${key}/graph", "data/${key}/centrality.parquet", "data/${key}/text_rows.parquet",
        "data/${key}/embeddings.parquet", "data/${key}/messages.parquet",
        stages/run, stages/pretrain.py, tag_case/runtime, tag_case/results/inputs.py, tag_core/base,
        tag_core/parse/own_words, tag_core/graph, tag_core/embed, tag_core/evidence, tag_core/train, tag_core/rank/detectors.py,
      ]
      params: [detector, train.seed, train.ties, train.autoencoder]
      outs:
        - data/${key}/pretrained.parquet: *private
        - data/${key}/ties.safetensors: *private
        - data/${key}/autoencoder.safetensors: *private

  llm:
    foreach: ${datasets}
    do:
      cmd: exec sh stages/run llm ${key}
      deps: [
        "data/${key}/messages.parquet", "data/${key}/graph",
        stages/run, stages/llm.py, tag_case/runtime, tag_core/base,
        tag_core/parse/own_words, tag_core/graph, tag_core/embed/texts.py, tag_core/llm, tag_core/rank/detectors.py,
      ]
      params: [detector, llm]
      outs:
        - data/${key}/llm.parquet: *private

  train:
    foreach: ${datasets}
    do:
      cmd: exec sh stages/run train ${key}
      deps: [
        "data/${key}/graph", "data/${key}/centrality.parquet", "data/${key}/brokers.parquet",
        "data/${key}/text_rows.parquet", "data/${key}/embeddings.parquet", "data/${key}/pretrained.parquet",
        "data/${key}/llm.parquet", "${item.labels}", "${item.decisions}", roles.csv,
        stages/run, stages/train.py, tag_case/runtime, tag_case/results, tag_core/base,
        tag_core/parse/own_words, tag_core/graph, tag_core/embed, tag_core/evidence, tag_core/train, tag_core/rank,
      ]
      params: [detector, train]
      outs:
        - data/${key}/scores.parquet: *private
        - data/${key}/mail_scores.parquet: *private
        - data/${key}/labels.json: *private

  calibrate:
    foreach: ${datasets}
    do:
      cmd: exec sh stages/run calibrate ${key}
      deps: [
        "data/${key}/graph", "data/${key}/scores.parquet",
        stages/run, stages/calibrate.py, tag_case/runtime, tag_core/base,
        tag_core/graph, tag_core/evidence, tag_core/train, tag_core/rank, tag_core/calibrate,
      ]
      params: [calibrate]
      outs:
        - data/${key}/verdicts.parquet: *private
        - data/${key}/guarantee.json: *private

  # The report reads this copy of the matters, so that marking a message meanwhile does not restart it.
  marks:
    foreach: ${datasets}
    do:
      cmd: exec sh stages/run marks ${key}
      deps: ["matters/${key}", stages/run, stages/marks.py, tag_case/runtime, tag_core/base]
      outs:
        - data/${key}/matters: *private

  report:
    foreach: ${datasets}
    do:
      cmd: exec sh stages/run report ${key}
      deps: [
        "data/${key}/messages.parquet", "data/${key}/intake.json", "data/${key}/skipped.parquet",
        "data/${key}/graph", "data/${key}/centrality.parquet", "data/${key}/brokers.parquet",
        "data/${key}/embeddings.parquet", "data/${key}/scores.parquet", "data/${key}/mail_scores.parquet",
        "data/${key}/labels.json", "data/${key}/verdicts.parquet", "data/${key}/guarantee.json",
        "data/${key}/documents.parquet", "data/${key}/index.json", "data/${key}/matters",
        "${item.labels}", "${item.decisions}", "${item.merges}", roles.csv,
        stages/run, stages/report.py, tag_case/runtime, tag_case/results, tag_core,
      ]
      params:
        ["datasets.${key}", detector, parse, extract, graph, centrality, brokers, embed, llm, train, calibrate, report]
      outs:
        - reports/${key}: *private

  evaluate:
    foreach: ${datasets}
    do:
      cmd: exec sh stages/run evaluate ${key}
      deps: [
        "data/${key}/graph", "data/${key}/centrality.parquet", "data/${key}/brokers.parquet",
        "data/${key}/text_rows.parquet", "data/${key}/embeddings.parquet", "data/${key}/pretrained.parquet",
        "data/${key}/llm.parquet", "${item.labels}",
        stages/run, stages/evaluate.py, tag_case/runtime, tag_case/results, tag_core/base,
        tag_core/parse/own_words, tag_core/graph, tag_core/embed, tag_core/evidence, tag_core/train, tag_core/rank,
        tag_core/calibrate, tag_core/evaluate,
      ]
      params: ["datasets.${key}.synthetic", detector, embed.model, train, calibrate, evaluate]
      metrics:
        - metrics/${key}.json: {cache: false}
        - metrics/${key}.encoder.json: {cache: false}
      plots:
        - metrics/${key}.pr.csv:
            {cache: false, template: stages/pr_curve.json, x: recall, y: precision, title: "${key}"}

  study:
    foreach: ${studies}
    do:
      cmd: exec sh stages/run study ${key}
      deps: [
        "data/${item.dataset}/messages.parquet", "data/${item.dataset}/graph",
        "data/${item.dataset}/centrality.parquet", "data/${item.dataset}/brokers.parquet",
        "data/${item.dataset}/texts.parquet", "data/${item.dataset}/text_rows.parquet",
        "data/${item.dataset}/embeddings.parquet", "data/${item.dataset}/pretrained.parquet",
        "data/${item.dataset}/llm.parquet", "${item.labels}",
        stages/run, stages/study.py, tag_case/runtime, tag_case/results, tag_core,
      ]
      params:
        ["studies.${key}", "datasets.${item.dataset}.synthetic", embed, llm, train, calibrate, evaluate.negatives]
      outs:
        - metrics/studies/${key}.json: {cache: false}

  tables:
    foreach: ${studies}
    do:
      cmd: exec sh stages/run tables ${key}
      deps: [
        "metrics/studies/${key}.json",
        stages/run, stages/tables.py, tag_core/base, tag_core/studies,
      ]
      outs:
        - metrics/studies/${key}.md: {cache: false}
        - metrics/studies/${key}.png: {cache: false}

  summary:
    foreach: ${datasets}
    do:
      cmd: exec sh stages/run summary ${key}
      deps: [
        "data/${key}/intake.json", "data/${key}/verdicts.parquet", "data/${key}/guarantee.json",
        "reports/${key}", "metrics/${key}.json",
        stages/run, stages/summary.py, tag_case/runtime, tag_core/base,
      ]
