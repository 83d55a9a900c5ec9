"""`tag repair`: remove what is damaged in DVC's own files."""

import argparse
from pathlib import Path

from tag_case.runtime.damage import damaged_claims, damaged_objects, damaged_records
from tag_case.runtime.workspace import LOCK
from tag_core.base.errors import TagError


def add_arguments(parser: argparse.ArgumentParser) -> None:
    pass


def run(args: argparse.Namespace) -> None:
    from dvc.exceptions import DvcException
    from dvc.repo import Repo

    try:
        with Repo() as repo, repo.lock:
            damaged = [
                *damaged_objects(Path(repo.cache.local.path)),
                *damaged_records(Path(repo.root_dir, LOCK), Path(repo.stage_cache.cache_dir)),
                *damaged_claims(Path(repo.tmp_dir, "rwlock")),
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
