"""Which copies are the same message."""

from collections import defaultdict
from hashlib import sha256

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from tag_core.read.schema import FINGERPRINT_BYTES

ID_BYTES = 12
_HOUR = 3_600_000
_ZONE_STEP = _HOUR // 2
_MAX_SHIFT = 20 * _HOUR  # two exports may each be wrong by a zone; a daily report is 23 hours on at least
_MAX_SHIFT_IN_ONE_PLACE = 12 * _HOUR
_NO_DATE = -(1 << 62)


def message_ids(copies: pa.Table) -> np.ndarray:
    """The message of each copy, from its `fingerprint`, `date`, `event`, `sender`, `source` and `path`.

    `copies` holds all that share a fingerprint. The result does not depend on the order of the rows,
    except in which of a table's identical rows gets which id.
    """
    fingerprints = copies["fingerprint"].combine_chunks()
    content = fingerprints.dictionary_encode().indices.to_numpy()
    dates = copies["date"].cast(pa.int64()).fill_null(_NO_DATE).to_numpy()
    places = _places(copies)
    dates = _unshifted(content, dates, places, np.flatnonzero(is_mail(copies) & (dates != _NO_DATE)))
    repeats = _repeat_numbers(content, dates, places) * copies["event"].to_numpy()
    identity = np.empty(
        len(copies), [("content", f"V{FINGERPRINT_BYTES}"), ("date", "<i8"), ("repeat", "<i8")]
    )
    identity["content"] = np.frombuffer(fingerprints.buffers()[1], f"V{FINGERPRINT_BYTES}", len(copies))
    identity["date"], identity["repeat"] = dates, repeats
    data, width = memoryview(identity.tobytes()), identity.itemsize
    digests = (sha256(data[at : at + width]).digest()[:ID_BYTES] for at in range(0, len(data), width))
    return np.frombuffer(b"".join(digests), f"V{ID_BYTES}")


def is_mail(copies: pa.Table) -> np.ndarray:
    """Whether each copy is neither a report nor a table's row."""
    return pc.and_not(copies["sender"].is_valid(), copies["event"]).to_numpy()


def id_column(ids: np.ndarray) -> pa.Array:
    """Ids as they are stored, in hexadecimal."""
    return pa.array(np.frombuffer(ids.tobytes().hex().encode(), f"S{2 * ID_BYTES}"), pa.string())


def _places(copies: pa.Table) -> np.ndarray:
    """A number for the folder, mbox or table that holds each copy."""
    holders = pc.replace_substring_regex(copies["path"], r"#[^/#]*$|[^/#]*$", "", max_replacements=1)
    return holders.combine_chunks().dictionary_encode().indices.to_numpy() + (
        copies["source"].to_numpy() << 32
    )


def _unshifted(content: np.ndarray, dates: np.ndarray, places: np.ndarray, rows: np.ndarray) -> np.ndarray:
    """`dates`, where a copy that an export moved to a later time zone has the date of the earliest."""
    phase = dates % _ZONE_STEP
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
