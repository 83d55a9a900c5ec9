"""What can be learnt of a source without reading its mail."""

import hashlib
import os
import re
import stat
from collections.abc import Iterator
from contextlib import suppress
from dataclasses import dataclass
from pathlib import Path

from tag_case.runtime.workspace import LOCAL
from tag_core.base.errors import TagError
from tag_core.base.store import read_json, write_json
from tag_core.read.walk import source_hash

HASHES = LOCAL / "hashes"
MOST_FOR_DVC = 20_000  # files; DVC takes several times as long as a scan to go through a folder
_TROUBLES_DVC = re.compile("[\ud800-\udfff]|/\\.dvcignore$")  # a name that is not UTF-8, or one of its own
_LITTER = (".DS_Store", "Thumbs.db", "desktop.ini")  # which file managers leave in an empty mount point


@dataclass(frozen=True)
class Survey:
    path: Path
    present: bool  # false for a missing source, and for a folder with no files, such as a mount point
    stamp: str  # changes whenever a file is added, removed or written to
    suits_dvc: bool  # whether it is a folder that DVC can hash quickly and without failing

    @classmethod
    def of(cls, path: Path) -> "Survey":
        stamp, files, plain = hashlib.sha256(), 0, True
        for name in _files(os.path.realpath(path)):
            try:
                status = os.stat(name)  # noqa: PTH116  # a Path for each file would double the time
            except OSError:
                plain = False
                continue
            files += not name.endswith(_LITTER)
            if plain:
                readable = stat.S_ISREG(status.st_mode) and os.access(name, os.R_OK)
                plain = readable and files <= MOST_FOR_DVC and not _TROUBLES_DVC.search(name)
            facts = status.st_ino, status.st_mode, status.st_mtime_ns, status.st_size
            stamp.update(os.fsencode(f"{name}\0{facts}\0"))
        return cls(path, files > 0, stamp.hexdigest(), plain and files > 0 and path.is_dir())

    def sha256(self, name: str) -> str:
        """The source's hash, which is remembered under its name for as long as the stamp stays the same."""
        if (known := self.known_sha256(name)) is None:
            write_json(memo(name), {"stamp": self.stamp, "sha256": (known := source_hash(self.path))})
        return known

    def known_sha256(self, name: str) -> str | None:
        with suppress(TagError):
            if (record := read_json(memo(name))).get("stamp") == self.stamp:
                return record["sha256"]
        return None


def memo(name: str) -> Path:
    return HASHES / f"{name}.json"


def _files(top: str) -> Iterator[str]:
    if not os.path.isdir(top):  # noqa: PTH112  # never raises, even for a dead network drive
        yield top
    for folder, folders, files in os.walk(top):
        folders.sort()
        yield from (f"{folder}/{file}" for file in sorted(files))
