"""When a mail was sent, and by which clock."""

import re
from datetime import UTC, datetime, timedelta, timezone
from email.utils import parsedate_tz

from tag_core.base.dates import BadDate, parse_local_date
from tag_core.read.formats.mime.headers import Fields, every_value

FIRST_YEAR = 1981  # earlier dates are clocks that were never set: 1601, 1970, 1980
LAST_YEAR = 2037

_STANDARD = re.compile(
    r"(?:\w{3}, ++)?\d\d? [A-Z][a-z]{2} [12]\d{3} \d\d:\d\d:\d\d [+-][01]\d[0-5]\d(?: \(|$)"
)
_ANCIENT_YEAR = re.compile(r"[a-z] 0\d\d\d ")  # which `email` would read as a year after 2000
_COMMENT = re.compile(r"\([^()]*\)")
_MINUTE = timedelta(minutes=1)
_QUICK_DELIVERY, _FURTHEST_ZONE = 5, 14 * 60  # minutes
_YEAR_SINCE_1900 = re.compile(r"(?<=[a-z] )1[0-3]\d(?= \d\d?:)")
_OTHER_DATES = ("resent-date", "delivery-date")


def mail_date(fields: Fields, headers: str) -> tuple[datetime | None, int | None]:
    """The moment of sending, and the sender's offset from UTC in minutes.

    The first server to pass the mail on tells the moment if Date is missing or impossible, and the zone if
    Date names none that is known.
    """
    written = fields.get("date") or fields.get("sent", "")
    date = _local_date(written)
    if date and date.tzinfo:
        offset = round((date.utcoffset() or timedelta()) / _MINUTE)
        return date.astimezone(UTC), None if "-0000" in written else offset  # -0000 withholds the zone
    stamps = [value.rpartition(";")[2] for value in every_value(headers, "received")]
    others = (header_date(text) for text in [*stamps[::-1], *(fields.get(name, "") for name in _OTHER_DATES)])
    as_utc, received = plausible(date), next(filter(None, others), None)
    if as_utc and received:
        ahead = (as_utc - received) / _MINUTE
        offset = 30 * round(ahead / 30)
        if abs(ahead - offset) <= _QUICK_DELIVERY and abs(offset) <= _FURTHEST_ZONE:
            return as_utc - offset * _MINUTE, offset
    return as_utc or received, None


def header_date(value: str) -> datetime | None:
    """The moment that a Date field names, in UTC if it names no zone. None if it is impossible."""
    return plausible(_local_date(value))


def plausible(date: datetime | None) -> datetime | None:
    """The date in UTC, or None if no mail can have been sent then."""
    if date is None or not FIRST_YEAR <= date.year <= LAST_YEAR:
        return None
    return date.astimezone(UTC) if date.tzinfo else date.replace(tzinfo=UTC)


def _local_date(value: str) -> datetime | None:
    """`email` reads the standard form quickly, but drops PM and unknown zones without a word."""
    if _STANDARD.match(value):
        date = _as_email_reads(value)
    elif _ANCIENT_YEAR.search(value := " ".join(value[:200].split())):
        return None
    else:
        value = _YEAR_SINCE_1900.sub(lambda year: str(1900 + int(year[0])), value.replace("+-", "-"))
        date = _as_tables_read(value) or _as_tables_read(_COMMENT.sub("", value)) or _as_email_reads(value)
    return date if date and FIRST_YEAR <= date.year <= LAST_YEAR else None


def _as_tables_read(value: str) -> datetime | None:
    try:
        return parse_local_date(value)
    except BadDate:
        return None


def _as_email_reads(value: str) -> datetime | None:
    try:
        if not (parts := parsedate_tz(value)):
            return None
        year, month, day, hour, minute, second = parts[:6]
        date = datetime(year, month, day, hour, minute, min(second, 59))
        if not parts[9] and "+0000" not in value:  # no zone, or an unknown one
            return date
        return date.replace(tzinfo=timezone(timedelta(0, parts[9] or 0)))
    except (ValueError, OverflowError, IndexError):
        return None
