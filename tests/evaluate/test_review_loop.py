import numpy as np

from tag_core.calibrate.settings import CalibrateSettings
from tag_core.evaluate.comparison import beside_in_degree
from tag_core.evaluate.review_loop import dossiers_read
from tag_core.evaluate.settings import EvaluateSettings
from tag_core.rank.detector import Detector
from tag_core.rank.labels import Label
from tag_core.train.settings import TrainSettings


def test_each_decision_reaches_the_next_ranking():
    seen = []

    def rank(guides):
        seen.append((guides.subjects.tolist(), guides.cleared.tolist()))
        return -np.arange(20.0)

    assert dossiers_read(rank, np.array([0]), np.array([1, 3, 4, 5, 19]), np.arange(20)) == 5
    assert seen == [([0], []), ([0, 1], []), ([0, 1], [2]), ([0, 1, 3], [2]), ([0, 1, 3, 4], [2])]


def test_reading_in_batches_stops_at_the_subject_that_was_wanted():
    assert (
        dossiers_read(lambda guides: -np.arange(500.0), np.array([0]), np.array([333]), np.arange(500)) == 333
    )


def test_tied_people_are_not_read_in_the_order_of_their_names():
    assert dossiers_read(lambda guides: np.zeros(200), np.array([0]), np.arange(1, 6), np.arange(200)) > 50


def test_the_evaluation_measures_the_loop_when_asked(firm):
    labels = [Label(f"p{person:04}", True, person, "labels") for person in range(8)]
    settings = CalibrateSettings(), EvaluateSettings(seeds=2, review_loops=2)
    guided, plain = (
        beside_in_degree(Detector(firm, name, TrainSettings()), labels, *settings)[0]["dossiers_to_80pct"]
        for name in ("default", "content")
    )
    assert 4 <= guided < plain
