"""Dates as tables and reports spell them. A time with no zone is UTC, and nothing is guessed."""

import re
import unicodedata
from collections.abc import Iterable
from datetime import UTC, datetime, timedelta
from typing import Literal

DateOrder = Literal["day_first", "month_first"]
ORDERS: tuple[DateOrder, ...] = ("day_first", "month_first")

_MISSING = {"", "-", "n/a", "na", "nan", "nat", "none", "null", "unknown"}
_ZONES = {"z": 0, "ut": 0, "utc": 0, "gmt": 0}  # and the others of RFC 822:
_ZONES |= {"est": -5, "edt": -4, "cst": -6, "cdt": -5, "mst": -7, "mdt": -6, "pst": -8, "pdt": -7}
_MONTH_NAMES = "january february march april may june july august september october november december"
_MONTHS = {name[:cut]: n for n, name in enumerate(_MONTH_NAMES.split(), 1) for cut in (3, 4, 9)}
_CLOCK = re.compile(
    r"t?(?<!\d)(?P<hour>\d\d?):(?P<minute>\d\d)(?::(?P<second>\d\d(?:[.,]\d+)?))?\s*(?:(?P<half>[ap])\.?m\.?)?"
    rf"\s*(?:(?P<zone>{'|'.join(_ZONES)})\b)?\s*(?:(?P<sign>[+-])(?P<hours>\d\d?)(?::?(?P<minutes>\d\d))?(?!\d))?"
)
_FILLER = re.compile(r"\b(?:mon|tue|wed|thu|fri|sat|sun)[a-z]*|\b(?:at|of)\b|(?<=\d)(?:st|nd|rd|th)\b")
_COMMENT = re.compile(r"(?<=[+-]\d{4}) ?\([^()]*\)$")
_PART = re.compile(r"\d+|[^\W\d_]+|[^\s,./-]")
_NUMBERS = re.compile(r"\s*(\d\d?)[./-] ?(\d\d?)[./-] ?(\d{4}|\d\d)(?!\d)")
_COMPACT = re.compile(r"((?:19|20)\d\d)(\d\d)(\d\d)(?:t?(\d\d)(\d\d)(\d\d)?z?)?")
_EPOCH = datetime(1970, 1, 1, tzinfo=UTC)
_TICKS = {9: 1, 10: 1, 12: 10**3, 13: 10**3, 15: 10**6, 16: 10**6, 18: 10**9, 19: 10**9}  # by digits


class BadDate(ValueError):
    """Its text completes the sentence "the date '...' "."""


class AmbiguousDate(BadDate):
    def __init__(self) -> None:
        super().__init__("can be read in more than one order")


def evident_order(spellings: Iterable[str]) -> DateOrder | None:
    """The order that the first telling date, such as 31/01/2024, shows its column to have."""
    for found in filter(None, map(_NUMBERS.match, spellings)):
        if int(found[2]) > 12:
            return "month_first"
        if int(found[1]) > 12 and len(found[3]) == 4:  # 24-01-31 may begin with its year
            return "day_first"
    return None


def parse_date(spelling: str, order: DateOrder | None = None) -> datetime | None:
    """The moment in UTC, or None for an empty cell. `order` settles dates such as 01/02/2024.

    >>> str(parse_date("Mon, 30 Oct 2000 6:21 PM -0800"))
    '2000-10-31 02:21:00+00:00'
    """
    text = unicodedata.normalize("NFKC", spelling).strip().lower()
    if text in _MISSING:
        return None
    try:
        return _parse(text, order)
    except BadDate:
        raise
    except (ValueError, OverflowError):
        as_set = f" {order.replace('_', ' ')}" if order and _NUMBERS.match(text) else ""
        raise BadDate(f"cannot be read{as_set}: write it as 2024-01-31 or 2024-01-31 14:30") from None


def _parse(text: str, order: DateOrder | None) -> datetime:
    if len(text) > 80:
        raise ValueError
    if compact := _COMPACT.fullmatch(text):
        year, month, day, hour, minute, second = (int(part or 0) for part in compact.groups())
        return datetime(year, month, day, hour, minute, second, tzinfo=UTC)
    if number := re.fullmatch(r"(\d+)(?:[.,]\d+)?", text):
        if len(number[1]) not in _TICKS:
            raise BadDate("is a bare number, perhaps a spreadsheet's: format the column as yyyy-mm-dd")
        return _EPOCH + timedelta(seconds=float(text.replace(",", ".")) / _TICKS[len(number[1])])
    text = _COMMENT.sub("", text)
    since_midnight = timedelta()
    if clock := _CLOCK.search(text):
        since_midnight = _time(clock)
        text = f"{text[: clock.start()]} {text[clock.end() :]}"
    return datetime(*_day(_PART.findall(_FILLER.sub(" ", text)), order), tzinfo=UTC) + since_midnight


def _time(clock: re.Match[str]) -> timedelta:
    hour, minute = int(clock["hour"]), int(clock["minute"])
    second = float((clock["second"] or "0").replace(",", "."))
    if hour > (12 if clock["half"] else 23) or minute > 59 or second >= 61 or int(clock["hours"] or 0) > 14:
        raise ValueError
    if clock["half"]:
        hour = hour % 12 + 12 * (clock["half"] == "p")
    offset = timedelta(hours=_ZONES.get(clock["zone"], 0))
    if clock["sign"]:
        offset = timedelta(hours=int(clock["hours"]), minutes=int(clock["minutes"] or 0))
        offset *= -1 if clock["sign"] == "-" else 1
    return timedelta(hours=hour, minutes=minute, seconds=second) - offset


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
