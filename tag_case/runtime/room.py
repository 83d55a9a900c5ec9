"""Failing a stage whose outputs DVC has no room to copy to its cache.

DVC would fill the disk with a part of the copy, and then cut dvc.lock short as it rewrites it.
"""

import os
import shutil
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from itertools import chain
from pathlib import Path

from tag_core.base.errors import DiskFull

SPARE_BYTES = 4_000_000  # for dvc.lock and the small outputs


@contextmanager
def room_for_outputs() -> Iterator[None]:
    before = _files()
    yield
    needed = SPARE_BYTES + sum(size for _, _, size in _files() - before)
    disk = shutil.disk_usage(Path())
    if disk.total and disk.free < needed:  # some network disks report no size
        raise DiskFull(
            f"the case's disk has {disk.free / 1e6:,.0f} MB free, and DVC needs {needed / 1e6:,.0f} to store "
            "this stage's outputs: free some space and run this again"
        )


def _files() -> set[tuple[Path, int, int]]:
    """All outputs lie in these folders. Hidden folders hold links, and scratch files."""
    found = set()
    for folder, folders, files in chain(os.walk("data"), os.walk("reports")):
        folders[:] = [name for name in folders if not name.startswith(".")]
        for path in (Path(folder, file) for file in files):
            with suppress(FileNotFoundError):
                found.add((path, (status := path.lstat()).st_mtime_ns, status.st_size))
    return found
