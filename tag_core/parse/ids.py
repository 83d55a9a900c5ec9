"""The ids of messages. Marks hang on them, so an id keeps leading to its message when more mail arrives.

Each copy earns up to three ids by itself, whatever other mail there is:

- by its content, and its minute and second within the half hour, which no time zone moves. Mail that was sent
  on the quarter hour may be a report that repeats, so its day counts too;
- by its content and exact date, which tells apart any other mail that repeats;
- the same without its attachments, which is the id that stored format 1 gave.

A message holds the ids of all its copies, and goes by the first kind. Where its copies earn several of those,
the latest copy in the first source names it, so that neither a new source nor an earlier copy renames it.
"""

from hashlib import sha256

import numpy as np
import pyarrow as pa

from tag_core.parse.duplicates import NO_DATE, ZONE_STEP, dates_of, grouped_copies, is_mail
from tag_core.read.schema import FINGERPRINT_BYTES

ID_BYTES = 12
ID = np.dtype(f"V{ID_BYTES}")
_MINUTE = 60_000
_QUARTER_HOUR, _DAY = 15 * _MINUTE, 24 * 60 * _MINUTE
_BY_CLOCK = -1  # in the place of the number of a repeated row


def message_ids(copies: pa.Table) -> tuple[np.ndarray, np.ndarray]:
    """For each copy the id of its message, and the three ids that it holds, with zeros where it has none.

    `copies` holds all that share a fingerprint. The result does not depend on the order of the rows, except
    in which of a table's identical rows gets which id.
    """
    content, message_dates, repeats = grouped_copies(copies)
    dates, sources, files = dates_of(copies), copies["source"].to_numpy(), copies["files_print"].to_numpy()
    prints = np.frombuffer(
        copies["fingerprint"].combine_chunks().buffers()[1], f"V{FINGERPRINT_BYTES}", len(dates)
    )
    clock = dates % ZONE_STEP + np.where(dates % _QUARTER_HOUR < _MINUTE, dates // _DAY * _DAY, 0)
    message = _leaders([content, message_dates, repeats], [sources, -dates])
    held = np.zeros((len(dates), 3), ID)

    # An id that two messages earn goes to the one that had it first, as far as that can be told.
    clock_holder = _leaders([content, clock], [sources, dates])
    by_clock = is_mail(copies) & (dates != NO_DATE) & (message[clock_holder] == message)
    words_holder = _leaders([content >> 32, dates, repeats], [files != 0, sources, files])
    without_files = (files != 0) & (message[words_holder] == message)
    held[by_clock, 0] = _hashed(by_clock, prints, clock, np.full(len(dates), _BY_CLOCK), files)
    held[:, 1] = _hashed(np.ones(len(dates), bool), prints, dates, repeats, files)
    held[without_files, 2] = _hashed(without_files, prints, dates, repeats, np.zeros_like(files))
    return np.where(by_clock, held[:, 0], held[:, 1])[message], held


def id_column(ids: np.ndarray) -> pa.Array:
    """Ids as they are stored, in hexadecimal."""
    return pa.array(np.frombuffer(ids.tobytes().hex().encode(), f"S{2 * ID_BYTES}"), pa.string())


def _leaders(keys: list[np.ndarray], ranks: list[np.ndarray]) -> np.ndarray:
    """For each row, the one that ranks first among the rows that have the same keys."""
    order = np.lexsort([*keys, *ranks][::-1])
    fresh = np.r_[True, np.any([np.diff(key[order]) != 0 for key in keys], axis=0)]
    leaders = np.empty_like(order)
    leaders[order] = order[fresh][np.cumsum(fresh) - 1]
    return leaders


def _hashed(rows: np.ndarray, prints: np.ndarray, *numbers: np.ndarray) -> np.ndarray:
    """The hash of a fingerprint and three numbers, for the chosen rows. A last number of 0 is left out."""
    records = np.rec.fromarrays([prints[rows], *(column[rows].astype("<i8") for column in numbers)])
    data, width = memoryview(records.tobytes()), records.itemsize
    starts = np.arange(len(records)) * width
    ends = starts + width - 8 * (numbers[-1][rows] == 0)
    pieces = zip(starts.tolist(), ends.tolist(), strict=True)
    return np.frombuffer(b"".join(sha256(data[start:end]).digest()[:ID_BYTES] for start, end in pieces), ID)
