"""A person's profile: what the mail that they write is about, and beside it the mail that they receive."""

from collections.abc import Iterable

import numpy as np
from scipy import sparse

from tag_core.graph.network import Network

MOST_AXES, FEWEST_AXES = 128, 32
PROFILE_BUDGET = 2**25  # people times axes; beyond it, profiles get fewer axes


def axes_for(people: int) -> int:
    return int(np.clip(PROFILE_BUDGET // max(people, 1), FEWEST_AXES, MOST_AXES))


def unit(rows: np.ndarray) -> np.ndarray:
    """Scale each row to length 1, in place. A row of next to nothing stays so."""
    rows /= np.maximum(np.sqrt(np.einsum("...j,...j->...", rows, rows)), 1e-3)[..., None]
    return rows


def add_pooled(total: np.ndarray, weights: sparse.csc_array, block: np.ndarray) -> None:
    """`total += weights @ block`, touching only the rows that have a weight."""
    rows, places = np.unique(weights.indices, return_inverse=True)
    total[rows] += sparse.csc_array((weights.data, places, weights.indptr), (len(rows), len(block))) @ block


def pooled_profiles(
    network: Network, text_of_mail: sparse.csr_array, blocks: Iterable[np.ndarray], axes: int
) -> np.ndarray:
    """From the centred vectors of the texts, in order. Each row has unit length, or is zero without text."""
    weighted = sparse.diags_array(np.sqrt(privacy(network))) @ text_of_mail
    sides = [(mail @ weighted).tocsc() for mail in (network.wrote, network.received)]
    halves, start = np.zeros((len(network), 2, axes), np.float32), 0
    for block in blocks:
        for side, weights in enumerate(sides):
            add_pooled(halves[:, side], weights[:, start : start + len(block)], block)
        start += len(block)
    return unit(unit(halves).reshape(len(network), -1))


def privacy(network: Network) -> np.ndarray:
    """Each mail's weight: 1 for a mail to one person, and next to nothing for a broadcast."""
    return 1 / np.maximum(network.mail["audience"].to_numpy(), 1).astype(np.float32)
