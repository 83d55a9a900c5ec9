"""What the network trains on. It imports nothing of the ranking, so editing a view retrains nothing."""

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
