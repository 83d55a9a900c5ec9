"""The seconds that the usual libraries take for each step, on the data of a finished case."""

import time
from pathlib import Path

import networkx as nx
import numpy as np
import torch
from torch import Tensor, nn
from torch_geometric.nn import GCNConv

from benchmarks.centrality import networkx_betweenness_seconds
from benchmarks.parse import with_compat32
from tag_core.embed.texts import text_columns
from tag_core.graph.network import Network
from tag_core.parse.settings import ParseSettings
from tag_core.read.reader import RawMail
from tag_core.read.walk import walk
from tag_core.train.edge_conv import EdgeConv
from tag_core.train.message_passing import ListedEdges
from tag_core.train.settings import AutoencoderSettings

TIMED_EPOCHS = 3
TEXT_SIZE, NODE_SIZE = 384, 4


def parse_seconds(source: Path) -> float:
    """Unpacking as TAG does, and `email` under its faster policy on every mail."""
    start = time.perf_counter()
    with_compat32(item for item in walk(source, ParseSettings()) if isinstance(item, RawMail))
    return time.perf_counter() - start


def graph_seconds(network: Network) -> float:
    """Building the graph, degrees, PageRank and exact betweenness."""
    pairs = zip(network.links["source"].to_pylist(), network.links["target"].to_pylist(), strict=True)
    start = time.perf_counter()
    graph = nx.DiGraph(list(pairs))
    nx.in_degree_centrality(graph), nx.out_degree_centrality(graph), nx.pagerank(graph)
    return time.perf_counter() - start + networkx_betweenness_seconds(graph, np.array(graph))


def whole_mails(messages: Path, network: Network, sample: int) -> tuple[int, list[str]]:
    """How many distinct mails are in scope, with their subjects and quotations, and a sample of them."""
    tables = text_columns(messages, network.mail["row"].to_numpy())
    listed = sorted({"\n".join(mail.values()) for table in tables for mail in table.to_pylist()})
    return len(listed), [listed[row] for row in np.random.default_rng(0).permutation(len(listed))[:sample]]


class PerEdgeModel(nn.Module):
    """EdgeConv with a text vector on every edge, under a graph autoencoder. Geometry is left out."""

    def __init__(self, ends: Tensor, size: int) -> None:
        super().__init__()
        count = ends.shape[1]
        self.edges = ListedEdges(
            "sum", ends, torch.arange(count), torch.rand(count, TEXT_SIZE), torch.ones(count)
        )
        self.conv, self.encode = EdgeConv(NODE_SIZE, TEXT_SIZE, size), GCNConv(size, size, cached=True)
        self.decode = nn.Linear(size, NODE_SIZE)

    def forward(self, x: Tensor) -> Tensor:
        return self.decode(self.encode(self.conv(x, self.edges).relu(), self.edges.ends))


def training_seconds(network: Network) -> float:
    """As many epochs as TAG trains for. The values are random, since they do not change the time."""
    settings = AutoencoderSettings()
    ends = torch.tensor(np.stack([network.links[end].to_numpy() for end in ("source", "target")])).long()
    model, x = PerEdgeModel(ends, settings.size), torch.rand(len(network), NODE_SIZE)
    optimiser, laps = torch.optim.Adam(model.parameters()), []
    for _ in range(1 + TIMED_EPOCHS):
        start = time.perf_counter()
        optimiser.zero_grad()
        nn.functional.mse_loss(model(x), x).backward()
        optimiser.step()
        laps.append(time.perf_counter() - start)
    return float(np.mean(laps[1:])) * settings.epochs
