"""Which copies are the same message."""

from collections import defaultdict

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

_HOUR = 3_600_000
ZONE_STEP = _HOUR // 2
_MAX_SHIFT = 20 * _HOUR  # two exports may each be wrong by a zone; a daily report is 23 hours on at least
_MAX_SHIFT_IN_ONE_PLACE = 12 * _HOUR
NO_DATE = -(1 << 62)


def grouped_copies(copies: pa.Table) -> tuple[np.ndarray, np.ndarray, np.ndarray]:
    """Three numbers for each copy, which are all equal just for the copies of one message.

    They stand for its content, for the date of its message, and for which of a table's identical rows it is.
    `copies` holds all that share a fingerprint.
    """
    words = copies["fingerprint"].combine_chunks().dictionary_encode().indices.to_numpy().astype(np.int64)
    content = words << 32 | copies["files_print"].combine_chunks().dictionary_encode().indices.to_numpy()
    dates, places = dates_of(copies), _places(copies)
    dates = _unshifted(content, dates, places, np.flatnonzero(is_mail(copies) & (dates != NO_DATE)))
    return content, dates, _repeat_numbers(content, dates, places) * copies["event"].to_numpy()


def dates_of(copies: pa.Table) -> np.ndarray:
    return copies["date"].cast(pa.int64()).fill_null(NO_DATE).to_numpy()


def is_mail(copies: pa.Table) -> np.ndarray:
    """Whether each copy is neither a report nor a table's row."""
    return pc.and_not(copies["sender"].is_valid(), copies["event"]).to_numpy()


def _places(copies: pa.Table) -> np.ndarray:
    """A number for the folder, mbox or table that holds each copy."""
    holders = pc.replace_substring_regex(copies["path"], r"#[^/#]*$|[^/#]*$", "", max_replacements=1)
    return holders.combine_chunks().dictionary_encode().indices.to_numpy() + (
        copies["source"].to_numpy() << 32
    )


def _unshifted(content: np.ndarray, dates: np.ndarray, places: np.ndarray, rows: np.ndarray) -> np.ndarray:
    """`dates`, where a copy that an export moved to a later time zone has the date of the earliest."""
    phase = dates % ZONE_STEP
    rows = rows[np.lexsort((dates[rows], phase[rows], content[rows]))]
    gaps = np.diff(dates[rows])
    linked = (np.diff(content[rows]) == 0) & (np.diff(phase[rows]) == 0) & (gaps <= _MAX_SHIFT)
    starts = np.flatnonzero(np.r_[True, ~linked, True])
    result = dates.copy()
    for chain in np.unique(np.searchsorted(starts, np.flatnonzero(linked & (gaps > 0)), "right")):
        members = rows[starts[chain - 1] : starts[chain]]
        result[members] = _earliest_dates(dates[members].tolist(), places[members].tolist())
    return result


def _earliest_dates(dates: list[int], places: list[int]) -> list[int]:
    """For copies of one content in order of date, the date of the message that each is a copy of."""
    held: dict[int, set[int]] = defaultdict(set)
    holders: dict[int, set[int]] = defaultdict(set)
    for date, place in zip(dates, places, strict=True):
        held[place].add(date)
        holders[date].add(place)
    for times in held.values():
        close = np.diff(sorted(times)) <= _MAX_SHIFT_IN_ONE_PLACE
        if (
            close[1:] & close[:-1]
        ).any():  # three in a row in one folder are a schedule, such as hourly alerts
            return dates
    earliest, original = dates[0], {}
    for date, its_places in holders.items():
        apart = its_places.isdisjoint(holders[earliest])
        if not _HOUR <= date - earliest <= (_MAX_SHIFT if apart else _MAX_SHIFT_IN_ONE_PLACE):
            earliest = date
        original[date] = earliest
    return [original[date] for date in dates]


def _repeat_numbers(content: np.ndarray, dates: np.ndarray, places: np.ndarray) -> np.ndarray:
    """For each row, how many identical ones come before it in the same place."""
    order = np.lexsort((dates, content, places))
    fresh = np.r_[
        True, (np.diff(content[order]) != 0) | (np.diff(dates[order]) != 0) | (np.diff(places[order]) != 0)
    ]
    position = np.arange(len(order))
    repeats = np.empty_like(position)
    repeats[order] = position - np.maximum.accumulate(position * fresh)
    return repeats
