import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from sklearn.metrics import average_precision_score, roc_auc_score

from benchmarks.coverage.world import simulate
from tag_core.calibrate.settings import CalibrateSettings
from tag_core.evaluate.protocol import Truth, run_trial
from tag_core.evaluate.ranking import Separation, hits
from tag_core.evaluate.settings import EvaluateSettings
from tag_core.evaluate.summary import evaluate
from tag_core.rank.detector import Detector
from tag_core.rank.roles import Known
from tag_core.train.settings import TrainSettings


@given(st.lists(st.integers(0, 8), min_size=20, max_size=60), st.integers(1, 10))
def test_areas_match_scikit_learn_with_ties(scores, subjects):
    scores, people = np.array(scores, float), np.arange(len(scores))
    separation = Separation.of(scores, people[:subjects], people[subjects:])
    truth = people < subjects
    weights = np.where(truth, 1, 7 * subjects / (~truth).sum())
    assert separation.roc_auc() == pytest.approx(roc_auc_score(truth, scores))
    assert separation.precisions(7).mean() == pytest.approx(
        average_precision_score(truth, scores, sample_weight=weights)
    )


def test_the_papers_prevalence_matches_literal_draws():
    rng, people = np.random.default_rng(0), np.arange(3000)
    scores = rng.standard_normal(3000) + 2 * (people < 12)
    draws = (np.r_[people[:12], rng.choice(people[12:], 230, replace=False)] for _ in range(300))
    literal = np.mean([average_precision_score(drawn < 12, scores[drawn]) for drawn in draws])
    assert Separation.of(scores, people[:12], people[12:]).pr_auc_at_5pct(rng) == pytest.approx(
        literal, abs=0.02
    )


def test_a_tie_at_the_edge_of_the_top_counts_by_its_chance():
    assert hits(np.array([9.0, 5, 5, 5, 5, 0]), np.array([0, 1, 5]), np.arange(6), 2) == 1.25


@pytest.fixture(scope="module")
def world():
    firm = simulate(0).whole
    return Detector(firm.evidence, "test", TrainSettings(), ("standing", "similar", "circle")), firm.subject


def truth_of(subject):
    return Truth(np.flatnonzero(subject)[:60], np.flatnonzero(~subject), np.arange(len(subject)))


def test_shuffled_labels_fall_to_chance(world):
    detector, subject = world
    real, shuffled = (
        evaluate(detector, truth_of(labels), CalibrateSettings(), EvaluateSettings()).figures
        for labels in (subject, np.random.default_rng(1).permutation(subject))
    )
    assert real["pr_auc_at_5pct"] > 0.13 and real["roc_auc"] > 0.7
    assert real["pr_auc_at_5pct_low"] < real["pr_auc_at_5pct"] < real["pr_auc_at_5pct_high"]
    assert shuffled["pr_auc_at_5pct"] < 0.09 and shuffled["roc_auc"] == pytest.approx(0.5, abs=0.08)


def test_the_detector_sees_five_guides_and_no_hidden_subject(world, monkeypatch):
    detector, subject = world
    seen, rank = [], detector.rank
    monkeypatch.setattr(detector, "rank", lambda guides: seen.append(guides) or rank(guides))
    trial = run_trial(detector, truth_of(subject), 0, CalibrateSettings(), EvaluateSettings())
    assert [len(guides.everyone) for guides in seen] == [5]
    assert len(np.setdiff1d(trial.separation.subjects, seen[0].everyone)) == 30


def test_only_a_full_list_of_cleared_people_replaces_everyone_as_negatives(world):
    network = world[0].evidence.network
    for cleared, negatives in ((100, 990), (750, 750)):
        labelled = Known(np.arange(10), 10 + np.arange(cleared))
        assert len(Truth.of(network, labelled, EvaluateSettings()).negatives) == negatives
