from dataclasses import replace

import numpy as np
import pytest
import torch
from scipy import sparse

from tag_core.evidence.points import Points
from tag_core.train import geometry
from tag_core.train.settings import TieSettings
from tag_core.train.ties import fitting
from tag_core.train.ties.fitting import fit_ties
from tag_core.train.ties.sampling import TieSampler


@pytest.fixture(scope="module")
def teams(evidence_of):
    """Four teams of 15, with nine mails in ten staying inside the team."""
    rng = np.random.default_rng(0)
    senders = rng.integers(60, size=400)
    to = np.where(rng.random(400) < 0.9, senders // 15 * 15 + rng.integers(15, size=400), senders[::-1])
    return evidence_of(60, [(int(a), [int(b)]) for a, b in zip(senders, to, strict=True) if a != b])


def tied_share(evidence, points):
    """How often a person's three nearest others are their contacts."""
    nearest = [np.argsort(points.remoteness(person))[1:4] for person in range(len(evidence))]
    return np.mean(
        [evidence.ties.strengths[[person]].toarray()[0, near] > 0 for person, near in enumerate(nearest)]
    )


@pytest.mark.parametrize("space", ["spherical", "euclidean", "hyperbolic"])
def test_training_draws_tied_people_together(teams, space):
    before, after = (
        fit_ties(teams, TieSettings(geometry=space, steps=steps, size=4), 0) for steps in (1, 60)
    )
    assert tied_share(teams, after.points) > tied_share(teams, before.points) + 0.05
    assert after.weights["log_sharpness"] != 0
    assert (after.weights["log_curvature"] != 0) == (space == "hyperbolic")


def test_edge_text_moves_the_points_unless_it_is_turned_off(firm):
    other = replace(firm, text_rows=firm.text_rows[::-1])
    for edge_text in (True, False):
        one, two = (fit_ties(e, TieSettings(steps=2, edge_text=edge_text), 0).points for e in (firm, other))
        assert np.array_equal(one.coordinates, two.coordinates) != edge_text


def test_neither_threads_nor_the_size_of_the_blocks_change_the_points(firm, monkeypatch):
    threads, fits = torch.get_num_threads(), []
    for count in (1, 3):
        torch.set_num_threads(count)
        fits.append(fit_ties(firm, TieSettings(steps=5), 0).points.coordinates)
        assert torch.get_num_threads() == count
    torch.set_num_threads(threads)
    assert np.array_equal(*fits)
    monkeypatch.setattr(fitting, "PEOPLE_AT_ONCE", 64)
    np.testing.assert_allclose(fit_ties(firm, TieSettings(steps=5), 0).points.coordinates, fits[0], atol=1e-4)


def test_contacts_are_drawn_by_strength_and_people_without_ties_never():
    sampler = TieSampler(sparse.csr_array([[0, 0, 3, 1], [0, 0, 0, 0], [3, 0, 0, 0], [1, 0, 0, 0]]), 0)
    assert set(sampler.people(100)) == {0, 2, 3}
    assert np.bincount(sampler.contacts(np.zeros(4000, int))) / 4000 == pytest.approx(
        [0, 0, 0.75, 0.25], abs=0.03
    )
    assert set(sampler.contacts(np.array([2, 3] * 50))) == {0}


def test_remoteness_orders_people_as_distance_on_the_ball_does():
    c = torch.tensor(0.6, dtype=torch.float64)
    points = geometry.exp_map(torch.tensor(np.random.default_rng(0).standard_normal((30, 3))), c)
    order = geometry.distances(points[:1], points, c)[0].argsort().numpy()
    assert np.array_equal(Points(points.numpy(), 0.6).remoteness(0).argsort(), order)
