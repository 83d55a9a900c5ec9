"""Write the report and its exports."""

from pathlib import Path

import pyarrow.compute as pc

from tag_case.results.findings import commands, load_findings
from tag_case.runtime.params import param
from tag_case.runtime.workspace import Dataset
from tag_core.base.store import read_json, read_notes, read_table, write_json
from tag_core.rank.people_table import ranked
from tag_core.report.dossier import dossiers
from tag_core.report.exports import export_exhibits, export_table
from tag_core.report.graphml import export_graphml
from tag_core.report.manifest import manifest
from tag_core.report.page import Background, write_page

# The sections of params.yaml that bear on a report, beside the dataset's own.
SECTIONS = (
    "detector",
    "parse",
    "graph",
    "centrality",
    "brokers",
    "embed",
    "llm",
    "train",
    "calibrate",
    "report",
)


def main(name: str) -> None:
    dataset = Dataset(name)
    findings, background = load_findings(dataset), _background(dataset)
    leads = dossiers(findings, findings.leads.tolist())
    export_table(dataset.report("people.csv"), ranked(findings.people))
    export_table(dataset.report("merges.csv"), findings.merges)
    export_table(dataset.report("skipped.csv"), read_table(dataset.data("skipped.parquet")))
    export_exhibits(dataset.report("exhibits.csv"), leads)
    export_graphml(dataset.report("network.graphml"), findings)
    _write_manifest(dataset, background)
    write_page(dataset.report("index.html"), findings, leads, background, commands(dataset))
    print(f"Ranked {len(findings.network):,} people, with dossiers on {len(leads):,}.")
    if len(findings.network) > (most := findings.settings.graphml_people):
        print(f"network.graphml holds the best-ranked {most:,} (report.graphml_people).")
    print(f"Open {dataset.report('index.html')}")


def _background(dataset: Dataset) -> Background:
    return Background(
        name=dataset.name,
        synthetic=param(bool, "datasets", dataset.name, "synthetic"),
        detector=read_notes(dataset.data("scores.parquet"))["detector"],
        intake=read_json(dataset.data("intake.json")),
        scope=read_json(dataset.data("graph/scope.json")),
        labels=read_json(dataset.data("labels.json")),
        guarantee=read_json(dataset.data("guarantee.json")),
        cut_share=pc.mean(read_table(dataset.data("embeddings.parquet"), ["cut"])["cut"]).as_py(),
    )


def _write_manifest(dataset: Dataset, background: Background) -> None:
    files = {role: param(Path, "datasets", dataset.name, role) for role in ("labels", "decisions", "merges")}
    parameters = {"scope": background.scope["scope"], **{key: param(object, key) for key in SECTIONS}}
    encoder = read_notes(dataset.data("embeddings.parquet")).get("fingerprint")
    record = manifest(background.intake["sources"], files, parameters, encoder)
    write_json(dataset.report("manifest.json"), record)
