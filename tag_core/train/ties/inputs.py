"""What the tie model reads of each person: their own features, and their edges already pooled."""

import numpy as np

from tag_core.evidence.evidence import Evidence, standardised
from tag_core.evidence.profiles import privacy
from tag_core.evidence.spectral import spectral_axes
from tag_core.graph.network import Network

TEXT_AXES, TEXT_SCALE = 64, 0.5


def tie_inputs(evidence: Evidence, edge_text: bool) -> list[np.ndarray]:
    """Blocks of columns with one row for each person. They stay apart, since joining would copy them all.

    Equation 4 pools a linear function of each neighbour and each edge's text. That equals the same function
    of the pooled neighbours and the pooled text, so the pooling is done here, once.
    """
    network, ties = evidence.network, evidence.ties
    axes = spectral_axes(ties)
    axes *= np.sqrt(axes.shape[1], dtype=np.float32)
    mail = np.column_stack([network.wrote.sum(axis=1), network.received.sum(axis=1), ties.totals])
    counts = standardised(np.hstack([evidence.log_centralities, np.log1p(mail), _dates(network)]))
    own = [axes, counts.astype(np.float32)]
    blocks = [*own, *(ties.strengths @ block / ties.totals[:, None].astype(np.float32) for block in own)]
    if edge_text and evidence.has_text:
        text = evidence.profiles.reshape(len(evidence), 2, -1)[:, :, :TEXT_AXES].reshape(len(evidence), -1)
        spread = np.sqrt(np.einsum("ij,ij->i", text, text).mean() / text.shape[1])
        blocks.append(text * np.float32(TEXT_SCALE / max(spread, 1e-9)))
    return blocks


def _dates(network: Network) -> np.ndarray:
    """The mean and spread of each person's dates. A date counts as the share of all mail that came before."""
    dates = network.mail["date"].to_numpy()
    dated = ~np.isnat(dates)
    if not dated.any():
        return np.empty((len(network), 0))
    when = np.sort(dates[dated]).searchsorted(dates) / dated.sum()
    weights = np.sqrt(privacy(network), dtype=np.float64) * dated
    total, first, second = (network.party @ (weights * when**power) for power in range(3))
    mean, square = (
        (moment + 1e-6 * 0.5**power) / (total + 1e-6) for power, moment in ((1, first), (2, second))
    )
    return np.column_stack([mean, np.sqrt((square - mean**2).clip(0))])
