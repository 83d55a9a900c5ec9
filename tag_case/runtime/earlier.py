"""What earlier runs left in DVC's cache. DVC deletes a stage's outputs before it runs the stage."""

from contextlib import suppress
from pathlib import Path

from tag_case.runtime.records import dvc_repository, hashes, last_runs
from tag_core.base.errors import TagError


def earlier_outputs(*paths: Path) -> list[Path | None]:
    """The cached file that dvc.lock names for each of these outputs, if it is on this machine."""
    recorded = {path: md5 for record in last_runs().values() for path, md5 in hashes(record, "outs").items()}
    cached = {}
    if known := [path for path in paths if recorded.get(path.as_posix())]:
        with suppress(TagError), dvc_repository() as repo:
            cached = {path: Path(repo.cache.local.oid_to_path(recorded[path.as_posix()])) for path in known}
    return [cached[path] if path in cached and cached[path].is_file() else None for path in paths]


def restore_output(path: Path) -> None:
    """Put back the file or folder that dvc.lock names, if DVC's cache has it."""
    with suppress(TagError), dvc_repository() as repo:
        (output,) = repo.find_outs_by_path(str(path))
        if not output.changed_cache():
            output.checkout(force=True)
