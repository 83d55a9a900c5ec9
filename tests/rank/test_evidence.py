import numpy as np
import pytest

from tag_case.results import evidence as stored
from tag_case.runtime.workspace import Dataset
from tag_core.evidence.points import Points
from tag_core.evidence.ties import Route
from tag_core.evidence.words import word_profiles
from tag_core.rank.detectors import VIEWS
from tag_core.rank.roles import Known
from tag_core.rank.views.view import GuidedView, view_class
from tag_core.train.pretrained import Pretrained
from tag_core.train.settings import TrainSettings
from tests.imports import all_imports
from tests.llm.mock import network_of

CASE = Dataset("case")


@pytest.mark.parametrize("name", VIEWS)
def test_every_listed_view_has_a_file_and_a_reason(name):
    view = view_class(name)
    assert view.reason and issubclass(view, GuidedView) == VIEWS[name].guided


@pytest.mark.parametrize("stage", ["texts", "pretrain", "llm"])
def test_editing_a_view_repeats_no_slow_stage(stage):
    of_ranking = {file for file in all_imports(f"stages/{stage}.py") if file.startswith("tag_core/rank/")}
    assert of_ranking == {"tag_core/rank/detectors.py"}


def test_a_route_names_the_subject_and_the_go_between(evidence_of):
    ties = evidence_of(6, [(0, [1]), (1, [2]), (2, [3]), (4, [5]), (1, [0])]).ties
    routes = [ties.route(person, np.array([0, 4])) for person in range(6)]
    assert routes == [None, Route(0, None), Route(0, 1), None, None, Route(4, None)]
    assert ties.shared_mail(0, 1).tolist() == [0, 4]


def mail_on(topics):
    """Nobody shares a contact, so that only words can link two writers."""
    return [(2 * n, [2 * n + 1], f"{topic} {'xyz'[n % 3] * 2}") for n, topic in enumerate(topics)]


def test_the_provisional_ranking_reads_words_once_and_again_for_new_mail(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    reads = []
    monkeypatch.setattr(stored, "word_profiles", lambda *of: reads.append(1) or word_profiles(*of))

    def best_writer():
        scores = stored.provisional_detector(CASE, TrainSettings()).rank(Known(np.array([0]))).scores
        return 1 + scores[2::2].argmax()

    for other in (4, 7):
        topics = ["secret side letter" if n in (0, other) else "lunch on friday" for n in range(9)]
        network_of(CASE.data(""), 18, mail_on(topics))
        assert best_writer() == best_writer() == other
    assert len(reads) == 2


@pytest.mark.parametrize("texts", [["", ""], ["one", "two"], ["1 2", "1 2 3"]])
def test_mail_without_shared_words_has_no_word_profiles(tmp_path, texts):
    network, messages = network_of(tmp_path, 2, [(0, [1], text) for text in texts])
    assert word_profiles(network, messages).shape == (2, 0)


@pytest.mark.parametrize(("kind", "curvature"), [(np.float32, 0.0), (np.float64, 0.7)])
def test_what_was_learned_is_stored_exactly(tmp_path, kind, curvature):
    rows = np.random.default_rng(0).random((5, 3))
    Pretrained(None, Points(rows.astype(kind), curvature), rows.astype(np.float32)).save(tmp_path / "file")
    again = Pretrained.load(tmp_path / "file")
    assert again.scores is None and again.points.curvature == curvature
    assert np.array_equal(again.points.coordinates, rows.astype(kind))
    assert np.array_equal(again.word_profiles, rows.astype(np.float32))
