"""`tag repair`: remove what a crash or a bad disk has damaged, so that `dvc repro` makes it again.

DVC trusts a read-only file in its cache without reading it, and would restore a damaged one for ever.
"""

import argparse
import hashlib
import json
import re
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path

from tag_case.workspace import LOCK
from tag_core.errors import DamagedFile, TagError


def add_arguments(parser: argparse.ArgumentParser) -> None:
    pass


def run(args: argparse.Namespace) -> None:
    from dvc.exceptions import DvcException
    from dvc.repo import Repo

    try:
        with Repo() as repo, repo.lock:
            damaged = [
                *_damaged_objects(Path(repo.cache.local.path)),
                *_damaged_records(Path(repo.root_dir, LOCK), Path(repo.stage_cache.cache_dir)),
                *_damaged_claims(Path(repo.tmp_dir, "rwlock")),
            ]
            for path in damaged:
                path.unlink()
                print(f"Removed {path}, which was damaged.")
            for folder in Path(repo.stage_cache.cache_dir).glob("*/*"):
                if folder.is_dir() and not any(folder.iterdir()):  # DVC fails on a key that has no record
                    folder.rmdir()
    except DvcException as error:
        raise TagError(str(error)) from None
    print("Next: dvc repro" if damaged else "DVC's cache and lock files are sound.")


@contextmanager
def discarding_damage() -> Iterator[None]:
    """Remove a stage's output that turns out to be damaged, and any damaged copy in the cache."""
    try:
        yield
    except DamagedFile as error:
        if not (Path(".dvc").is_dir() and error.path.absolute().is_relative_to(Path("data").absolute())):
            raise
        from dvc.repo import Repo

        with Repo() as repo:
            copies = list(_damaged_objects(Path(repo.cache.local.path), error.path.stat().st_size))
        for path in (*copies, error.path):
            path.unlink()
        advice = ", without --pull if it came from a remote" if copies else ""
        raise TagError(
            f"{error.path} was damaged ({error.cause}) and is now removed: run `dvc repro`{advice}"
        ) from None


def _damaged_objects(cache: Path, size: int | None = None) -> Iterator[Path]:
    """The files, of this size if one is given, whose content is not what their name says."""
    for path in cache.glob("??/*"):
        name = re.fullmatch(r"([0-9a-f]{32})(\.dir)?", path.parent.name + path.name)
        if name and size in (None, path.stat().st_size):
            with path.open("rb") as file:
                if hashlib.file_digest(file, "md5").hexdigest() != name[1]:
                    yield path


def _damaged_records(lock: Path, runs: Path) -> Iterator[Path]:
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


def _damaged_claims(path: Path) -> Iterator[Path]:
    """DVC's list of the files that running stages use."""
    try:
        json.loads(path.read_bytes())
    except FileNotFoundError:
        pass
    except ValueError:
        yield path
