"""The rankings that TAG's default is held against."""

import json
import os
import subprocess
import tempfile
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path

import numpy as np
import pyarrow.parquet as pq
from scipy import sparse

from benchmarks.ranking.measures import Rank
from tag_core.evaluate.review_loop import STARTING_SUBJECTS
from tag_core.evidence.evidence import Evidence, standardised
from tag_core.rank.roles import Known

DAMPING, PAGERANK_STEPS = 0.85, 30
PYGOD = ("DOMINANT", "AnomalyDAE", "CoLA", "GAE")
PYGOD_TEXT_AXES = 32


def _contacts(evidence: Evidence) -> sparse.csr_array:
    return evidence.network.counts + evidence.network.counts.T


def degree(evidence: Evidence) -> Rank:
    scores = _contacts(evidence).sign().sum(axis=1)
    return lambda guides: scores


def personalised_pagerank(evidence: Evidence) -> Rank:
    """On the undirected graph, weighted by the square root of the number of messages."""
    graph = _contacts(evidence).sqrt()
    totals = np.maximum(graph.sum(axis=1), 1e-9)

    def rank(guides: Known) -> np.ndarray:
        scores = start = np.bincount(guides.subjects, minlength=len(evidence)).astype(np.float32)
        for _ in range(PAGERANK_STEPS):
            scores = (1 - DAMPING) * start + DAMPING * (graph @ (scores / totals))
        return scores

    return rank


def never_ranked_again(rank: Rank) -> Rank:
    """For the review loop: the first ranking of each loop stands, whatever is decided."""
    first = np.empty(0)

    def fixed(guides: Known) -> np.ndarray:
        nonlocal first
        if len(guides.everyone) == STARTING_SUBJECTS:
            first = rank(guides)
        return first

    return fixed


def pygod(evidence: Evidence, name: str) -> Rank:
    """With PyGOD's defaults, on centralities and the main axes of each person's text."""
    import torch
    from pygod import detector
    from pygod.detector import base
    from torch_geometric.data import Data

    class WholeGraph(list):
        """PyGOD's default batch is the whole graph, so PyG's compiled sampler need not be installed."""

        def __init__(self, data: Data, *arguments: object, **options: object) -> None:
            data.batch_size, data.n_id = data.num_nodes, torch.arange(data.num_nodes)
            super().__init__([data])

    base.NeighborLoader = WholeGraph
    columns = evidence.log_centralities
    if evidence.has_text:
        axes = np.linalg.eigh(evidence.profiles.T @ evidence.profiles)[1][:, -PYGOD_TEXT_AXES:]
        columns = np.hstack([columns, evidence.profiles @ axes])
    ends = torch.tensor(np.stack(_contacts(evidence).nonzero())).long()
    torch.manual_seed(0)
    model = getattr(detector, name)(gpu=0 if torch.cuda.is_available() else -1)
    scores = model.fit(Data(torch.tensor(standardised(columns)).float(), ends)).decision_score_.numpy()
    return lambda guides: scores


@contextmanager
def released(evidence: Evidence, checkout: Path) -> Iterator[Rank]:
    """The default of commit d83d663, run by that checkout's own code on the same evidence."""
    with tempfile.TemporaryDirectory() as folder:
        for name in ("people", "mail", "links"):
            pq.write_table(getattr(evidence.network, name), Path(folder, f"{name}.parquet"))
        pq.write_table(evidence.centrality, Path(folder, "centrality.parquet"))
        np.savez(Path(folder, "vectors.npz"), evidence.text_rows, *evidence.vector_blocks())
        command = [checkout / ".venv/bin/python", Path(__file__).with_name("released.py"), Path(folder)]
        environment = os.environ | {"PYTHONPATH": str(checkout)}
        with subprocess.Popen(
            command, stdin=subprocess.PIPE, stdout=subprocess.PIPE, env=environment
        ) as other:

            def rank(guides: Known) -> np.ndarray:
                assert other.stdin and other.stdout
                other.stdin.write(
                    f"{json.dumps([guides.subjects.tolist(), guides.cleared.tolist()])}\n".encode()
                )
                other.stdin.flush()
                return np.frombuffer(other.stdout.read(8 * len(evidence)))

            yield rank
