from datetime import UTC, datetime, timedelta, timezone

import pytest
from hypothesis import given
from hypothesis import strategies as st

from tag_core.base.dates import AmbiguousDate, BadDate, evident_order, parse_date, parse_local_date

MOMENTS = st.datetimes(datetime(1975, 1, 1), datetime(2030, 1, 1)).map(lambda d: d.replace(microsecond=0))
ZONES = st.integers(-24, 28).map(lambda halves: timezone(timedelta(minutes=30 * halves)))


@pytest.mark.parametrize(
    ("form", "order"),
    [
        ("%Y-%m-%dT%H:%M:%S%z", None),
        ("%Y/%m/%d %H:%M:%S %z", None),
        ("%a, %d %b %Y %H:%M:%S %z (ABC)", None),
        ("%a %b %d %H:%M:%S %z %Y", None),
        ("%A, %B %d, %Y at %I:%M:%S %p GMT%z", None),
        ("%d-%b-%y %H:%M:%S%z", None),
        ("%d.%m.%Y %H:%M:%S%z", "day_first"),
        ("%m/%d/%y %I:%M:%S %p %z", "month_first"),
    ],
)
@given(MOMENTS, ZONES)
def test_spellings_read_back(form, order, moment, zone):
    moment = moment.replace(tzinfo=zone)
    assert parse_date(moment.strftime(form), order) == moment


@pytest.mark.parametrize(
    "text",
    [
        "1706709600",
        "1706709600000",
        "20240131140000",
        "31st Jan 2024 9:00 EST",
        "31/01/2024 14:00",
        "1/31/24 2:00pm",
        "20240131T150000+0100",
        "14:00 31-Jan-2024",
        "2024-01-31 15:00 CET",
        "31.01.2024 15:00 MEZ",
        "2024-01-31 19:30 UTC+05:30",
        "2024-01-31 19:30 +0530 IST",
        "2024-01-31 9:00 a.m. ET",
        "2024-01-31 9:00 Eastern Standard Time",
        "2024-01-31 6:00 AM (PST)",
        "2024-01-31 9:00 (UTC-05:00) Eastern Time (US & Canada)",
        "2024-01-31 15:00 Europe/Berlin",
        "2024-01-31T15:00+01:00[Europe/Berlin]",
        "Wed Jan 31 2024 15:00:00 GMT+0100 (Central European Standard Time)",
        "Thu Feb 1 01:00:00 AEDT 2024",
        "Wed Jan 31 15:00:00 2024 +0100",
    ],
)
def test_other_spellings(text):
    assert parse_date(text) == datetime(2024, 1, 31, 14, tzinfo=UTC)


@pytest.mark.parametrize("text", ["01/02/2024", "1.2.2024 10:00", "24-01-31"])
def test_an_ambiguous_date_is_refused(text):
    with pytest.raises(AmbiguousDate):
        parse_date(text)


@pytest.mark.parametrize(
    "text",
    ["45322", "2024-02-30", "Jan 2024", "10:30", "2024-01-31 25:00", "2024-01-31 10:00 IST", "20241331"],
)
def test_what_is_no_whole_date_is_refused(text):
    with pytest.raises(BadDate):
        parse_date(text)


def test_a_date_keeps_its_own_zone():
    assert parse_local_date("2024-07-01 10:00 America/New_York").utcoffset() == timedelta(hours=-4)
    assert parse_local_date("2024-07-01 10:00").utcoffset() is None


def test_a_column_shows_its_order():
    assert evident_order(["01/02/2024", "13/02/2024"]) == "day_first"
    assert evident_order(["01/02/2024", "02/13/2024"]) == "month_first"
    assert evident_order(["01/02/2024", "2024-02-13", "99/99/2024"]) is None
    assert evident_order(["13/02/2024", "02/13/2024", "02/14/2024"]) == "month_first"


@given(st.text("0123456789/-.: +TZapmJan", max_size=30))
def test_any_text_is_a_date_or_a_named_fault(text):
    try:
        moment = parse_date(text)
    except BadDate:
        return
    assert moment is None or moment.tzinfo is UTC
