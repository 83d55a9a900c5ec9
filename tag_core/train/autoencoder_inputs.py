"""From evidence to the tensors that the autoencoder reads."""

import numpy as np
import torch
from scipy import sparse

from tag_core.evidence.evidence import Evidence, standardised
from tag_core.train.autoencoder import Inputs
from tag_core.train.edge_conv import Edges, PooledEdges
from tag_core.train.settings import AutoencoderSettings
from tag_core.train.sparse_product import SparseMatrix

TOPICS, TOPIC_SCALE = 16, 0.5
DEVICE = torch.device("cuda" if torch.cuda.is_available() else "cpu")


def _tensor(values: np.ndarray) -> torch.Tensor:
    return torch.as_tensor(values, dtype=torch.float32, device=DEVICE)


def autoencoder_inputs(evidence: Evidence, settings: AutoencoderSettings) -> Inputs:
    centralities = np.column_stack([column.to_numpy() for column in evidence.centrality.columns])
    features = standardised(evidence.log_centralities)
    build = listed_edges if settings.pooling == "max" else pooled_edges
    directions = [build(evidence, "source", "target", settings.pooling)]
    target = None
    if settings.form == "fixed":
        directions.append(build(evidence, "target", "source", settings.pooling))
        # What equation 4 pools, before any weight touches it: the model cannot make this constant.
        of_senders = standardised(evidence.network.counts.sign().T @ standardised(centralities))
        target = _tensor(np.hstack([features, of_senders, TOPIC_SCALE * _topics(evidence)]))
    return Inputs(_tensor(features), evidence.text_size, directions, _adjacency(evidence), target)


def _topics(evidence: Evidence) -> np.ndarray:
    """Text profiles on their main axes, faded where mail is scarce so that the quiet do not stand out."""
    if not evidence.has_text:
        return np.empty((len(evidence), 0))
    axes = np.linalg.eigh(evidence.profiles.T @ evidence.profiles)[1][:, -TOPICS:]
    mail = evidence.network.party.sum(axis=1)[:, None]
    topics = evidence.profiles @ axes * (mail / (mail + np.median(mail) + 1))
    return topics / max(topics.std(), 1e-9)


def _adjacency(evidence: Evidence) -> SparseMatrix:
    counts = evidence.network.counts
    linked = (counts + counts.T).sign() + sparse.eye_array(len(evidence))
    scale = sparse.diags_array(linked.sum(axis=1) ** -0.5)
    return SparseMatrix(scale @ linked @ scale, DEVICE)


def _links(evidence: Evidence, start: str, end: str, pooling: str) -> tuple[np.ndarray, ...]:
    """The two ends and the mail of each link, and weights whose plain sum is the pooling.

    Each pair of people is one edge, shared equally by their mails. A sum is in units of the mean degree.
    """
    network = evidence.network
    others, people, mail = (network.links[name].to_numpy() for name in (start, end, "mail"))
    weights = np.ones(len(mail), np.float32)
    if pooling != "max" and len(mail):
        weights /= network.counts[network.links["source"].to_numpy(), network.links["target"].to_numpy()]
        degrees = np.bincount(people, weights)
        weights /= degrees[people] if pooling == "mean" else degrees[degrees > 0].mean()
    return others, people, mail, weights


def pooled_edges(evidence: Evidence, start: str, end: str, pooling: str) -> Edges:
    others, people, mail, weights = _links(evidence, start, end, pooling)
    n = len(evidence)
    neighbours = sparse.csr_array((weights, (people, others)), shape=(n, n))
    by_mail = sparse.csr_array((weights, (people, mail)), shape=(n, len(evidence.text_rows)))
    text = evidence.pool(by_mail @ evidence.text_of_mail) if evidence.has_text else np.zeros((n, 1))
    return PooledEdges(
        SparseMatrix(neighbours, DEVICE), _tensor(text), _tensor(neighbours.sum(axis=1)[:, None])
    )


def listed_edges(evidence: Evidence, start: str, end: str, pooling: str) -> Edges:
    from tag_core.train.message_passing import ListedEdges

    others, people, mail, weights = _links(evidence, start, end, pooling)
    blocks = list(evidence.vector_blocks()) or [np.zeros((0, 1))]
    vectors = np.vstack([*blocks, np.zeros_like(blocks[0], shape=(1, blocks[0].shape[1]))])  # row -1: no text
    return ListedEdges(
        "max" if pooling == "max" else "sum",
        torch.tensor(np.stack([others, people]), dtype=torch.int64, device=DEVICE),
        torch.tensor(evidence.text_rows[mail], dtype=torch.int64, device=DEVICE),
        _tensor(vectors),
        _tensor(weights),
    )
