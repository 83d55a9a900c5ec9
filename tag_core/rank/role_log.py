"""roles.csv: the record of who guides, who calibrates and who was drawn. Only commands add to it."""

from dataclasses import dataclass
from datetime import datetime
from pathlib import Path

from tag_core.base.dates import ORDERS, BadDate, parse_date
from tag_core.base.errors import TagError
from tag_core.base.sheets import Row, read_sheet
from tag_core.base.spelling import plain_id, tidy
from tag_core.rank.labels import label_in
from tag_core.rank.timing import stamp

COLUMNS = ("dataset", "person", "label", "role", "date", "draw_size", "reason")
REQUIRED = ("dataset", "person", "role")
GUIDE, CALIBRATION, DRAWN = "guide", "calibration", "drawn"


@dataclass(frozen=True)
class Entry:
    person: str
    role: str
    date: datetime
    subject: bool | None = None  # the label of someone who calibrates, or who guided before any decision
    draw_size: int = 0  # of the draw that someone is in
    reason: str = ""

    def row(self, dataset: str) -> dict[str, object]:
        label = None if self.subject is None else int(self.subject)
        cells = (dataset, self.person, label, self.role, stamp(self.date), self.draw_size or None)
        return dict(zip(COLUMNS, (*cells, self.reason), strict=True))


def read_role_log(path: Path, dataset: str) -> list[Entry]:
    rows = read_sheet(path, REQUIRED, is_data=lambda row: bool(row["role"])) if path.exists() else []
    return [_entry(path, row) for row in rows if _word(row["dataset"]) == _word(dataset)]


def _word(cell: str) -> str:
    return tidy(cell).casefold().rstrip(".")


def _entry(path: Path, row: Row) -> Entry:
    role, size = _word(row["role"]), plain_id(row["draw_size"])
    if not row["person"] or role not in (GUIDE, CALIBRATION, DRAWN):
        raise _altered(path, row, f"a person and the role {GUIDE}, {CALIBRATION} or {DRAWN}")
    if role == DRAWN and not (size.isdecimal() and int(size[:9])):
        raise _altered(path, row, "the size of its draw")
    subject = label_in(path, row) if role == CALIBRATION or row["label"] else None
    draw_size = int(size[:9]) if role == DRAWN else 0
    return Entry(row["person"], role, _date(path, row), subject, draw_size, row["reason"])


def _date(path: Path, row: Row) -> datetime:
    """Of two readings the later, by which more decisions count as older than the record."""
    dates = []
    for order in ORDERS:
        try:
            dates.append(parse_date(row["date"], order))
        except BadDate:
            continue
    if not (read := [date for date in dates if date]):
        raise _altered(path, row, "a date")
    return max(read)


def _altered(path: Path, row: Row, needed: str) -> TagError:
    return TagError(f"{path} line {row.line} needs {needed}: restore the file as TAG wrote it, from git")
