"""What DVC has recorded: dvc.lock holds each stage's last run, and the run cache holds the earlier ones.

A record has the stage's `cmd`, the hashes of its `deps` and `outs`, and its `params`.
"""

from collections.abc import Iterable, Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import TYPE_CHECKING, Any

from tag_case.runtime.params import load_yaml
from tag_case.runtime.workspace import LOCK, PARAMS
from tag_core.base.errors import TagError

if TYPE_CHECKING:
    from dvc.repo import Repo

Record = dict[str, Any]


@contextmanager
def dvc_repository() -> Iterator["Repo"]:
    """DVC's view of the current folder. Importing DVC takes half a second."""
    from dvc.exceptions import DvcException
    from dvc.repo import Repo

    try:
        with Repo() as repo:
            yield repo
    except DvcException as error:
        raise TagError(str(error)) from None


def last_runs(case: Path = Path()) -> dict[str, Record]:
    """The records of dvc.lock by stage. There are none before the first run, or while DVC rewrites it."""
    try:
        return {name: dict(record) for name, record in load_yaml(case / LOCK)["stages"].items()}
    except (TagError, LookupError, TypeError, ValueError, AttributeError):
        return {}


def run_cache(repo: "Repo", since: float = 0) -> Iterator[tuple[Path, Record]]:
    """Each file of the run cache that was written since that time, and its record if that can be read."""
    for file in list(Path(repo.stage_cache.cache_dir).glob("*/*/*")):
        if file.stat().st_mtime >= since:
            try:
                yield file, dict(load_yaml(file))
            except (TagError, TypeError, ValueError):
                yield file, {}


def hashes(record: Record, *kinds: str) -> dict[str, str]:
    """The hash of each path under "deps" or "outs"."""
    return {entry["path"]: entry.get("md5", "") for kind in kinds for entry in record.get(kind, [])}


def recorded_params(record: Record) -> dict[str, Any]:
    return record.get("params", {}).get(PARAMS.name, {})


def drop_last_runs(stages: Iterable[str]) -> None:
    from dvc.utils.serialize import modify_yaml

    if doomed := last_runs().keys() & set(stages):
        with modify_yaml(LOCK) as lock:
            for stage in doomed:
                del lock["stages"][stage]


def drop_cached_run(file: Path) -> None:
    file.unlink()
    if not any(file.parent.iterdir()):  # DVC fails on a key that has no record
        file.parent.rmdir()
