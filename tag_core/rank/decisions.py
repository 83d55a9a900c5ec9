"""The investigator's log of whom they confirmed or cleared, when and why."""

from collections.abc import Sequence
from datetime import UTC, datetime, timedelta
from functools import lru_cache
from pathlib import Path

from tag_core.base.dates import ORDERS, BadDate, DateOrder, parse_local_date
from tag_core.base.errors import TagError
from tag_core.base.sheets import Row, write_sheet
from tag_core.rank.labels import Label, label_in, label_rows
from tag_core.rank.timing import LONG_AGO, When, stamp

COLUMNS = ("person", "label", "date", "reason", "by")
WITHDRAWN = "withdrawn"

_parsed = lru_cache(2**16)(parse_local_date)  # a server reads the log again after each decision


def start_decisions(path: Path) -> None:
    """Write a file with no decisions in it, unless there is one."""
    if not path.exists():
        write_sheet(path, COLUMNS, [])


def read_decisions(path: Path) -> list[Label]:
    """Every decision, in the order of the file. `labels.standing` lets a person's latest one stand."""
    rows = label_rows(path)
    subjects = [None if row["label"].casefold() == WITHDRAWN else label_in(path, row) for row in rows]
    return [
        Label(row["person"], subject, row.line, str(path), when, row["date"], row["by"], row["reason"])
        for row, subject, when in zip(rows, subjects, zip(*_readings(path, rows), strict=True), strict=True)
    ]


def decision_row(
    person: str, subject: bool | None, reason: str, by: str, now: datetime, earlier: Sequence[Label]
) -> dict[str, object]:
    """A row that stands against these earlier decisions on the person, however they are dated or sorted."""
    label = WITHDRAWN if subject is None else int(subject)
    row: dict[str, object] = dict(zip(COLUMNS, (person, label, stamp(now), reason, by), strict=True))
    times = [when for decision in earlier for when in decision.when]
    if any(not when.exact or when.reach >= now.replace(microsecond=0) for when in times):
        row["replaces_up_to"] = stamp(max(when.reach for when in times) + timedelta(seconds=1))
    return row


def _readings(path: Path, rows: list[Row]) -> list[list[When]]:
    """The rows' times with the day read first and with the month read first, where the dates allow it."""
    readings, faults = [], []
    for order in ORDERS:
        try:
            readings.append(_times(path, rows, order))
        except TagError as fault:
            faults.append(fault)
    if not readings:
        raise faults[0]
    return readings


def _times(path: Path, rows: list[Row], order: DateOrder) -> list[When]:
    times, newest = [], LONG_AGO
    for row in rows:
        date, replaces = (_date(path, row, column, order) for column in ("date", "replaces_up_to"))
        exact = bool(date and date.tzinfo)
        times.append(When(_in_utc(date or newest), exact, bool(date), _in_utc(replaces or LONG_AGO)))
        newest = max(newest, times[-1].moment)
    return times


def _in_utc(date: datetime) -> datetime:
    return date.astimezone(UTC) if date.tzinfo else date.replace(tzinfo=UTC)


def _date(path: Path, row: Row, column: str, order: DateOrder) -> datetime | None:
    try:
        return _parsed(row[column], order)
    except BadDate as fault:
        raise TagError(f"{path} line {row.line}: the date {row[column][:40]!r} {fault}") from None
