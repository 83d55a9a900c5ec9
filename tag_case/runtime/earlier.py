"""What earlier runs left in DVC's cache. DVC deletes a stage's outputs before it runs the stage."""

from contextlib import suppress
from pathlib import Path


def earlier_outputs(*paths: Path) -> list[Path | None]:
    """The cached file that dvc.lock names for each of these outputs, if it is on this machine."""
    from dvc.exceptions import DvcException
    from dvc.repo import Repo

    cached = {}
    with suppress(DvcException), Repo() as repo:
        for path in paths:
            (output,) = repo.find_outs_by_path(str(path))
            if output.hash_info and Path(output.cache_path).is_file():
                cached[path] = Path(output.cache_path)
    return [cached.get(path) for path in paths]
