"""Dates as tables and reports spell them. A time with no zone is UTC, and nothing is guessed."""

import re
import unicodedata
from collections import Counter
from collections.abc import Iterable, Sequence
from datetime import UTC, datetime, timedelta
from typing import Literal

from tag_core.base.zones import split_zone

DateOrder = Literal["day_first", "month_first"]
ORDERS: tuple[DateOrder, ...] = ("day_first", "month_first")

_MISSING = {"", "-", "n/a", "na", "nan", "nat", "none", "null", "unknown"}
_MONTH_NAMES = "january february march april may june july august september october november december"
_MONTHS = {name[:cut]: n for n, name in enumerate(_MONTH_NAMES.split(), 1) for cut in (3, 4, 9)}
_CLOCK = re.compile(
    r"(?:(?<![a-z])t)?(?<!\d)(?P<hour>\d\d?):(?P<minute>\d\d)(?::(?P<second>\d\d(?:[.,]\d+)?))?"
    r"\s*(?:(?P<half>[ap])\.? ?m\b\.?)?"
)
_FILLER = re.compile(r"\b(?:mon|tue|wed|thu|fri|sat|sun)[a-z]*|\b(?:at|of)\b|(?<=\d)(?:st|nd|rd|th)\b")
_PART = re.compile(r"\d+|[^\W\d_]+|[^\s,./-]")
_NUMBERS = re.compile(r"\s*(\d\d?)[./-] ?(\d\d?)[./-] ?(\d{4}|\d\d)(?!\d)")
_COMPACT = re.compile(r"((?:19|20)\d\d)(\d\d)(\d\d)(?:t?(\d\d)(\d\d)(\d\d)?(z|[+-]\d{4})?)?")
_EPOCH = datetime(1970, 1, 1, tzinfo=UTC)
_TICKS = {9: 1, 10: 1, 12: 10**3, 13: 10**3, 15: 10**6, 16: 10**6, 18: 10**9, 19: 10**9}  # by digits


class BadDate(ValueError):
    """Its text completes the sentence "the date '...' "."""


class AmbiguousDate(BadDate):
    def __init__(self) -> None:
        super().__init__("can be read in more than one order")


class BareNumber(BadDate):
    def __init__(self) -> None:
        super().__init__("is a bare number, perhaps a spreadsheet's: format the column as yyyy-mm-dd")


def evident_order(spellings: Iterable[str]) -> DateOrder | None:
    """The order that most of the telling dates, such as 31/01/2024, show their column to have."""
    votes: Counter[DateOrder] = Counter()
    for found in filter(None, map(_NUMBERS.match, spellings)):
        first, second = int(found[1]), int(found[2])
        if first <= 12 < second <= 31:
            votes["month_first"] += 1
        elif second <= 12 < first <= 31 and len(found[3]) == 4:  # 24-01-31 may begin with its year
            votes["day_first"] += 1
    return max(votes, key=votes.__getitem__, default=None)


def fault_of_column(faults: Sequence[ValueError], read: int) -> int | None:
    """Which of these faults shows the whole column to need mending, given how many dates were `read`.

    With None, they are slips in single rows.
    """
    unclear = [n for n, fault in enumerate(faults) if isinstance(fault, AmbiguousDate | BareNumber)]
    if len(unclear) > read:
        return unclear[0]
    return 0 if len(faults) > 1 and not read else None


def parse_date(spelling: str, order: DateOrder | None = None) -> datetime | None:
    """The moment in UTC, or None for an empty cell. `order` settles dates such as 01/02/2024.

    >>> str(parse_date("Mon, 30 Oct 2000 6:21 PM -0800"))
    '2000-10-31 02:21:00+00:00'
    """
    if (moment := parse_local_date(spelling, order)) is None:
        return None
    return moment.astimezone(UTC) if moment.tzinfo else moment.replace(tzinfo=UTC)


def parse_local_date(spelling: str, order: DateOrder | None = None) -> datetime | None:
    """As `parse_date`, but in the zone that the date names, and with no zone if it names none."""
    text = unicodedata.normalize("NFKC", spelling).strip().lower().replace("\u2212", "-")
    if text in _MISSING:
        return None
    try:
        moment = _parse(text, order)
        if not 1 < moment.year < 9999:  # which a change of zone could push off the calendar
            raise ValueError
    except BadDate:
        raise
    except (ValueError, OverflowError):
        as_set = f" {order.replace('_', ' ')}" if order and _NUMBERS.match(text) else ""
        raise BadDate(f"cannot be read{as_set}: write it as 2024-01-31 or 2024-01-31 14:30") from None
    return moment


def _parse(text: str, order: DateOrder | None) -> datetime:
    if len(text) > 120:
        raise ValueError
    if compact := _COMPACT.fullmatch(text):
        year, month, day, hour, minute, second = (int(part or 0) for part in compact.groups()[:6])
        return datetime(year, month, day, hour, minute, second, tzinfo=split_zone(compact[7] or "")[0])
    if number := re.fullmatch(r"(\d+)(?:[.,]\d+)?", text):
        if len(number[1]) not in _TICKS:
            raise BareNumber
        return _EPOCH + timedelta(seconds=float(text.replace(",", ".")) / _TICKS[len(number[1])])
    since_midnight, zone = timedelta(), None
    if clock := _CLOCK.search(text):
        since_midnight = _time(clock)
        zone, rest = split_zone(text[clock.end() :])
        text = f"{text[: clock.start()]} {rest}"
    return datetime(*_day(_PART.findall(_FILLER.sub(" ", text)), order), tzinfo=zone) + since_midnight


def _time(clock: re.Match[str]) -> timedelta:
    hour, minute = int(clock["hour"]), int(clock["minute"])
    second = float((clock["second"] or "0").replace(",", "."))
    if hour > (12 if clock["half"] == "a" else 23) or minute > 59 or second >= 61:
        raise ValueError
    if clock["half"]:
        hour = hour % 12 + 12 * (clock["half"] == "p")
    return timedelta(hours=hour, minutes=minute, seconds=second)


def _day(parts: list[str], order: DateOrder | None) -> tuple[int, int, int]:
    first, second, third = parts
    if len(first) == 4 and first.isdigit():
        year, month, day = first, second, third
    elif first in _MONTHS:
        month, day, year = parts
    elif second in _MONTHS:
        day, month, year = parts
    else:
        if len(third) == 4 and first.isdigit() and int(first) == int(second):
            order = "day_first"
        order = order or evident_order(["/".join(parts)])
        if order is None:
            raise AmbiguousDate if _NUMBERS.fullmatch("/".join(parts)) else ValueError
        day, month, year = parts if order == "day_first" else (second, first, third)
    if len(year) not in (2, 4):
        raise ValueError
    century = 0 if len(year) == 4 else 1900 if int(year) >= 69 else 2000
    return century + int(year), _MONTHS.get(month) or int(month), int(day)
