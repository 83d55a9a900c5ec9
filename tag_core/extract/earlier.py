"""The rows of an earlier documents file that a new run can keep."""

from collections.abc import Iterator
from contextlib import suppress
from pathlib import Path

import pyarrow as pa

from tag_core.base.errors import TagError
from tag_core.base.store import open_table, read_notes
from tag_core.extract.schema import DOCUMENTS, Problem

VERSION_NOTE = "extractor"
_DEPEND_ON_PLACE = (Problem.TOO_DEEP, Problem.UNPACKS_TOO_FAR)  # the same file may fit in another attachment


class Earlier:
    """It offers nothing if the file is missing or damaged, or was made by other code or settings."""

    def __init__(self, path: Path | None, version: str) -> None:
        self._path = path
        self._members: dict[str, tuple[str, ...]] = {}
        with suppress(TagError):
            if path and read_notes(path).get(VERSION_NOTE) == version:
                self._members = {
                    row["sha256"]: tuple(member["sha256"] for member in row["members"])
                    for rows in self._tables()  # the text is read too, so that any damage shows now
                    for row in rows.select(["sha256", "problem", "members"]).to_pylist()
                    if row["problem"] not in _DEPEND_ON_PLACE
                }

    def whole(self, sha256: str) -> set[str]:
        """The file and all that lies inside it, if each of them has a row to keep. Otherwise nothing."""
        found, waiting = set(), [sha256]
        while waiting:
            if (file := waiting.pop()) not in self._members:
                return set()
            if file not in found:
                found.add(file)
                waiting += self._members[file]
        return found

    def rows(self, hashes: set[str]) -> Iterator[pa.Table]:
        for rows in self._tables() if hashes else ():
            yield rows.filter([sha256 in hashes for sha256 in rows["sha256"].to_pylist()])

    def _tables(self) -> Iterator[pa.Table]:
        assert self._path
        with open_table(self._path) as file:
            for group in range(file.num_row_groups):
                yield file.read_row_group(group).cast(DOCUMENTS)
