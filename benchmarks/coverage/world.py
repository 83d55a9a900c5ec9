"""A simulated firm in which it is known who the subjects are. Its mail arrives in two batches."""

from dataclasses import dataclass, field, replace

import numpy as np
import pyarrow as pa

from tag_core.evidence.evidence import Evidence
from tag_core.graph.network import LINKS, MAIL, Network
from tag_core.rank.detector import Detector
from tag_core.rank.roll import Roll
from tag_core.train.settings import TrainSettings

PEOPLE, RINGS, RING_SIZE = 1000, 15, 8
ORDINARY_MAILS, RING_MAILS = 4000, 800
GUIDED, UNGUIDED, TIED = ("standing", "similar", "circle"), ("standing",), ("in_degree",)


@dataclass(frozen=True)
class Batch:
    """The case as it stands when some of the mail has been read."""

    evidence: Evidence
    roll: Roll
    subject: np.ndarray  # for each person of the graph
    _detectors: dict[tuple[str, ...], Detector] = field(default_factory=dict)

    def detector(self, views: tuple[str, ...]) -> Detector:
        if views not in self._detectors:
            self._detectors[views] = Detector(self.evidence, "simulated", TrainSettings(), views)
        return self._detectors[views]


@dataclass(frozen=True)
class World:
    early: Batch  # lacks a fifth of the people
    whole: Batch  # where a fifth of the people have a new main address
    subjects: list[str]
    others: list[str]

    def renamed(self, seed: int) -> "World":
        """The same firm at another domain. Lots depend on addresses, so they all fall anew."""

        def moved(addresses: list[str]) -> list[str]:
            return [f"{address}@firm{seed}.example" for address in addresses]

        def batch(old: Batch) -> Batch:
            people = old.roll.people.to_pydict()
            table = pa.table(
                {"person": moved(people["person"]), "addresses": [*map(moved, people["addresses"])]}
            )
            return replace(old, roll=Roll(table))

        return World(batch(self.early), batch(self.whole), moved(self.subjects), moved(self.others))


def simulate(seed: int) -> World:
    """Subjects write within their ring, on its topic. Some are far more active in it than others."""
    rng = np.random.default_rng([seed, 1])
    rings = rng.permutation(PEOPLE)[: RINGS * RING_SIZE].reshape(RINGS, RING_SIZE)
    ring = rng.integers(RINGS, size=RING_MAILS)
    activity = rng.dirichlet(np.full(RING_SIZE, 2.0))
    within = rings[ring[:, None], rng.choice(RING_SIZE, (RING_MAILS, 2), p=activity)]
    pairs = np.concatenate([rng.integers(PEOPLE, size=(ORDINARY_MAILS, 2)), within])
    vectors = rng.standard_normal((len(pairs), RINGS), np.float32)
    vectors[np.arange(ORDINARY_MAILS, len(pairs)), ring] += 2

    subject, real = np.isin(np.arange(PEOPLE), rings), pairs[:, 0] != pairs[:, 1]
    addresses = [[f"p{person}"] for person in range(PEOPLE)]
    renamed = [[f"new.{own[0]}", *own] if rng.random() < 0.2 else own for own in addresses]
    early = real & (rng.random(PEOPLE) < 0.8)[pairs].all(axis=1) & (rng.random(len(pairs)) < 0.8)
    return World(
        _batch(pairs[early], vectors[early], addresses, subject),
        _batch(pairs[real], vectors[real], renamed, subject),
        *([addresses[person][0] for person in np.flatnonzero(group)] for group in (subject, ~subject)),
    )


def _batch(pairs: np.ndarray, vectors: np.ndarray, addresses: list[list[str]], subject: np.ndarray) -> Batch:
    present = np.array(sorted(np.unique(pairs), key=lambda person: addresses[person][0]))
    number = np.zeros(PEOPLE, np.int32)
    number[present] = np.arange(len(present))
    (source, target), mails = number[pairs].T, np.arange(len(pairs))
    own = [addresses[person] for person in present]
    people = pa.table({"person": [main for main, *_ in own], "addresses": own})
    mail = pa.table([mails, source, np.ones_like(mails), pa.nulls(len(mails))], schema=MAIL)
    network = Network(people, mail, pa.table([source, target, mails], schema=LINKS))
    centrality = pa.table({"in_degree": network.counts.sign().sum(axis=0)})
    return Batch(Evidence(network, centrality, mails, lambda: [vectors]), Roll(people), subject[present])
