"""Where a case keeps each file, relative to its root."""

from dataclasses import dataclass
from pathlib import Path

PARAMS = Path("params.yaml")
LOCK = Path("dvc.lock")
LABELS, DECISIONS, MERGES = "labels.csv", "decisions.csv", "merges.csv"
LOCAL = Path(".tag")  # this machine's state, in neither git nor DVC
ENCODER = Path("data", ".encoder")

# dvc.yaml, the default params.yaml and stages/: inside an installed package, or beside it in a checkout.
_PACKAGE = Path(__file__).resolve().parents[1]
PIPELINE = _PACKAGE / "pipeline" if (_PACKAGE / "pipeline").is_dir() else _PACKAGE.parent


@dataclass(frozen=True)
class Dataset:
    name: str

    def data(self, file: str) -> Path:
        return Path("data", self.name, file)

    def report(self, file: str = "") -> Path:
        return Path("reports", self.name, file)

    def metrics(self, suffix: str = ".json") -> Path:
        return Path("metrics", self.name + suffix)
