"""Dates, hours and counts in a query: one value, first..last with either end left open, or <, <=, > or >=."""

import re
from collections.abc import Callable
from contextlib import suppress
from datetime import UTC, datetime, timedelta

from tag_core.base.dates import BadDate, parse_date
from tag_core.search.syntax import Node, Not, Or, Range

_YEAR_OR_MONTH = re.compile(r"(\d{4})(?:[-/](\d\d?))?")
_EPOCH, _FAR = datetime(1970, 1, 1, tzinfo=UTC), 2**60


def range_of(field: str, typed: str) -> Node:
    """Raises a ValueError that says what is wrong."""
    if field == "date" and typed.lower() == "none":
        return Not(Range(field, -_FAR, _FAR))
    first, last = _ends(typed, {"date": covered, "hour": _hour}.get(field, _count))
    if first <= last:
        return Range(field, first, last)
    if field == "hour":  # through midnight
        return Or((Range(field, first, _FAR), Range(field, -_FAR, last)))
    raise ValueError(" is after ".join(typed.split("..", 1)))


def covered(typed: str) -> tuple[int, int]:
    """The first and the last millisecond of a year, month, day or moment, in UTC.

    >>> covered("1970-01-02")
    (86400000, 172799999)
    """
    with suppress(BadDate, ValueError, OverflowError):
        if whole := _YEAR_OR_MONTH.fullmatch(typed.strip()):
            year, first, last = int(whole[1]), int(whole[2] or 1), int(whole[2] or 12)
            after = datetime(year + last // 12, last % 12 + 1, 1, tzinfo=UTC)
            return _milliseconds(datetime(year, first, 1, tzinfo=UTC)), _milliseconds(after) - 1
        if moment := parse_date(typed):
            start = _milliseconds(moment)
            return start, start if ":" in typed else _milliseconds(moment + timedelta(days=1)) - 1
    raise ValueError(f"{typed[:40]!r} is not one certain day: write it as 2024-01-31, 2024-01 or 2024")


def _ends(typed: str, read: Callable[[str], tuple[int, int]]) -> tuple[int, int]:
    if signed := re.fullmatch("([<>]=?)(.+)", typed):
        first, last = read(signed[2])
        ranges = {"<": (-_FAR, first - 1), "<=": (-_FAR, last), ">": (last + 1, _FAR), ">=": (first, _FAR)}
        return ranges[signed[1]]
    start, dots, end = typed.partition("..")
    if not dots or not (start or end):
        return read(typed)
    return read(start)[0] if start else -_FAR, read(end)[1] if end else _FAR


def _count(typed: str) -> tuple[int, int]:
    if not re.fullmatch(r"\d{1,9}", typed):
        raise ValueError(f"{typed[:40]!r} is not a whole number, or a range such as 2..10")
    return int(typed), int(typed)


def _hour(typed: str) -> tuple[int, int]:
    if _count(typed)[0] > 23:
        raise ValueError("hours run from 0 to 23")
    return _count(typed)


def _milliseconds(moment: datetime) -> int:
    return (moment - _EPOCH) // timedelta(milliseconds=1)
