from types import SimpleNamespace

import numpy as np
import pyarrow as pa
import pytest
from scipy import sparse

from tag_core.calibrate.judgement import Judgement
from tag_core.calibrate.settings import CalibrateSettings
from tag_core.rank.roles import Known, Roles

EVEN = range(0, 400, 2)


def judged(subjects=(), cleared=(), guides=Known(), quiet=(), people=400, **settings):  # noqa: B008
    """Everyone scores their number. `subjects` and `cleared` calibrate."""
    calibrators = Known(np.array(subjects, np.int64), np.array(cleared, np.int64))
    known = Known(*(np.union1d(getattr(calibrators, n), getattr(guides, n)) for n in ("subjects", "cleared")))
    party = np.ones((people, 3))
    party[list(quiet), 1:] = 0
    network = SimpleNamespace(party=sparse.csr_array(party))
    roles = Roles.from_json(Roles(known, guides, calibrators).to_json())
    scored = pa.table({"score": np.arange(float(people))})
    judgement = Judgement.of(scored, roles, network, CalibrateSettings(**settings))
    return judgement.verdicts.to_pydict(), judgement.guarantee, " ".join(judgement.statements)


def test_three_zones():
    people, guarantee, words = judged(range(201, 223, 2), EVEN, quiet=[5, 399])
    assert (guarantee.clear_below, guarantee.flag_above) == (201, 390)
    expected = {
        3: "clear",
        5: "insufficient",
        199: "clear",
        223: "review",
        389: "review",
        391: "flag",
        399: "flag",
    }
    assert {person: people["verdict"][person] for person in expected} == expected
    assert "at most 23.9% of all the subjects in this mail" in words
    assert "at most 5% of the people who are not subjects are flagged" in words
    assert (people["p_value"][399], people["p_value"][398]) == (1 / 201, None)


@pytest.mark.parametrize(("size", "flagged"), [(5000, 250), (116, 5), (20, 1), (19, 0)])
def test_without_a_random_sample_a_flag_is_the_top_share_and_claims_no_confidence(size, flagged):
    people, _, words = judged(people=size)
    assert people["verdict"] == ["review"] * (size - flagged) + ["flag"] * flagged
    assert "top 5%" in words and "confidence" not in words
    assert set(people["p_value"]) == {None}


def test_whoever_is_labelled_shows_their_label():
    guides = Known(np.array([2, 398]), np.array([3, 399]))
    verdicts = judged([1, *range(301, 340, 2)], guides=guides, epsilon_fn=0.4)[0]["verdict"]
    assert verdicts[:4] == ["clear", "subject", "subject", "cleared"]
    assert verdicts[-3:] == ["flag", "subject", "cleared"]


def test_overlapping_thresholds_leave_nothing_to_review():
    people, *_ = judged(range(381, 400, 2), epsilon_fp=0.3)
    assert set(people["verdict"]) == {"flag", "clear", "subject"}


def test_nobody_is_clear_without_a_miss_rate():
    for subjects, settings in (((), {}), ([391, 393], {}), (range(377, 400, 2), {"epsilon_fn": 0.05})):
        people, _, words = judged(subjects, **settings)
        assert "clear" not in people["verdict"] and "Nobody is marked clear" in words
    assert "test it on 59 known subjects" in words and "enough for a limit of 22.1%" in words


def test_nobody_is_flagged_on_too_small_a_sample():
    people, _, words = judged(cleared=EVEN, epsilon_fp=0.001)
    assert "flag" not in people["verdict"] and "Nobody is flagged" in words
