"""The files below a folder."""

import os
from collections.abc import Callable, Iterator
from pathlib import Path

from tag_core.read.archives.unpack import storable_name
from tag_core.read.reader import Skipped

_MAX_FOLDER_DEPTH = 200


def files_below(
    folder: Path, wanted: Callable[[str], bool] = bool, prefix: str = ""
) -> Iterator[tuple[Path, str] | Skipped]:
    """Each file and its relative path, in the byte order of those paths. `wanted` is asked of folders too."""
    if prefix.count("/") > _MAX_FOLDER_DEPTH:
        yield Skipped(prefix, f"a folder nested over {_MAX_FOLDER_DEPTH} deep")
        return
    try:
        with os.scandir(folder) as listing:
            entries = sorted(
                listing,
                key=lambda entry: os.fsencode(entry.name) + b"/" * entry.is_dir(follow_symlinks=False),
            )
    except OSError as error:
        yield Skipped(prefix or ".", "damaged or unreadable", error.strerror or "")
        return
    for entry in entries:
        path, location = prefix + storable_name(entry.name), folder / entry.name
        if not wanted(path):
            continue
        if entry.is_dir(follow_symlinks=False):
            yield from files_below(location, wanted, path + "/")
        elif entry.is_file(follow_symlinks=False) or os.path.isfile(location):  # noqa: PTH113  # never raises
            yield location, path
        elif os.path.isdir(location):  # noqa: PTH112
            yield Skipped(
                path, "a linked folder, whose changes DVC cannot see: add it as a source of its own"
            )
        else:
            yield Skipped(path, "a broken link or special file")
