"""A dataset's labels, decisions and recorded roles, read from the user's files."""

import hashlib
from pathlib import Path

from tag_case.runtime.params import param
from tag_case.runtime.workspace import ROLES, Dataset
from tag_core.rank.casebook import Casebook
from tag_core.rank.decisions import read_decisions
from tag_core.rank.labels import read_labels
from tag_core.rank.role_log import read_role_log
from tag_core.train.settings import TrainSettings


def decisions_file(dataset: Dataset) -> Path:
    return param(Path, "datasets", dataset.name, "decisions")


def load_casebook(dataset: Dataset) -> Casebook:
    """Roles are written before a decision and read after it, so no decision is read without its roles."""
    return Casebook(
        read_labels(param(Path, "datasets", dataset.name, "labels")),
        read_decisions(decisions_file(dataset)),
        read_role_log(Path(ROLES), dataset.name),
    )


def ranking_key(casebook: Casebook, detector: str, settings: TrainSettings) -> str:
    """The same for the same casebook and settings, so it tells whether stored scores are still current."""
    return hashlib.sha256(ascii((casebook, detector, settings)).encode()).hexdigest()
