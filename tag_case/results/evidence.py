"""A dataset's stored files, as the evidence that views read."""

from dataclasses import replace
from functools import partial

from tag_case.runtime.workspace import Dataset
from tag_core.base.store import read_table
from tag_core.embed.vectors import vector_blocks
from tag_core.evidence.evidence import Evidence
from tag_core.graph.network import Network


def plain_evidence(dataset: Dataset) -> Evidence:
    return Evidence(
        Network.load(dataset.data("graph")),
        read_table(dataset.data("centrality.parquet")),
        read_table(dataset.data("text_rows.parquet"))["text_row"].to_numpy(),
        partial(vector_blocks, dataset.data("embeddings.parquet")),
    )


def full_evidence(dataset: Dataset) -> Evidence:
    """With the scores that earlier stages computed."""
    ready = {"brokers": read_table(dataset.data("brokers.parquet"))["broker_score"].to_numpy()}
    for view, file in (("tag", "pretrained.parquet"), ("llm", "llm.parquet")):
        if len(scores := read_table(dataset.data(file))["score"]):
            ready[view] = scores.to_numpy()
    return replace(plain_evidence(dataset), ready_scores=ready)
