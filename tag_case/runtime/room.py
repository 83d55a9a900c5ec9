"""Failing a stage whose outputs DVC has no room to copy to its cache.

DVC would fill the disk with a part of the copy, and then cut dvc.lock short as it rewrites it.
"""

import shutil
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path

from tag_core.base.errors import DiskFull

SPARE_BYTES = 4_000_000  # for dvc.lock and the small outputs
_LARGE = ("data/*/*.parquet", "data/*/graph/*", "data/*/sources/*/*", "data/downloads/*/*", "reports/*/*")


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
    found = ((path, path.lstat()) for pattern in _LARGE for path in Path().glob(pattern))
    return {(path, status.st_mtime_ns, status.st_size) for path, status in found}
