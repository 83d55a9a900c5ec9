"""Training the tie model. It sees no labels, and a step costs the same however many people there are."""

from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import dataclass

import numpy as np
import torch
from scipy import sparse
from threadpoolctl import threadpool_limits

from tag_core.base.errors import TagError
from tag_core.evidence.evidence import Evidence
from tag_core.evidence.points import Points
from tag_core.train.settings import TieSettings
from tag_core.train.ties.inputs import tie_inputs
from tag_core.train.ties.model import TieModel
from tag_core.train.ties.sampling import TieSampler

TIES, STRANGERS = 512, 256  # in a batch; a smaller network has as many as it has people
SAMPLED_CONTACTS = 2  # in training they stand for all of a person's contacts
PEOPLE_AT_ONCE = 65_536


@dataclass(frozen=True)
class TieFit:
    points: Points
    weights: dict[str, np.ndarray]


def fit_ties(evidence: Evidence, settings: TieSettings, seed: int) -> TieFit:
    with _repeatable(seed):
        blocks = tie_inputs(evidence, settings.edge_text)
        ties = evidence.ties.strengths  # squared, a tie is the weight of the mail that two people share
        shared = sparse.csr_array((ties.data**2, ties.indices, ties.indptr), ties.shape)
        model = TieModel(sum(block.shape[1] for block in blocks), settings)
        if shared.nnz:
            _train(model, blocks, TieSampler(shared, seed), settings)
        points = _place_everyone(model.eval(), blocks, shared)
    if not np.isfinite(points.coordinates).all():
        raise TagError("training diverged: lower train.ties.learning_rate")
    return TieFit(points, {name: tensor.numpy() for name, tensor in model.state_dict().items()})


@contextmanager
def _repeatable(seed: int) -> Iterator[None]:
    """One CPU thread. Training magnifies rounding, which would differ with the number of threads."""
    threads = torch.get_num_threads()
    torch.set_num_threads(1)
    try:
        with threadpool_limits(1), torch.random.fork_rng(devices=[]):
            torch.manual_seed(seed)
            yield
    finally:
        torch.set_num_threads(threads)


def _rows(blocks: list[np.ndarray], people: np.ndarray | slice) -> torch.Tensor:
    return torch.from_numpy(np.hstack([block[people] for block in blocks]))


def _train(model: TieModel, blocks: list[np.ndarray], sampler: TieSampler, settings: TieSettings) -> None:
    optimiser = torch.optim.Adam(model.parameters(), fused=True)
    ties, strangers = (min(size, len(blocks[0])) for size in (TIES, STRANGERS))
    for step in range(settings.steps):
        optimiser.param_groups[0]["lr"] = settings.learning_rate * min(1, 2 - 2 * step / settings.steps)
        people = sampler.people(ties)
        batch = np.concatenate([people, sampler.contacts(people), sampler.people(strangers)])
        read = np.concatenate([batch, sampler.contacts(np.tile(batch, SAMPLED_CONTACTS))])
        distinct, places = np.unique(read, return_inverse=True)
        states = model.edge_conv(_rows(blocks, distinct)).index_select(0, torch.from_numpy(places))
        states = states.view(1 + SAMPLED_CONTACTS, len(batch), -1)
        optimiser.zero_grad()
        model.loss(*model.place(states[0], states[1:].mean(0)).split([ties, ties, strangers])).backward()
        optimiser.step()


@torch.no_grad()
def _place_everyone(model: TieModel, blocks: list[np.ndarray], shared: sparse.csr_array) -> Points:
    """With the exact mean over each person's contacts."""
    parts = [slice(start, start + PEOPLE_AT_ONCE) for start in range(0, len(blocks[0]), PEOPLE_AT_ONCE)]
    states = torch.cat([model.edge_conv(_rows(blocks, part)) for part in parts])
    totals = shared.sum(axis=1)[:, None] + np.float32(1e-9)
    places = [
        model.place(states[part], torch.from_numpy(shared[part] @ states.numpy() / totals[part]))
        for part in parts
    ]
    return model.points(torch.cat(places))
