"""Single messages out of messages.parquet, with only a few of its row groups in memory at a time."""

from collections.abc import Callable, Iterable, Iterator, Sequence
from concurrent.futures import ThreadPoolExecutor
from dataclasses import dataclass, fields
from datetime import datetime
from pathlib import Path
from typing import Any, TypeVar

import numpy as np
import pyarrow as pa

from tag_core.base.store import StoredTable, open_table

T = TypeVar("T")
MAX_THREADS = 8
SHORT_ID = 12


@dataclass(frozen=True)
class Message:
    message: str
    sender: str  # empty for a report
    date: datetime | None
    subject: str
    text: str
    quoted: str
    to: list[str]
    cc: list[str]
    bcc: list[str]
    bulk: bool
    sources: list[str]

    @property
    def short_id(self) -> str:
        return self.message[:SHORT_ID]

    @property
    def when(self) -> str:
        return f"{self.date:%Y-%m-%d %H:%M} UTC" if self.date else "undated"

    @property
    def recipients(self) -> list[tuple[str, list[str]]]:
        """Each heading that has addresses, and those addresses."""
        lines = [("To" if self.sender else "Names", self.to), ("Cc", self.cc), ("Bcc", self.bcc)]
        return [(heading, addresses) for heading, addresses in lines if addresses]


_COLUMNS = [field.name for field in fields(Message)]
_EMPTY: dict[str, Any] = dict.fromkeys(["sender", "subject", "text", "quoted"], "")
_EMPTY |= {"to": [], "cc": [], "bcc": [], "sources": [], "bulk": False}


class RowGroup:
    """One row group, whose columns are decoded once, and only when asked for."""

    def __init__(self, file: StoredTable, number: int, start: int) -> None:
        self._file, self._number = file, number
        self.start, self.size = start, file.metadata.row_group(number).num_rows
        self._decoded: dict[str, pa.ChunkedArray] = {}

    def read(self, columns: Sequence[str]) -> pa.Table:
        missing = [name for name in columns if name not in self._decoded]
        table = self._file.read_row_group(self._number, missing, use_threads=False)
        self._decoded |= {name: table[name] for name in missing}
        return pa.table({name: self._decoded[name] for name in columns})

    def messages(self, rows: np.ndarray) -> list[Message]:
        """Those at `rows`, counted from the start of this group."""
        return list(map(_message, self.read(_COLUMNS).take(rows).to_pylist())) if len(rows) else []


class MessageFile:
    def __init__(self, path: Path) -> None:
        self.path = path.absolute()
        with open_table(path) as file:
            self._metadata = file.metadata
        sizes = [self._metadata.row_group(group).num_rows for group in range(self._metadata.num_row_groups)]
        self._starts = np.cumsum([0, *sizes])

    def __len__(self) -> int:
        return self._metadata.num_rows

    def scan(self, work: Callable[[RowGroup], T], groups: Iterable[int] | None = None) -> Iterator[T]:
        """What `work` makes of each row group, in order. It runs on several threads."""

        def visit(group: int) -> T:
            with StoredTable(self.path, self._metadata) as file:
                return work(RowGroup(file, group, int(self._starts[group])))

        with ThreadPoolExecutor(min(pa.cpu_count(), MAX_THREADS)) as pool:
            yield from pool.map(visit, range(len(self._starts) - 1) if groups is None else groups)

    def fetch(self, rows: Sequence[int] | np.ndarray) -> dict[int, Message]:
        wanted = np.unique(np.asarray(rows, np.int64))

        def take(group: RowGroup) -> list[Message]:
            first, last = np.searchsorted(wanted, [group.start, group.start + group.size])
            return group.messages(wanted[first:last] - group.start)

        groups = np.unique(np.searchsorted(self._starts, wanted, "right") - 1).tolist()
        found = (message for part in self.scan(take, groups) for message in part)
        return dict(zip(wanted.tolist(), found, strict=True))


def _message(record: dict) -> Message:
    return Message(**record | {name: empty for name, empty in _EMPTY.items() if record[name] is None})
