"""Where a case keeps each file, relative to its root."""

import os
import re
from dataclasses import dataclass
from pathlib import Path

from tag_core.base.errors import TagError

PARAMS = Path("params.yaml")
LOCK = Path("dvc.lock")
STAGES = Path("dvc.yaml")
LABELS, DECISIONS, MERGES, ROLES = "labels.csv", "decisions.csv", "merges.csv", "roles.csv"
MATTERS = Path("matters")
LOCAL = Path(".tag")  # this machine's state, in neither git nor DVC
VECTORS = LOCAL / "vectors"
TO_FORGET = LOCAL / "vectors-to-forget"  # it exists while VECTORS has some of a source that was removed
SHARING_GUARDS = Path("data", ".shared")  # see tag_case/setup/sharing.py
ENCODER = Path("data", ".encoder")
DOWNLOADS, SAMPLES, SCANS = Path("data", "downloads"), Path("data", "samples"), Path("data", ".scans")

# dvc.yaml, the default params.yaml and stages/: inside an installed package, or beside it in a checkout.
_PACKAGE = Path(__file__).resolve().parents[1]
PIPELINE = _PACKAGE / "pipeline" if (_PACKAGE / "pipeline").is_dir() else _PACKAGE.parent


def case_folder() -> Path:
    """The current folder or, in a copy that DVC made for an experiment, the case that it was copied from."""
    here = Path.cwd()
    return next((folder.parents[1] for folder in here.parents if folder.match(".dvc/tmp")), here)


def case_name() -> str:
    return os.fsencode(case_folder().name).decode(errors="replace")


def require_usable_path(case: Path) -> None:
    """DVC puts the case's path into format strings and into a database, and crashes on these."""
    if odd := re.search("[{}\ud800-\udfff]", str(case)):
        cause = "a brace" if odd[0] in "{}" else "a name that is not UTF-8"
        raise TagError(f"DVC cannot work in {case}, because that path has {cause}: keep the case elsewhere")


@dataclass(frozen=True)
class Dataset:
    name: str

    def data(self, file: str) -> Path:
        return Path("data", self.name, file)

    def source(self, name: str) -> Path:
        """What was read from one source."""
        return self.data("sources") / name

    def report(self, file: str = "") -> Path:
        return Path("reports", self.name, file)

    def metrics(self, suffix: str = ".json") -> Path:
        return Path("metrics", self.name + suffix)
