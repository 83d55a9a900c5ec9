from dataclasses import replace

import numpy as np
import pyarrow as pa
import pytest

from tag_core.centrality.measures import centralities
from tag_core.centrality.settings import CentralitySettings
from tag_core.evidence.evidence import Evidence
from tag_core.graph.network import LINKS, MAIL, Network
from tag_core.train.settings import TieSettings
from tag_core.train.ties.fitting import fit_ties


@pytest.fixture(scope="session")
def evidence_of():
    """Evidence from (sender, recipients) pairs, with one vector per mail or no text."""

    def make(people, mails, vectors=None):
        rows = [(sender, to, mail) for mail, (sender, tos) in enumerate(mails) for to in tos]
        links = pa.table(list(np.array(rows, np.int32).reshape(-1, 3).T), schema=LINKS)
        columns = [range(len(mails)), [m[0] for m in mails], [len(m[1]) for m in mails], pa.nulls(len(mails))]
        names = [f"p{number:04}" for number in range(people)]
        table = pa.table({"person": names, "addresses": [[name] for name in names]})
        network = Network(table, pa.table(columns, schema=MAIL), links)
        text_rows = np.full(len(mails), -1) if vectors is None else np.arange(len(mails))
        blocks = [] if vectors is None else np.array_split(vectors.astype(np.float32), 2)
        return Evidence(network, centralities(network, CentralitySettings()), text_rows, lambda: blocks)

    return make


@pytest.fixture(scope="session")
def firm(evidence_of):
    """200 people. Two rings, 0-7 and 8-15, write among themselves on topics of their own; 199 is the boss."""
    rng = np.random.default_rng(0)
    pairs = [rng.choice(200, 2, replace=False) for _ in range(2000)]
    pairs += [(sender, 199) for sender in range(20, 150)]
    topics = [2] * len(pairs) + [0, 1] * 60
    pairs += [8 * ring + rng.choice(8, 2, replace=False) for ring in topics[len(pairs) :]]
    vectors = rng.standard_normal((len(pairs), 12)) + 4 * np.eye(12)[topics]
    evidence = evidence_of(200, [(int(a), [int(b)]) for a, b in pairs], vectors)
    return replace(evidence, points=fit_ties(evidence, TieSettings(steps=60), 0).points)
