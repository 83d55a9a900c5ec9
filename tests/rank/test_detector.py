from dataclasses import replace

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from tag_core.base.errors import TagError
from tag_core.rank.detector import Detector
from tag_core.rank.labels import Label
from tag_core.rank.roles import Known, Roles, assign_roles
from tag_core.rank.scoring import score_people
from tag_core.train.settings import AutoencoderSettings, TrainSettings

QUICK = TrainSettings(autoencoder=AutoencoderSettings(epochs=3))


def ranked(evidence, name, subjects=(), cleared=(), settings=QUICK):
    guides = Known(np.array(subjects, int), np.array(cleared, int))
    return Detector(evidence, name, settings).rank(guides)


def top(ranking, count):
    return set(np.argsort(-ranking.scores)[:count].tolist())


@pytest.mark.parametrize("name", ["default", "similar", "circle"])
def test_one_guide_finds_their_ring_and_two_find_both(firm, name):
    assert len(top(ranked(firm, name, [0]), 12) & set(range(1, 8))) >= 5
    assert len(top(ranked(firm, name, [0, 8]), 20) & (set(range(16)) - {0, 8})) >= 11


def test_the_supervised_loss_finds_the_ring(firm):
    ranking = ranked(firm, "tag_guided", [0, 1, 2, 3], settings=TrainSettings())
    assert len(top(ranking, 20) & set(range(4, 8))) >= 3


def test_unguided_views(firm):
    assert top(ranked(firm, "standing"), 1) == top(ranked(firm, "in_degree"), 1) == {199}
    assert len(top(ranked(firm, "content"), 20) & set(range(16))) >= 10


def test_position_finds_strangers_from_strangers(evidence_of):
    talk = [(a, [b]) for a in range(20) for b in range(20) if a != b and (a + b) % 3 == 0]
    evidence = evidence_of(30, talk + [(stranger, [stranger - 20]) for stranger in range(20, 30)])
    assert top(ranked(evidence, "position", [20, 21]), 10) == set(range(20, 30))


def test_content_does_not_favour_people_with_little_mail(evidence_of):
    mails = [(person, [(person + 1) % 200]) for person in range(200) for _ in range(1 if person % 2 else 20)]
    evidence = evidence_of(200, mails, np.random.default_rng(0).standard_normal((len(mails), 12)))
    scores = ranked(evidence, "content").scores
    assert abs(scores[1::2].mean() - scores[::2].mean()) < 0.2


def test_a_broadcast_weighs_less_than_one_private_mail(evidence_of):
    evidence = evidence_of(5002, [(0, [1]), (0, [2, 3, 4, 5]), (0, list(range(2, 5002)))])
    scores = ranked(evidence, "circle", [0]).scores
    assert scores[1] > scores[2] > scores[6] == 0


def test_clearing_someone_lowers_those_around_them(firm):
    before, after = (ranked(firm, "default", [0, 8], cleared).scores for cleared in ([], [9, 10]))
    assert after[11:16].mean() < before[11:16].mean()


@pytest.mark.parametrize("mails", [[(0, [])], [(0, [1])], [(0, [1]), (1, [0]), (2, [])]])
@pytest.mark.parametrize("text", [True, False])
def test_tiny_graphs_get_finite_scores(evidence_of, mails, text):
    people = 1 + max(max([sender, *tos]) for sender, tos in mails)
    evidence = evidence_of(people, mails, np.ones((len(mails), 4)) if text else None)
    for subjects in ([], [0]):
        assert np.isfinite(ranked(evidence, "default", subjects).scores).all()


def test_a_view_that_cannot_run_says_why(firm, evidence_of):
    with pytest.raises(TagError, match="needs a known subject"):
        ranked(firm, "circle")
    with pytest.raises(TagError, match="needs text"):
        ranked(evidence_of(2, [(0, [1])]), "content")


@given(st.integers(0, 30), st.integers(0, 10), st.integers(0, 8), st.booleans(), st.integers(0, 99))
def test_nobody_both_guides_and_calibrates(subjects, cleared, decided, at_random, seed):
    labelled, found = Known(np.arange(subjects), 40 + np.arange(cleared)), Known(60 + np.arange(decided))
    roles = assign_roles(100, labelled, found, True, TrainSettings(seed=seed, cleared_at_random=at_random))
    groups = np.concatenate([roles.guides.everyone, roles.calibrators.everyone, roles.drawn])
    assert len(set(groups)) == len(groups)
    assert set(found.subjects) <= set(roles.guides.subjects)
    left = subjects - max(5 - decided, 0)
    assert len(roles.calibrators.subjects) == (left if left >= 5 else 0)
    assert len(roles.calibrators.cleared) == (cleared if at_random else 0)


def test_calibrating_subjects_are_scored_exactly_as_unlabelled_people(firm):
    detector = Detector(replace(firm, ready_scores={"tag": np.arange(200.0)}), "default", QUICK)

    def scored(numbers):
        return score_people(detector, [Label(f"p{n:04}", True, 1, "labels") for n in numbers], []).people

    full = scored(range(16))
    roles = Roles.of(full)
    assert (len(roles.guides.subjects), len(roles.calibrators.subjects), len(roles.drawn)) == (5, 11, 92)
    assert full["score"] == scored(roles.guides.subjects)["score"]
