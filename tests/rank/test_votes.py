import numpy as np
from hypothesis import given, settings
from hypothesis import strategies as st

from tag_core.rank import votes
from tag_core.rank.roles import Known
from tag_core.rank.votes import Amounts, Votes

PLACES = np.random.default_rng(0).random(40)


def nearness(guide):
    return -abs(PLACES - PLACES[guide])


def known(subjects=(), cleared=()):
    return Known(np.array(sorted(subjects), int), np.array(sorted(cleared), int))


@settings(max_examples=30)
@given(st.lists(st.tuples(st.sets(st.integers(0, 9)), st.sets(st.integers(10, 19))), min_size=1, max_size=6))
def test_earlier_rankings_leave_no_trace(history):
    used = Votes(nearness, 40)
    for guides in history:
        assert np.array_equal(used.scores(known(*guides)), Votes(nearness, 40).scores(known(*guides)))


def test_one_more_decision_costs_one_more_ranking():
    asked = []
    tally = Votes(lambda guide: asked.append(guide) or nearness(guide), 40)
    for guides in (known([1, 2], [3]), known([1]), known([1, 2], [3, 4])):
        tally.scores(guides)
    assert sorted(asked) == [1, 2, 3, 4]


def test_a_guide_has_the_same_say_whatever_the_scale_of_their_nearness():
    loud = Votes(lambda guide: nearness(guide) * 1000**guide, 40)
    assert np.array_equal(loud.scores(known([0, 1])), Votes(nearness, 40).scores(known([0, 1])))


def test_a_guide_is_scored_by_the_others_alone():
    ends = [PLACES.argmin(), PLACES.argmax()]
    shares = Votes(nearness, 40).scores(known(ends))
    assert set(np.argsort(shares)[:2]) == set(ends)


def test_past_the_limit_a_fixed_sample_of_the_guides_votes(monkeypatch):
    monkeypatch.setattr(votes, "MOST_VOTERS", 32)
    asked = []
    Votes(lambda guide: asked.append(guide) or nearness(guide), 40).scores(known([0], range(1, 40)))
    assert len(asked) == 33 and 0 in asked


def test_many_cleared_people_do_not_outvote_a_strong_tie_to_a_subject():
    visits = np.zeros((40, 40))
    visits[0, 1:3] = 0.9, 0.1
    visits[3:, 1] = 1
    assert Amounts(visits.__getitem__, 40).scores(known([0], range(3, 40)))[1:].argmax() == 0
