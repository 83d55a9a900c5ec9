"""Time the centralities beside networkx: python -m benchmarks.centrality [data/<dataset>/graph]"""

import sys
import time
from pathlib import Path

import networkx as nx
import numpy as np
from scipy import sparse
from scipy.stats import spearmanr

from tag_core.centrality.betweenness import betweenness, search_starts
from tag_core.centrality.measures import pagerank
from tag_core.centrality.settings import CentralitySettings
from tag_core.graph.network import Network

TIMED_SEARCHES = 100  # networkx's time is scaled up from this many


def networkx_betweenness_seconds(graph: nx.DiGraph, starts: np.ndarray) -> float:
    """CPU seconds for a search from each of `starts`."""
    timed = np.random.default_rng(0).permutation(starts)[:TIMED_SEARCHES].tolist()
    start = time.process_time()
    nx.betweenness_centrality_subset(graph, timed, set(graph))
    return (time.process_time() - start) * len(starts) / len(timed)


def main(folder: str | None = None) -> None:
    if folder:
        graph = Network.load(Path(folder)).counts
    else:
        graph = sparse.csr_array(nx.to_scipy_sparse_array(nx.barabasi_albert_graph(5000, 15, seed=0)))
    settings = CentralitySettings()
    reference = nx.from_scipy_sparse_array(graph, create_using=nx.DiGraph)
    starts, weight = search_starts(graph, settings)
    print(f"{graph.shape[0]:,} people, {graph.nnz:,} linked pairs, {len(starts):,} searches; CPU seconds")

    start = time.process_time()
    ranks = pagerank(graph, settings.damping)
    ours = time.process_time() - start
    expected = nx.pagerank(reference, weight=None, tol=1e-9 / len(reference), max_iter=1000)
    _report("PageRank", ours, time.process_time() - start - ours)
    print(f"  largest difference {np.abs(ranks - list(expected.values())).max():.0e}")

    betweenness(graph[:2, :2], settings)  # compiles
    start = time.process_time()
    values = betweenness(graph, settings)
    ours = time.process_time() - start
    _report("Betweenness", ours, networkx_betweenness_seconds(reference, starts))
    if weight > 1:
        again = betweenness(graph, CentralitySettings(seed=settings.seed + 1))
        shared = np.intersect1d(np.argsort(-values)[:100], np.argsort(-again)[:100]).size
        print(f"  another sample: Spearman {spearmanr(values, again).statistic:.2f}, {shared} of the top 100")


def _report(measure: str, ours: float, theirs: float) -> None:
    print(f"{measure}: TAG {ours:.2f}, networkx {theirs:.2f}, ratio {theirs / ours:.0f}")


if __name__ == "__main__":
    main(*sys.argv[1:])
