"""The one interface behind which every format is read."""

import shutil
from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import dataclass
from datetime import datetime
from pathlib import Path, PurePosixPath
from typing import IO, NamedTuple, Protocol

import pyarrow as pa

from tag_core.base.errors import TagError
from tag_core.base.store import scratch_folder
from tag_core.parse.settings import ParseSettings

HEAD_BYTES = 1 << 16

EVENTS = pa.schema(
    [
        ("path", pa.string()),  # the file and the row, as in calls.csv#12
        ("sender", pa.string()),
        ("to", pa.list_(pa.string())),
        ("cc", pa.list_(pa.string())),
        ("bcc", pa.list_(pa.string())),
        ("date", pa.timestamp("ms", "UTC")),
        ("subject", pa.string()),
        ("text", pa.string()),
        ("from_header", pa.string()),
        ("to_header", pa.string()),
        ("cc_header", pa.string()),
    ]
)


@dataclass(frozen=True)
class SourceFile:
    """One file of a source, already taken out of any archive and decompressed."""

    path: str  # relative to the source, as it is stored: mailbox/folder/file
    name: str  # the last part of the path, in lower case and without .gz, .bz2 or .xz
    head: bytes  # the first HEAD_BYTES
    stream: IO[bytes]  # the whole content, from its start; it may be unable to seek
    is_source: bool = False  # the user named this very file
    location: Path | None = None  # where the content lies on disk as it is, if anywhere

    @property
    def suffix(self) -> str:
        return PurePosixPath(self.name).suffix

    @contextmanager
    def on_disk(self) -> Iterator[Path]:
        """A path to the content, for a library that must seek. Use this or `stream`, not both."""
        if self.location:
            yield self.location
            return
        with scratch_folder() as folder:
            copy = folder / "content"
            with copy.open("wb") as target:
                shutil.copyfileobj(self.stream, target)
            yield copy


class RawMail(NamedTuple):
    """One copy of a mail, as RFC 822 bytes. As a tuple it is quick to send to a worker."""

    path: str
    data: bytes


@dataclass(frozen=True, slots=True)
class Attachment:
    name: str
    type: str  # as the mail declares it, such as application/pdf
    content: bytes


@dataclass(slots=True)
class Copy:
    """One copy of a message or report, with its addresses in lower case."""

    path: str
    sender: str | None  # None for a report, whose people are in `to`; empty if a draft names none
    to: tuple[str, ...] = ()
    cc: tuple[str, ...] = ()
    bcc: tuple[str, ...] = ()
    date: datetime | None = None  # with a time zone
    subject: str = ""
    text: str = ""  # the whole body; the parse stage finds the sender's own words in it
    quoted: str = ""  # what is already known not to be the sender's own words
    from_header: str = ""
    to_header: str = ""
    cc_header: str = ""
    bulk: bool = False
    sent_by: str = ""  # a delegate
    utc_offset: int | None = None  # in minutes
    headers: str = ""
    draft: bool = False
    attachments: tuple[Attachment, ...] = ()
    own_id: str = ""  # the Message-ID
    references: tuple[str, ...] = ()  # Message-IDs and other tokens that it shares with its conversation
    sha256: str = ""  # of the original, if that has bytes of its own


@dataclass(frozen=True, slots=True)
class Events:
    """Rows of a table, with columns of EVENTS. Only `path`, `sender` and `to` must be there.

    Identical rows of one file are separate events, such as repeated calls.
    """

    rows: pa.Table


@dataclass(frozen=True, slots=True)
class Skipped:
    """Something that gave no message. Skips are counted by `reason`, so what varies goes in `detail`."""

    path: str
    reason: str
    detail: str = ""

    @property
    def explanation(self) -> str:
        return f"{self.reason}: {self.detail}" if self.detail else self.reason


@dataclass(frozen=True, slots=True)
class Remark:
    """Something that the user should know about a file that was read. It is not counted."""

    path: str
    text: str


Item = RawMail | Copy | Events | Skipped | Remark


class MissingExtra(TagError):
    """A format needs a package that is not installed. This ends the run wherever the file lies."""


class Reader(Protocol):
    """A format. Each is a module with these two functions, listed in `formats.READERS`."""

    def recognises(self, file: SourceFile) -> bool:
        """Whether the file is of this format, going by its name and head alone."""

    def read(self, file: SourceFile, settings: ParseSettings) -> Iterator[Item]:
        """Yield what the file holds, with paths such as `file.path#3`.

        Raise TagError for a malformed file. That ends the run if the file is the source itself; inside a
        folder or archive, the rest of the file is skipped and listed.
        """
