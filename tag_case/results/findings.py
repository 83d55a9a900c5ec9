"""A dataset's results, loaded for the report and for `tag explain`."""

import json

from tag_case.runtime.params import param
from tag_case.runtime.workspace import Dataset
from tag_core.base.errors import TagError
from tag_core.base.store import read_notes, read_table
from tag_core.graph.network import Network
from tag_core.rank.people_table import side_by_side
from tag_core.report.findings import Findings
from tag_core.report.rendering import Commands
from tag_core.report.settings import ReportSettings
from tag_core.search.messages import MessageFile

_PER_PERSON = ("scores", "verdicts", "brokers", "centrality")


def load_findings(dataset: Dataset) -> Findings:
    network = Network.load(dataset.data("graph"))
    results = [read_table(dataset.data(f"{name}.parquet")) for name in _PER_PERSON]
    mail_scores = read_table(dataset.data("mail_scores.parquet"))
    messages = MessageFile(dataset.data("messages.parquet"))
    if (
        any(len(table) != len(network) for table in results)
        or (mail_scores.num_columns and len(mail_scores) != len(network.mail))
        or network.mail["row"].to_numpy().max(initial=-1) >= len(messages)
    ):
        raise TagError(f"the files in {dataset.data('')} are from different runs: run `dvc repro`")
    return Findings(
        network=network,
        people=side_by_side(network.people, *results),
        weights=json.loads(read_notes(dataset.data("scores.parquet"))["weights"]),
        mail_scores=mail_scores,
        merges=read_table(dataset.data("graph/merges.parquet")),
        messages=messages,
        settings=param(ReportSettings, "report"),
    )


def commands(dataset: Dataset) -> Commands:
    return Commands(dataset.name if len(param(dict[str, object], "datasets")) > 1 else None)
