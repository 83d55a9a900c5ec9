"""Whether stored files belong together. After a run that was cut short, some are new and the rest old."""

from collections.abc import Iterable
from pathlib import Path

from tag_case.runtime.records import hashes, last_runs
from tag_case.runtime.workspace import Dataset
from tag_core.base.errors import TagError


def require_one_run(dataset: Dataset, files: Iterable[str]) -> None:
    """Refuse these outputs if dvc.lock shows that one was made from another version of another."""
    versions: dict[str, set[str]] = {dataset.data(file).as_posix(): set() for file in files}
    unrecorded = False
    for record in last_runs().values():
        if outputs := [output for output in record.get("outs", []) if output["path"] in versions]:
            for path, md5 in hashes(record, "deps", "outs").items():
                versions.get(path, set()).add(md5)
            unrecorded |= any(_size(Path(output["path"])) != output.get("size") for output in outputs)
    if unrecorded or any(len(found) > 1 for found in versions.values()):
        raise TagError(f"the files in {dataset.data('')} are not those of one finished run: run `dvc repro`")


def _size(path: Path) -> int:
    """Without hidden files, such as a file manager leaves."""
    return sum(file.stat().st_size for file in (path, *path.glob("**/[!.]*")) if file.is_file())
