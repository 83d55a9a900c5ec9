"""A message, as it is shown."""

from dataclasses import dataclass, field, fields
from datetime import datetime
from typing import Any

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
