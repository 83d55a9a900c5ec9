import numpy as np
import pytest

from tag_core.base.errors import TagError
from tag_core.rank.detector import Detector
from tag_core.rank.roles import Known
from tag_core.rank.weighing import combined
from tag_core.train.settings import TieSettings, TrainSettings

QUICK = TrainSettings(ties=TieSettings(steps=5))


def ranked(evidence, name, subjects=(), cleared=(), settings=QUICK):
    guides = Known(np.array(subjects, int), np.array(cleared, int))
    return Detector(evidence, name, settings).rank(guides)


def top(ranking, count):
    return set(np.argsort(-ranking.scores)[:count].tolist())


@pytest.mark.parametrize("name", ["default", "nearby", "similar", "circle"])
def test_one_guide_finds_their_ring_and_two_find_both(firm, name):
    assert len(top(ranked(firm, name, [0]), 12) & set(range(1, 8))) >= 5
    assert len(top(ranked(firm, name, [0, 8]), 20) & (set(range(16)) - {0, 8})) >= 11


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
    ties = evidence.ties.strengths
    assert ties[0, 1] > ties[0, 2] > ties[0, 6] == 0
    scores = ranked(evidence, "circle", [0]).scores
    assert min(scores[1:6]) > scores[6] == scores.min()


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


def test_the_guides_choose_the_views(evidence_of):
    """Ten teams of ten keep to themselves. The first of each team writes about one rare topic."""
    rng = np.random.default_rng(0)
    mails = [(a, [a // 10 * 10 + (a + int(rng.integers(1, 10))) % 10]) for a in list(range(100)) * 8]
    vectors = rng.standard_normal((len(mails), 8)) + 3 * np.array([[a % 10 == 0] for a, _ in mails])
    detector = Detector(evidence_of(100, mails, vectors), "test", QUICK, ("circle", "similar"))
    team, topic = (detector.rank(Known(np.array(own))).weights for own in (range(5), range(0, 50, 10)))
    assert team["circle"] > topic["circle"] + 0.2


def test_with_no_known_subject_a_firm_is_ranked_by_standing_and_not_by_volume(evidence_of):
    mails = [(a, [b]) for a in range(40) for b in range(40) if a != b]
    weights = ranked(evidence_of(41, [*mails, (0, [40])]), "default").weights
    assert weights["standing"] > 0.9


def test_views_that_learn_nothing_fade_as_leads_are_cleared(firm):
    few, many = (ranked(firm, "default", [198, 199], range(20, end)).weights["standing"] for end in (21, 80))
    assert 0 < many < few / 3


def test_as_leads_are_cleared_one_strong_view_comes_to_beat_several_fair_ones():
    surprises, weights = np.array([[6.0, 3], [0, 3], [0, 3]]), np.full(3, 1 / 3)
    fresh, late = (
        combined(surprises, weights, np.ones(3, bool), Known(np.arange(3), np.arange(3, end)))
        for end in (3, 40)
    )
    assert fresh == pytest.approx([2, 3])
    assert late[0] > late[1] == pytest.approx(3)
