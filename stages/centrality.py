"""Measure each person's degrees, PageRank and betweenness."""

from tag_case.runtime.params import param
from tag_case.runtime.workspace import Dataset
from tag_core.base.store import write_table
from tag_core.centrality.betweenness import search_starts
from tag_core.centrality.measures import centralities
from tag_core.centrality.settings import CentralitySettings
from tag_core.graph.network import Network


def main(name: str) -> None:
    dataset = Dataset(name)
    settings = param(CentralitySettings, "centrality")
    network = Network.load(dataset.data("graph"))
    starts, weight = search_starts(network.counts, settings)
    how = "exact" if weight == 1 else f"estimated from {len(starts):,} sampled senders"
    write_table(dataset.data("centrality.parquet"), centralities(network, settings), {"betweenness": how})
    print(f"Centralities of {len(network):,} people; betweenness is {how}")
