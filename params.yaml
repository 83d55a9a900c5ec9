# Edit a value, then run `dvc repro`: only what depends on it runs again.
format: 2

datasets:
  company:
    labels: data/samples/company/labels.csv
    decisions: data/labels/company.decisions.csv
    merges: data/labels/company.merges.csv
    synthetic: true
    scope: {domains: [], two_way: false, since: null, until: null}
  criminal:
    labels: data/samples/criminal/labels.csv
    decisions: data/labels/criminal.decisions.csv
    merges: data/labels/criminal.merges.csv
    synthetic: true
    scope: {domains: [], two_way: false, since: null, until: null}
sources:
  maildir: {dataset: company, path: data/samples/company/maildir.tar.gz}
  reports: {dataset: criminal, path: data/samples/criminal/reports.xml}
samples:
  company: {kind: company, seed: 0}
  criminal: {kind: criminal, seed: 0}
downloads: {}
share_text: false # true lets `dvc push` send mail text, once `tag init .` has applied it
scheduler: null # a Dask scheduler, which is sent the mail; approve it with `tag init . --set scheduler=...`

# default, unguided, or one view alone: nearby, circle, similar, position, standing, busy, content,
# tag, brokers, in_degree, llm
detector: default

parse:
  max_message_mb: 256
  max_archive_depth: 8
  max_expansion: 500
  tables:
    columns: {} # such as {sender: caller, to: callee}
    date_order: null # for dates such as 01/02/2024
    recipient_separator: null
    edge_list: false
  xml:
    report: .//report
    report_id: "@id|id"
    date: "@date|date"
    title: title|@title|subject
    text: text|body|.
    person: .//person
    roster: roster/person|people/person
    person_id: "@id|@ref|id"
    person_name: "@name|name|."
    person_alias: alias|aliases/alias
    find_people: auto # or tags, or text
    date_order: null
    max_mb: 256
    max_people: 1000

extract: # the text of attachments
  ocr: false # true reads scans and images; it needs Tesseract and the `ocr` extra
  ocr_languages: eng # as Tesseract names them, such as eng+deu
  max_file_mb: 256
  max_unpacked_mb: 1024
  max_depth: 8
  max_pages: 5000
  max_characters: 20000000
  max_seconds: 30 # of CPU time for one file, or for one page of OCR
  max_memory_mb: 2048

graph:
  merge_aliases: true

centrality:
  damping: 0.85
  exact_work: 1500000000
  sampled_work: 200000000
  seed: 0

brokers:
  seed: 0
  start: natural # the paper: metis
  parts: null
  form: reduced # or dense
  k: null
  beta: null
  step: per_person # the paper: shared
  iterations: 50
  tolerance: 0.001
  score: main # or paper
  threshold: null # null chooses it from the scores

embed:
  model: sentence-transformers/all-MiniLM-L6-v2 # a Hugging Face name, a folder, or hashed
  max_tokens: 192
  prompt: null # put before every mail, such as "passage: " for E5; null uses the model's own
  query_prompt: null # put before a search by meaning; null uses the model's own
  precision: auto # the fastest at a cosine of 0.999; or fp32, or bf16

llm: # only `detector: llm` and a study with llm_others use it; they send mail to the endpoint
  endpoint: null # an OpenAI-compatible base URL, such as http://127.0.0.1:8080/v1
  model: null
  token_budget: 2000 # of mail, for each person
  key_variable: TAG_LLM_KEY # the name of an environment variable, never the key
  concurrency: 4
  logprobs: true # false for an endpoint that refuses to give them

train:
  seed: 0
  guides: 5 # known subjects who guide; the rest calibrate
  min_calibrators: 5 # if fewer would be left, all guide
  cleared_at_random: false # true only if the cleared people are a random sample
  ties: # the network that predicts ties, for the view nearby
    geometry: spherical # or euclidean, or hyperbolic
    size: 32
    edge_text: true
    steps: 300
    learning_rate: 0.01
  autoencoder: # the paper's autoencoder, for `detector: tag` and the studies
    geometry: hyperbolic # or euclidean
    pooling: sum # or mean, or max
    form: fixed # or paper
    size: 32
    prototypes: 1
    prototype_weight: 1.0
    epochs: 60
    learning_rate: 0.01

calibrate:
  epsilon_fp: 0.05 # the most false alarms, as a share
  delta_fp: 0.05
  epsilon_fn: auto # the most subjects marked clear, as a share; auto is what the labels allow
  delta_fn: 0.05
  min_messages: 3 # nobody with less mail is marked clear

report:
  leads: 100
  exhibits: 8
  exhibit_characters: 8000
  small_group: 10
  pictured: 30
  graphml_people: 100000

evaluate:
  seeds: 20
  negatives: auto # or everyone, or cleared
  split: halves # or paper
  review_loops: 0 # how many to simulate, for the figure dossiers_to_80pct

studies: {} # the paper's tables, such as {paper: {dataset: case, labels: labels.csv}}
