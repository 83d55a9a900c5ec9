"""Write the report and its exports."""

from dataclasses import replace
from pathlib import Path

import pyarrow.compute as pc

from tag_case.results.findings import commands, load_background, load_findings, load_mail
from tag_case.results.matters import open_collection
from tag_case.runtime.late_edits import edited_since
from tag_case.runtime.params import param
from tag_case.runtime.workspace import ROLES, Dataset
from tag_core.base.store import read_notes, read_table, write_json
from tag_core.rank.people_table import ranked
from tag_core.report.background import Background
from tag_core.report.contents import Contents
from tag_core.report.exports import export_exhibits, export_table
from tag_core.report.findings import Findings
from tag_core.report.graphml import export_graphml
from tag_core.report.manifest import manifest
from tag_core.report.matter_story import Story, story_of
from tag_core.report.page import write_page
from tag_core.review.matters import Matters
from tag_core.review.review import Review

# The sections of params.yaml that bear on a report, beside the dataset's own.
SECTIONS = (
    "detector",
    "parse",
    "extract",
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
    findings = load_findings(dataset, load_mail(dataset))
    cut_share = pc.mean(read_table(dataset.data("embeddings.parquet"), ["cut"])["cut"]).as_py()
    background = replace(load_background(dataset), cut_share=cut_share)
    contents = Contents(findings, _stories(dataset, findings))
    leads = [contents.dossiers[number] for number in findings.leads[: findings.settings.leads].tolist()]
    export_table(dataset.report("people.csv"), ranked(findings.ranked))
    export_table(dataset.report("merges.csv"), findings.mail.merges)
    export_table(dataset.report("skipped.csv"), read_table(dataset.data("skipped.parquet")))
    export_exhibits(dataset.report("exhibits.csv"), leads)
    export_graphml(dataset.report("network.graphml"), findings)
    _write_manifest(dataset, background)
    write_page(dataset.report("index.html"), contents, background, commands(dataset))
    print(f"Wrote {dataset.report('index.html')}, with dossiers on {len(contents.dossiers):,} people.")
    if len(findings.ranked) > (most := findings.settings.graphml_people):
        print(f"network.graphml holds the best-ranked {most:,} (report.graphml_people).")


def _stories(dataset: Dataset, findings: Findings) -> list[Story]:
    matters = Matters(dataset.data("matters"))
    if not (names := matters.names()):
        return []
    collection = open_collection(dataset, findings.mail.index)
    return [story_of(Review(matters, name, collection), findings.guide_addresses) for name in names]


def _write_manifest(dataset: Dataset, background: Background) -> None:
    files = {role: param(Path, "datasets", dataset.name, role) for role in ("labels", "decisions", "merges")}
    files["roles"] = Path(ROLES)
    parameters = {"scope": background.scope["scope"], **{key: param(object, key) for key in SECTIONS}}
    encoder = read_notes(dataset.data("embeddings.parquet")).get("fingerprint")
    record = manifest(background.intake["sources"], files, parameters, encoder)
    edited = edited_since(f"graph@{dataset.name}", f"train@{dataset.name}")
    for role in (role for role, path in files.items() if path in edited):
        record["files"][role] |= {"sha256": None, "note": "it was edited after the ranking had read it"}
    write_json(dataset.report("manifest.json"), record)
