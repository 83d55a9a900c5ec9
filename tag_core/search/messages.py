"""A message, as it is shown."""

from collections.abc import Sequence
from dataclasses import dataclass, field, fields
from datetime import datetime
from pathlib import Path
from typing import Any

import numpy as np

from tag_core.base.store import StoredTable, open_table

SHORT_ID = 12


@dataclass(frozen=True)
class Attachment:
    name: str
    type: str
    size: int
    sha256: str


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
    source_hashes: list[str] = field(default_factory=list)
    former_ids: list[str] = field(default_factory=list)
    attachments: list[Attachment] = field(default_factory=list)
    thread: str = ""
    headers: str = ""
    utc_offset: int | None = None  # minutes
    draft: bool = False
    sent_by: str = ""  # whoever sent it on the sender's behalf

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


COLUMNS = [column.name for column in fields(Message)]
_TEXTS = ("sender", "subject", "text", "quoted", "thread", "headers", "sent_by")
_LISTS = ("to", "cc", "bcc", "sources", "source_hashes", "former_ids")


def message_of(record: dict[str, Any]) -> Message:
    """A row of the messages table, with empty values in place of nulls."""
    filled: dict[str, Any] = record | {name: record[name] or "" for name in _TEXTS}
    filled |= {name: record[name] or [] for name in _LISTS}
    filled |= {name: bool(record[name]) for name in ("bulk", "draft")}
    filled["attachments"] = [attachment_of(file) for file in record["attachments"] or ()]
    return Message(**filled)


def attachment_of(file: dict[str, Any]) -> Attachment:
    return Attachment(file["name"] or "", file["type"] or "", file["size"] or 0, file["sha256"] or "")


class MessageFile:
    """Messages out of messages.parquet, without an index. Each costs the reading of a row group."""

    def __init__(self, path: Path) -> None:
        self.path = path.absolute()
        with open_table(path) as file:
            self._metadata = file.metadata
        sizes = [self._metadata.row_group(group).num_rows for group in range(self._metadata.num_row_groups)]
        self._starts = np.cumsum([0, *sizes])

    def __len__(self) -> int:
        return self._metadata.num_rows

    def fetch(self, rows: Sequence[int] | np.ndarray) -> dict[int, Message]:
        wanted = np.unique(np.asarray(rows, np.int64))
        groups, found = np.searchsorted(self._starts, wanted, "right") - 1, []
        with StoredTable(self.path, self._metadata) as file:
            for group in np.unique(groups).tolist():
                table = file.read_row_group(group, COLUMNS)
                found += table.take(wanted[groups == group] - self._starts[group]).to_pylist()
        return dict(zip(wanted.tolist(), map(message_of, found), strict=True))
