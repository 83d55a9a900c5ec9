"""Whether stored files belong together. After a run that was cut short, some are new and the rest old."""

from collections.abc import Iterable
from contextlib import suppress
from pathlib import Path

from tag_case.runtime.params import load_params
from tag_case.runtime.workspace import LOCK, Dataset
from tag_core.base.errors import TagError


def require_one_run(dataset: Dataset, files: Iterable[str]) -> None:
    """Refuse these outputs if dvc.lock shows that one was made from another version of another."""
    paths = {dataset.data(file).as_posix() for file in files}
    versions: dict[str, set[str]] = {path: set() for path in paths}
    unrecorded = False
    # While DVC rewrites dvc.lock, or without one, there is nothing to go by.
    with suppress(TagError, LookupError, TypeError, AttributeError):
        for stage in load_params(LOCK)["stages"].values():
            if outputs := [output for output in stage.get("outs", []) if output["path"] in paths]:
                for entry in (*stage["deps"], *outputs):
                    versions.get(entry["path"], set()).add(entry["md5"])
                unrecorded |= any(_size(Path(output["path"])) != output["size"] for output in outputs)
    if unrecorded or any(len(found) > 1 for found in versions.values()):
        raise TagError(f"the files in {dataset.data('')} are not those of one finished run: run `dvc repro`")


def _size(path: Path) -> int:
    """Without hidden files, such as a file manager leaves."""
    return sum(file.stat().st_size for file in (path, *path.glob("[!.]*")) if file.is_file())
