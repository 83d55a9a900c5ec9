"""The investigator's log of whom they confirmed or cleared, when and why."""

from dataclasses import replace
from datetime import UTC, datetime, time
from pathlib import Path

from tag_core.base.dates import ORDERS, BadDate, DateOrder, parse_date
from tag_core.base.errors import TagError
from tag_core.base.logs import append_rows
from tag_core.base.sheets import Row, write_sheet
from tag_core.rank.labels import Label, by_address, labelled_rows

COLUMNS = ("person", "label", "date", "reason")


def start_decisions(path: Path) -> None:
    """Write a file with no decisions in it, unless there is one."""
    if not path.exists():
        write_sheet(path, COLUMNS, [])


def append_decision(
    path: Path, person: str, subject: bool, reason: str = "", date: datetime | None = None
) -> None:
    if not person.strip():
        raise TagError("a decision needs a person")
    if path.exists():
        read_decisions(path)  # a damaged file is reported before anything is added to it
    moment = (date or datetime.now(UTC)).astimezone(UTC)
    stamp = f"{moment:%Y-%m-%dT%H:%M:%SZ}"  # spreadsheets leave this spelling alone
    row = dict(zip(COLUMNS, (person.strip(), int(subject), stamp, reason), strict=True))
    append_rows(path, [row], COLUMNS[:2])


def read_decisions(path: Path) -> list[Label]:
    """The latest decision on each address, oldest first.

    `resolve_labels` then lets the latest stand among the addresses of one person.
    """
    entries = labelled_rows(path)
    places = _in_time_order(path, [row for _, row in entries])
    decisions = [replace(entries[place][0], turn=turn) for turn, place in enumerate(places)]
    latest = {group[-1] for group in by_address(decisions).values()}
    return [decision for decision in decisions if decision in latest]


def _in_time_order(path: Path, rows: list[Row]) -> list[int]:
    """A spreadsheet may have saved dates as 01/02/2027, which matters only if it changes the order."""
    readings, faults = [], []
    for order in ORDERS:
        try:
            readings.append(_sorted([_date(path, row, order) for row in rows]))
        except TagError as fault:
            faults.append(fault)
    if not readings:
        raise faults[0]
    if readings[0] != readings[-1]:
        row = next(row for row in rows if len({_date(path, row, order) for order in ORDERS}) > 1)
        raise TagError(
            f"{path} line {row.line}: the date {row['date']!r} can be read in more than one order: "
            "write it as 31 Jan 2024"
        )
    return readings[0]


def _date(path: Path, row: Row, order: DateOrder) -> datetime | None:
    try:
        return parse_date(row["date"], order)
    except BadDate as fault:
        raise TagError(f"{path} line {row.line}: the date {row['date'][:40]!r} {fault}") from None


def _sorted(dates: list[datetime | None]) -> list[int]:
    """Row numbers by date. A row without one follows all rows above it, and line order breaks ties."""
    moments, newest = [], datetime.min.replace(tzinfo=UTC)
    for date in dates:
        moments.append(date or newest)
        newest = max(newest, moments[-1])
    untimed = {moment.date() for moment in moments if moment.time() == time.min}
    keys = [(m.date(), time.min if m.date() in untimed else m.time()) for m in moments]
    return sorted(range(len(dates)), key=keys.__getitem__)
