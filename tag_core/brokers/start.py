"""The partition from which the descent starts. Each part is one axis of the embedding."""

import math

import numpy as np

from tag_core.base.errors import TagError
from tag_core.brokers.beliefs import cohesion, propagate
from tag_core.brokers.louvain import louvain
from tag_core.brokers.pairs import Pairs

_ROUNDS = 3


def equal_parts(contacts: Pairs, dimensions: int | None, random: np.random.Generator) -> np.ndarray:
    """The paper's start: METIS, by default into one part per 500 people, and more on small graphs."""
    try:
        import pymetis
    except ImportError:
        raise TagError("brokers.start: metis needs pymetis: install TAG's `metis` extra") from None

    floor = min(20, math.ceil(math.sqrt(contacts.people / 2)))
    count = min(dimensions or max(contacts.people // 500, floor), contacts.people)
    options = pymetis.Options(seed=int(random.integers(2**31)))
    parts = pymetis.part_graph(count, pymetis.CSRAdjacency(*contacts), options=options)[1]
    return _renumbered(np.asarray(parts))


def natural_parts(contacts: Pairs, random: np.random.Generator) -> np.ndarray:
    """Communities whose number and sizes come from the data."""
    graph, resolution = contacts.matrix(), 1.0
    for _ in range(_ROUNDS):
        parts = louvain(graph, resolution, random)
        inside, chance = cohesion(contacts, parts)
        if not chance < inside < 1:
            break
        # The resolution at which modularity is the likelihood of a planted partition (Newman, 2016).
        within, between = inside / chance, (1 - inside) / (1 - chance)
        resolution = (within - between) / math.log(within / between)
    return _renumbered(propagate(contacts, parts))


def _renumbered(parts: np.ndarray) -> np.ndarray:
    """Numbered from 0 with no gaps, largest first."""
    order = np.argsort(-np.bincount(parts), kind="stable")
    return np.argsort(order).astype(np.int32)[parts]
