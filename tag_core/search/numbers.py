"""The numbers by which messages are ordered, counted and grouped, worked out for all of them at once."""

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from tag_core.base.store import StoredTable
from tag_core.search.engine import UNDATED


def message_numbers(messages: StoredTable, mailboxes: pa.Table) -> pa.Table:
    """One row for each message. What undated mail lacks is null."""
    columns = _by_date(*messages.read(["date", "utc_offset"]).columns)
    columns["thread"] = _threads(*messages.read(["thread", "message"]).columns)
    return pa.table(columns | {"mailbox": _mailboxes(mailboxes, messages.metadata.num_rows)})


def _by_date(dates: pa.ChunkedArray, offsets: pa.ChunkedArray) -> dict[str, np.ndarray | pa.Array]:
    """Undated mail comes last in both orders."""
    moments = dates.to_numpy().astype("datetime64[ms]")
    dated, rows = ~np.isnat(moments), np.arange(len(moments))
    oldest = np.empty_like(rows)
    oldest[np.argsort(moments, kind="stable")] = rows
    minutes = moments.astype(np.int64) // 60_000 + offsets.fill_null(0).to_numpy()
    return {
        "row": rows,
        "oldest": oldest,
        "newest": np.where(dated, dated.sum() - 1 - oldest, oldest),
        "month": np.where(dated, moments.astype("datetime64[M]").astype(np.int64) + 1970 * 12, UNDATED),
        "date": pa.array(moments.astype(np.int64), mask=~dated),
        "hour": pa.array((minutes // 60 % 24).astype(np.int8), mask=~dated),
    }


def _threads(threads: pa.ChunkedArray, ids: pa.ChunkedArray) -> pa.Array:
    names = pc.if_else(pc.not_equal(threads, "").fill_null(False), threads, ids)
    return names.dictionary_encode().combine_chunks().indices


def _mailboxes(mailboxes: pa.Table, count: int) -> pa.Array:
    """For each message, the names of the mailboxes that hold it."""
    rows = pc.list_flatten(mailboxes["rows"]).to_numpy()
    boxes = pc.list_parent_indices(mailboxes["rows"]).to_numpy()[np.argsort(rows, kind="stable")]
    names = pa.DictionaryArray.from_arrays(boxes.astype(np.int32), mailboxes["mailbox"].combine_chunks())
    return pa.LargeListArray.from_arrays(np.append(0, np.cumsum(np.bincount(rows, minlength=count))), names)
