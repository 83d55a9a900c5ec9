"""A matter's log of marks, and what stands once all of its entries are applied."""

from collections.abc import Callable, Hashable, Iterable, Sequence
from dataclasses import dataclass, replace
from datetime import UTC, datetime, timedelta
from functools import lru_cache
from pathlib import Path
from typing import TypeVar

from tag_core.base.errors import TagError
from tag_core.base.logs import appending
from tag_core.base.sheets import Row, read_sheet

Key = TypeVar("Key", bound=Hashable)

GRADES = ("hot", "relevant", "irrelevant")
UNREAD, UNDO = "unread", "undo"
COLUMNS = ("message", "mark", "privileged", "note", "who", "when", "undoes")
MAX_NOTE = 20_000  # characters
_REQUIRED = ("message", "mark", "when")
_YES_OR_NO = {"": None, "1": True, "true": True, "yes": True, "0": False, "false": False, "no": False}


@dataclass(frozen=True)
class Entry:
    """One line of the log. What it leaves empty stays as it was."""

    message: str
    mark: str  # a grade, UNREAD, UNDO or nothing
    privileged: bool | None
    note: str
    who: str
    when: datetime
    undoes: datetime | None = None  # the `when` of the entry that an UNDO takes back

    def cells(self) -> dict[str, object]:
        privileged = None if self.privileged is None else int(self.privileged)
        times = [stamp(self.when), stamp(self.undoes) if self.undoes else ""]
        return dict(
            zip(COLUMNS, [self.message, self.mark, privileged, self.note, self.who, *times], strict=True)
        )


@dataclass(frozen=True)
class Mark:
    """What stands for one message. `who` and `when` are those of its latest entry."""

    grade: str | None
    privileged: bool | None  # None until someone has said either
    notes: tuple[str, ...]
    who: str
    when: datetime
    ever_relevant: bool = False

    @property
    def relevant(self) -> bool:
        return self.grade in ("hot", "relevant")

    @property
    def note(self) -> str:
        return "\n".join(self.notes)


def stamp(moment: datetime) -> str:
    return f"{moment:%Y-%m-%dT%H:%M:%S.%fZ}"  # spreadsheets leave this spelling alone


def read_entries(path: Path) -> list[Entry]:
    """Oldest first, in whichever order git has merged the lines."""
    if not path.exists():
        return []
    file = path.stat()
    return _parsed(path, (file.st_ino, file.st_mtime_ns, file.st_size))


@lru_cache(4)
def _parsed(path: Path, _version: object) -> list[Entry]:
    entries = dict.fromkeys(_entry(path, row) for row in read_sheet(path, _REQUIRED))
    return sorted(entries, key=lambda entry: entry.when)


def in_force(entries: Sequence[Entry]) -> list[Entry]:
    """The entries that nobody has taken back."""
    undone = {(entry.message, entry.undoes) for entry in entries if entry.mark == UNDO}
    return [entry for entry in entries if entry.mark != UNDO and (entry.message, entry.when) not in undone]


def standing(entries: Sequence[Entry], key: Callable[[str], Key]) -> dict[Key, Mark]:
    """The mark of each message under its `key`, in the order in which they were first marked."""
    marks: dict[Key, Mark] = {}
    for entry in in_force(entries):
        old = marks.get(name := key(entry.message)) or Mark(None, None, (), entry.who, entry.when)
        marks[name] = Mark(
            None if entry.mark == UNREAD else entry.mark or old.grade,
            old.privileged if entry.privileged is None else entry.privileged,
            (*old.notes, entry.note) if entry.note and entry.note not in old.notes else old.notes,
            entry.who,
            entry.when,
            old.ever_relevant or entry.mark in ("hot", "relevant"),
        )
    return marks


def append_marks(
    path: Path, messages: Iterable[str], mark: str, privileged: bool | None, note: str, who: str
) -> None:
    if mark not in (*GRADES, UNREAD, ""):
        raise TagError(f"{mark[:40]!r} is not a mark: use {', '.join(GRADES)} or {UNREAD}")
    if not (mark or note.strip() or privileged is not None):
        raise TagError("there is nothing to record: give a mark or a note")
    if len(note) > MAX_NOTE:
        raise TagError(f"a note may have {MAX_NOTE:,} characters, and this one has {len(note):,}")
    marked = dict.fromkeys(messages)
    with appending(path, _REQUIRED) as rows:
        when = _after(entry for entry in read_entries(path) if entry.message in marked)
        rows += [Entry(message, mark, privileged, note.strip(), who, when).cells() for message in marked]


def append_undo(path: Path, who: str) -> list[str]:
    """Take back the last thing that this person recorded, and return the messages that it concerned."""
    with appending(path, _REQUIRED) as rows:
        theirs = [entry for entry in in_force(read_entries(path)) if entry.who == who]
        if not theirs:
            raise TagError(f"{who} has no mark to take back in this matter")
        last = [entry for entry in theirs if entry.when == theirs[-1].when]
        undo = Entry("", UNDO, None, "", who, _after(last), last[0].when)
        rows += [replace(undo, message=entry.message).cells() for entry in last]
    return [entry.message for entry in last]


def _after(entries: Iterable[Entry]) -> datetime:
    """Now, or just after these entries if a colleague's clock runs ahead of this one."""
    return max([datetime.now(UTC), *(entry.when + timedelta(microseconds=1) for entry in entries)])


def _entry(path: Path, row: Row) -> Entry:
    def fault(column: str, expected: str) -> TagError:
        return TagError(f"{path} line {row.line}: {column} is {row[column][:40]!r}, and must be {expected}")

    def moment(column: str) -> datetime:
        try:
            found = datetime.fromisoformat(row[column])
            return found.astimezone(UTC) if found.tzinfo else found.replace(tzinfo=UTC)
        except (ValueError, OverflowError):
            raise fault(column, "a time such as 2024-01-31T09:30:00Z") from None

    if not row["message"]:
        raise fault("message", "the id of a message")
    if (mark := row["mark"].lower()) not in (*GRADES, UNREAD, UNDO, ""):
        raise fault("mark", f"{', '.join(GRADES)} or {UNREAD}")
    if (privileged := row["privileged"].lower()) not in _YES_OR_NO:
        raise fault("privileged", "1, 0 or empty")
    undoes = moment("undoes") if mark == UNDO else None
    return Entry(
        row["message"].lower(), mark, _YES_OR_NO[privileged], row["note"], row["who"], moment("when"), undoes
    )
