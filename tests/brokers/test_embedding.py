import numpy as np
import pytest
from scipy import sparse

from tag_core.base.errors import TagError
from tag_core.brokers import dense
from tag_core.brokers.ascore import ascore, community_ties
from tag_core.brokers.dense import DenseEmbedding
from tag_core.brokers.descent import RADIUS, descend
from tag_core.brokers.entries import as_matrix
from tag_core.brokers.pairs import MAX_UNSAMPLED, contacts_of, draw_strangers
from tag_core.brokers.reduced import ReducedEmbedding
from tag_core.brokers.settings import BrokerSettings

AXES = 6


def problem(people, seed=0):
    random = np.random.default_rng(seed)
    contacts = contacts_of(sparse.random_array((people, people), density=4 / people, rng=random).tocsr())
    vectors = random.random((people, AXES)) ** 3
    vectors *= RADIUS * random.uniform(0.5, 1, (people, 1)) / np.linalg.norm(vectors, axis=1, keepdims=True)
    return contacts, draw_strangers(contacts, random), DenseEmbedding(vectors.astype(np.float32))


def autograd(vectors, contacts, strangers):
    import torch

    x = torch.tensor(vectors, dtype=torch.float64, requires_grad=True)
    together, apart = (sparse.triu(pairs.matrix()).coords for pairs in (contacts, strangers))
    near, far = ((x[torch.tensor(i)] - x[torch.tensor(j)]).norm(dim=1) for i, j in (together, apart))
    objective = (near**2).sum() + len(near) / len(far) * ((1 - far) ** 2).sum()
    objective.backward()
    return objective.item(), x.grad.numpy()


def spread_out(rows):
    result = np.zeros((len(rows), AXES))
    np.add.at(result, (np.arange(len(rows))[:, None], rows["axis"]), rows["value"])
    return result


@pytest.mark.parametrize("people", [40, MAX_UNSAMPLED + 100])
def test_both_forms_match_autograd(people):
    contacts, strangers, full = problem(people)
    objective, gradient = autograd(full.vectors, contacts, strangers)
    for embedding in full, ReducedEmbedding(full.entries(), AXES, AXES):
        value, found = embedding.gradient(contacts, strangers)
        assert value == pytest.approx(objective, rel=1e-6)
        assert embedding.objective(contacts, strangers) == pytest.approx(objective, rel=1e-6)
        np.testing.assert_allclose(found if embedding is full else -spread_out(found), gradient, atol=1e-5)


def test_a_reduced_gradient_keeps_own_axes_and_the_most_negative_others():
    contacts, strangers, full = problem(60)
    rows = np.ascontiguousarray(full.entries()[:, :2])
    _, gradient = autograd(spread_out(rows[:, :1]), contacts, strangers)
    _, downhill = ReducedEmbedding(rows, 1, AXES).gradient(contacts, strangers)
    own = np.take_along_axis(-gradient, rows["axis"], axis=1)
    np.testing.assert_allclose(downhill["value"][:, :2], own, atol=1e-4)
    np.put_along_axis(gradient, rows["axis"], 0, axis=1)
    others = -np.minimum(np.sort(gradient, axis=1)[:, :2], 0)
    np.testing.assert_allclose(downhill["value"][:, 2:], others, atol=1e-4)


@pytest.mark.parametrize(("k", "beta"), [(AXES, 0), (4, 2), (9, 2)])
@pytest.mark.parametrize("step", ["shared", "per_person"])
def test_the_reduction_is_the_dense_form_when_it_covers_every_axis(planted, k, beta, step):
    graph, groups = planted([70] * AXES, 5)
    contacts, settings, parts = contacts_of(graph), BrokerSettings(step=step), np.abs(groups)
    (full, full_steps), (reduced, steps) = (
        descend(start, contacts, settings, np.random.default_rng(1))
        for start in (DenseEmbedding.start(parts), ReducedEmbedding.start(parts, k, beta))
    )
    assert steps == full_steps > 1
    np.testing.assert_allclose(spread_out(reduced.entries()), full.vectors, atol=1e-3)


def test_descent_lowers_the_objective_and_keeps_vectors_feasible():
    contacts, strangers, _ = problem(200)
    start = ReducedEmbedding.start(np.arange(200) % 20, 4, 1)
    end, _ = descend(start, contacts, BrokerSettings(), np.random.default_rng(0))
    assert end.objective(contacts, strangers) < 0.7 * start.objective(contacts, strangers)
    values = end.rows["value"]
    assert values.shape == (200, 5)
    assert values.min() >= 0
    assert (np.diff(values, axis=1) <= 0).all()
    assert np.linalg.norm(values, axis=1).max() <= RADIUS + 1e-6


def test_strangers_are_as_many_as_contacts_and_never_in_contact():
    contacts = contacts_of(sparse.random_array((400, 400), density=0.2, rng=0).tocsr())
    strangers = draw_strangers(contacts, np.random.default_rng(0)).matrix().toarray()
    assert strangers.sum() == len(contacts.others)
    assert (strangers == strangers.T).all()
    assert not (strangers * (contacts.matrix().toarray() + np.eye(400))).any()


def test_the_papers_score_follows_its_equations():
    contacts, _, full = problem(50)
    x, linked = full.vectors.astype(float), contacts.matrix().toarray()
    ties = (linked * (1 - np.linalg.norm(x[:, None] - x, axis=2))) @ (x * (x >= x.mean(axis=1)[:, None]))
    ties /= ties.max(axis=1, keepdims=True)
    found = ascore(community_ties(full.entries(), AXES, contacts, paper=True))
    np.testing.assert_allclose(found, (ties * (ties >= 0.1)).sum(axis=1), rtol=1e-5)
    np.testing.assert_array_equal(as_matrix(full.entries(), AXES).toarray(), full.vectors)


def test_the_dense_form_refuses_a_graph_past_its_limit():
    with pytest.raises(TagError, match=r"set brokers\.form to reduced"):
        DenseEmbedding.start(np.arange(int(dense.MAX_ENTRIES**0.5) + 1))
