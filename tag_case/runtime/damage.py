"""Finding and removing what a crash or a bad disk has damaged, so that `dvc repro` makes it again.

DVC trusts a read-only file in its cache without reading it, and would restore a damaged one for ever.
"""

import hashlib
import json
import re
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path

from tag_core.base.errors import DamagedFile, TagError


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
            copies = list(damaged_objects(Path(repo.cache.local.path), error.path.stat().st_size))
        for path in (*copies, error.path):
            path.unlink()
        advice = ", without --pull if it came from a remote" if copies else ""
        raise TagError(
            f"{error.path} was damaged ({error.cause}) and is now removed: run `dvc repro`{advice}"
        ) from None


def damaged_objects(cache: Path, size: int | None = None) -> Iterator[Path]:
    """The files, of this size if one is given, whose content is not what their name says."""
    for path in cache.glob("??/*"):
        name = re.fullmatch(r"([0-9a-f]{32})(\.dir)?", path.parent.name + path.name)
        if name and size in (None, path.stat().st_size):
            with path.open("rb") as file:
                if hashlib.file_digest(file, "md5").hexdigest() != name[1]:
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
