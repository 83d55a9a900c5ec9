"""A dataset's stored results, loaded for the report, the workspace and `tag explain`."""

import json
from typing import Any

import pyarrow as pa

from tag_case.results.casebook import load_casebook
from tag_case.results.one_run import require_one_run
from tag_case.runtime.params import param
from tag_case.runtime.workspace import Dataset, case_name
from tag_core.base.store import read_json, read_notes, read_table
from tag_core.graph.network import Network
from tag_core.rank.casebook import Standings
from tag_core.rank.people_table import side_by_side
from tag_core.rank.roles import Roles
from tag_core.rank.roll import Roll
from tag_core.report.background import Background, Basis
from tag_core.report.correspondence import Correspondence
from tag_core.report.findings import Findings
from tag_core.report.rendering import Commands
from tag_core.report.settings import ReportSettings
from tag_core.search.index import MailIndex

INDEXED = ("messages.parquet", "documents.parquet", "graph", "index.json")
PER_PERSON = tuple(f"{name}.parquet" for name in ("scores", "verdicts", "brokers", "centrality"))


def load_mail(dataset: Dataset) -> Correspondence:
    index = MailIndex(dataset.data("index"))
    require_one_run(dataset, INDEXED)
    graph = dataset.data("graph")
    return Correspondence(index, Network.load(graph), read_table(graph / "merges.parquet"))


def load_findings(dataset: Dataset, mail: Correspondence) -> Findings:
    """The ranking that the last `dvc repro` stored."""
    require_one_run(dataset, [*INDEXED, *PER_PERSON])
    results = [read_table(dataset.data(name)) for name in PER_PERSON]
    basis = stored_basis(dataset, read_json(dataset.data("guarantee.json")))
    return findings_of(dataset, mail, results, basis, read_table(dataset.data("mail_scores.parquet")))


def stored_basis(dataset: Dataset, guarantee: dict[str, Any]) -> Basis:
    notes, absent = (
        read_notes(dataset.data("scores.parquet")),
        read_json(dataset.data("labels.json"))["absent"],
    )
    return Basis(
        notes["detector"], json.loads(notes["weights"]), Roles.from_json(notes["roles"]), absent, guarantee
    )


def findings_of(
    dataset: Dataset, mail: Correspondence, results: list[pa.Table], basis: Basis, mail_scores: pa.Table
) -> Findings:
    """Each of the `results` has a row for each person in scope."""
    numbers = {number for typed in basis.absent for number in mail.index.people.with_address(typed).tolist()}
    outside = mail.everyone.take(pa.array(sorted(numbers), pa.int64()))
    known = Standings(load_casebook(dataset), Roll(outside)).known()
    labels = {
        person: label
        for label, places in (("subject", known.subjects), ("cleared", known.cleared))
        for person in outside["person"].take(places).to_pylist()
    }
    ranked = side_by_side(mail.network.people, *results)
    return Findings(mail, ranked, basis, mail_scores, param(ReportSettings, "report"), labels)


def load_background(dataset: Dataset) -> Background:
    return Background(
        name=f"{case_name()}: {dataset.name}" if _is_one_of_several() else case_name(),
        synthetic=param(bool, "datasets", dataset.name, "synthetic"),
        intake=read_json(dataset.data("intake.json")),
        scope=read_json(dataset.data("graph/scope.json")),
    )


def commands(dataset: Dataset) -> Commands:
    return Commands(dataset.name if _is_one_of_several() else None)


def _is_one_of_several() -> bool:
    return len(param(dict[str, object], "datasets")) > 1
