"""The ranking as the next `dvc repro` will write it, from stored evidence and the user's present files."""

from collections.abc import Sequence
from contextlib import suppress
from functools import reduce
from operator import getitem

import pyarrow as pa

from tag_case.results.casebook import load_casebook, ranking_key
from tag_case.results.evidence import full_evidence, provisional_detector
from tag_case.results.one_run import require_one_run
from tag_case.results.rankings_seen import remember_ranking
from tag_case.runtime.params import load_params, param
from tag_case.runtime.workspace import LOCK, PARAMS, Dataset
from tag_core.base.errors import TagError
from tag_core.base.store import read_notes, read_table
from tag_core.calibrate.assessment import Assessment, assess
from tag_core.calibrate.judgement import Judgement
from tag_core.calibrate.settings import CalibrateSettings
from tag_core.graph.network import Network
from tag_core.rank.detector import Detector
from tag_core.rank.detectors import DetectorName
from tag_core.rank.people_table import ranked, side_by_side
from tag_core.rank.roles import Roles
from tag_core.train.settings import TrainSettings

_SCORES = "scores.parquet"
_MEASURES = ("brokers.parquet", "centrality.parquet")
EVIDENCE = ("graph", *_MEASURES, *(f"{name}.parquet" for name in ("texts", "text_rows", "embeddings")))
EVIDENCE += ("pretrained.parquet", "llm.parquet")


def assess_now(dataset: Dataset, detector: Detector, provisional: bool = False) -> Assessment:
    """Rank by the user's files as they are. It needs no stored output, so it works during `dvc repro`."""
    casebook = load_casebook(dataset)
    assessment = assess(detector, casebook, None if provisional else param(CalibrateSettings, "calibrate"))
    remember_ranking(dataset, casebook, assessment.scored, detector.evidence.network.people)
    return assessment


def evidence_is_ready(dataset: Dataset) -> bool:
    """Whether all that the full ranking reads is stored, from one run, and made with the present settings."""
    return _current(dataset, EVIDENCE) and not _settings_changed(dataset)


def detector_now(dataset: Dataset) -> tuple[Detector, bool]:
    """The best detector that the stored files allow, and whether it is only provisional."""
    settings = param(TrainSettings, "train")
    if evidence_is_ready(dataset):
        return Detector(full_evidence(dataset), param(DetectorName, "detector"), settings), False
    return provisional_detector(dataset, settings), True


def scores_are_current(dataset: Dataset) -> bool:
    """Whether the stored scores are what the user's files and settings would give now."""
    if not _current(dataset, [*EVIDENCE, _SCORES]) or _settings_changed(dataset):
        return False
    now = ranking_key(load_casebook(dataset), param(DetectorName, "detector"), param(TrainSettings, "train"))
    return read_notes(dataset.data(_SCORES)).get("made_from") == now


def measures(dataset: Dataset) -> list[pa.Table]:
    return [read_table(dataset.data(file)) for file in _MEASURES]


def people_now(dataset: Dataset) -> tuple[pa.Table, Judgement]:
    """The rows of people.csv, or a provisional ranking while the evidence is not ready."""
    if scores_are_current(dataset):
        network, scored = Network.load(dataset.data("graph")), read_table(dataset.data(_SCORES))
        roles = Roles.from_json(read_notes(dataset.data(_SCORES))["roles"])
        judgement = Judgement.of(scored, roles, network, param(CalibrateSettings, "calibrate"))
        return ranked(side_by_side(network.people, scored, judgement.verdicts, *measures(dataset))), judgement
    detector, provisional = detector_now(dataset)
    assessment, evidence = assess_now(dataset, detector, provisional), detector.evidence
    beside = [evidence.centrality] if provisional else measures(dataset)
    return ranked(side_by_side(evidence.network.people, assessment.people, *beside)), assessment


def _current(dataset: Dataset, files: Sequence[str]) -> bool:
    try:
        require_one_run(dataset, files)
    except TagError:
        return False
    return all(dataset.data(file).exists() for file in files)


def _settings_changed(dataset: Dataset) -> bool:
    """Whether params.yaml differs from what dvc.lock records for a stage that made the evidence."""
    paths, params = {dataset.data(file).as_posix() for file in EVIDENCE}, load_params(PARAMS)
    with suppress(TagError, LookupError, TypeError):  # without a readable dvc.lock there is nothing to go by
        return any(
            reduce(getitem, key.split("."), params) != value
            for stage in load_params(LOCK)["stages"].values()
            if any(output["path"] in paths for output in stage.get("outs", []))
            for key, value in stage.get("params", {}).get(PARAMS.name, {}).items()
        )
    return False
