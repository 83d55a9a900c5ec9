"""`tag repair`: remove what is damaged in DVC's own files."""

import argparse
from pathlib import Path

from tag_case.runtime.damage import damaged_claims, damaged_objects, damaged_records
from tag_case.runtime.workspace import LOCK


def add_arguments(parser: argparse.ArgumentParser) -> None:
    pass


def run(args: argparse.Namespace) -> None:
    from tag_case.runtime.records import dvc_repository
    from tag_case.sources.watching import scan_again

    with dvc_repository() as repo, repo.lock:
        runs = Path(repo.stage_cache.cache_dir)
        damaged = [
            *damaged_objects(Path(repo.cache.local.path)),
            *damaged_records(Path(repo.root_dir, LOCK), runs),
            *damaged_claims(Path(repo.tmp_dir, "rwlock")),
        ]
        for path in damaged:
            path.unlink()
            print(f"Removed {path}, which was damaged.")
        for key in runs.glob("*/*"):
            if key.is_dir() and not any(key.iterdir()):  # DVC fails on a key that has no record
                key.rmdir()
    scan_again()  # DVC fails on a source folder that has gained, say, a broken link
    print("Next: dvc repro" if damaged else "DVC's cache and lock files are sound.")
