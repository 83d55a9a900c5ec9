"""Finding and removing what a crash or a bad disk has damaged, so that `dvc repro` makes it again.

DVC trusts a read-only file in its cache without reading it, and would restore a damaged one for ever.
"""

import hashlib
import json
import re
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import Any

from tag_case.runtime.workspace import LOCK
from tag_core.base.errors import DamagedFile, TagError


@contextmanager
def discarding_damage() -> Iterator[None]:
    """Remove a stage's output that cannot be decoded, but only if its hash shows that it has been altered."""
    try:
        yield
    except DamagedFile as error:
        from tag_case.runtime.records import dvc_repository

        if not (LOCK.exists() and error.path.absolute().is_relative_to(Path("data").absolute())):
            raise
        with dvc_repository() as repo:
            stage, recorded = _recorded(repo, error.path)
            if not recorded:
                raise
            if recorded == _md5(error.path):
                raise TagError(
                    f"{error.path} cannot be read ({error.cause}), though it is just as its stage left it. "
                    f"Nothing was removed. To make it again, run `dvc repro --force --single-item {stage}`"
                ) from None
            copies = list(damaged_objects(Path(repo.cache.local.path), error.path.stat().st_size))
        for path in (*copies, error.path):
            path.unlink()
        advice = ", without --pull if it came from a remote" if copies else ""
        raise TagError(
            f"{error.path} was damaged ({error.cause}) and is now removed: run `dvc repro`{advice}"
        ) from None


def _recorded(repo: Any, path: Path) -> tuple[str, str | None]:
    """The stage that wrote this file, and the file's hash at that time."""
    for output in repo.index.outs:
        if output.hash_info and path.absolute().is_relative_to(output.fs_path):
            inside = path.absolute().relative_to(output.fs_path).parts
            found = output.get_obj(filter_info=str(path.absolute())) if inside else output
            return output.stage.addressing, found and found.hash_info.value
    return "", None


def _md5(path: Path) -> str:
    with path.open("rb") as file:
        return hashlib.file_digest(file, "md5").hexdigest()


def damaged_objects(cache: Path, size: int | None = None) -> Iterator[Path]:
    """The files, of this size if one is given, whose content is not what their name says."""
    for path in cache.glob("??/*"):
        name = re.fullmatch(r"([0-9a-f]{32})(\.dir)?", path.parent.name + path.name)
        if name and size in (None, path.stat().st_size) and _md5(path) != name[1]:
            yield path


def damaged_records(lock: Path, runs: Path) -> Iterator[Path]:
    """DVC rewrites dvc.lock in place. Without that file, it restores each stage from its record of runs."""
    from dvc.schema import COMPILED_LOCK_FILE_STAGE_SCHEMA, COMPILED_LOCKFILE_SCHEMA
    from dvc.utils.serialize import load_yaml

    schemas = {
        **dict.fromkeys(runs.glob("*/*/*"), COMPILED_LOCK_FILE_STAGE_SCHEMA),
        lock: COMPILED_LOCKFILE_SCHEMA,
    }
    for path, schema in schemas.items():
        try:
            schema(load_yaml(path))
        except FileNotFoundError:
            pass
        except OSError:
            raise
        except Exception:  # the decoder, the parser and the schema share no error
            yield path


def damaged_claims(path: Path) -> Iterator[Path]:
    """DVC's list of the files that running stages use."""
    try:
        json.loads(path.read_bytes())
    except FileNotFoundError:
        pass
    except ValueError:
        yield path
