"""Looking up what was extracted from a file."""

import threading
from bisect import bisect_left
from dataclasses import dataclass
from pathlib import Path
from typing import Any

import pyarrow as pa
import pyarrow.compute as pc

from tag_core.base.store import open_table
from tag_core.extract.schema import DOCUMENTS_FILE


@dataclass(frozen=True)
class Document:
    """A row of DOCUMENTS."""

    sha256: str
    kind: str
    text: str
    problem: str | None
    detail: str
    members: list[dict[str, Any]]


class Documents:
    """The documents of one dataset, as they were when it was opened. Threads may share it."""

    def __init__(self, dataset: Path) -> None:
        self._file, self._lock = open_table(dataset / DOCUMENTS_FILE), threading.Lock()
        groups = map(self._file.metadata.row_group, range(self._file.num_row_groups))
        self._last_hashes = [group.column(0).statistics.max for group in groups]

    def get(self, sha256: str) -> Document | None:
        if (group := bisect_left(self._last_hashes, sha256)) == len(self._last_hashes):
            return None
        with self._lock:
            rows = self._file.read_row_group(group)
        row = pc.index(rows["sha256"], sha256).as_py()
        return Document(**rows.slice(row, 1).to_pylist()[0]) if row >= 0 else None

    def problems(self) -> pa.Table:
        """The `sha256`, `kind`, `problem` and `detail` of each file that was not read in full."""
        with self._lock:
            rows = self._file.read(["sha256", "kind", "problem", "detail"])
        return rows.filter(rows["problem"].is_valid())
