"""Merging the sources of a dataset into its messages, edges and intake record."""

from collections.abc import Iterator, Mapping
from pathlib import Path
from typing import Any

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from tag_core.base.disk_sort import in_groups_of, key_starts, sorted_on_disk
from tag_core.base.store import open_table, table_writer
from tag_core.parse.duplicates import ID_BYTES, id_column, is_mail, message_ids
from tag_core.parse.edges import edges_of
from tag_core.parse.intake import record_intake
from tag_core.parse.own_words.boilerplate import recurring_endings, without_endings
from tag_core.parse.schema import EDGES, MESSAGES
from tag_core.read.schema import CONTENT, COPIES_FILE

ROW_GROUP = 4096
_COPY_ORDER = ["message", "date", "source", "path", "row"]  # a message has the content of its first copy


def merge_sources(sources: Mapping[str, Path], folder: Path) -> dict[str, Any]:
    """Write the dataset's files to `folder` from each source's own folder, and return the intake record.

    Memory holds 13 bytes for each copy, and the rest is sorted on disk. Messages are stored in the order
    of their ids.
    """
    sources = dict(sorted(sources.items()))
    folder.mkdir(parents=True, exist_ok=True)
    ids, is_first, kept = _identify(sources, folder)
    endings = recurring_endings(_mail(sources, is_first), folder)
    pieces = sorted_on_disk(_content(sources, ids, is_first), _COPY_ORDER, folder)
    with (
        table_writer(folder / "messages.parquet", MESSAGES) as messages,
        table_writer(folder / "edges.parquet", EDGES) as edges,
    ):
        for rows in in_groups_of(ROW_GROUP, map(_messages, pieces)):
            rows = without_endings(rows, endings)
            edges.write_table(edges_of(rows))
            messages.write_table(_with_null_for_no_sender(rows).combine_chunks())
    return record_intake(sources, kept.tolist(), folder)


def _copies(sources: Mapping[str, Path], columns: list[str]) -> Iterator[pa.Table]:
    """These columns of every copy, with its `path`, the number of its `source` and its own number, `row`."""
    seen = 0
    for number, (name, folder) in enumerate(sources.items()):
        with open_table(folder / COPIES_FILE) as file:
            for group in range(file.num_row_groups):
                copies = file.read_row_group(group, ["path", *columns], use_threads=False)
                if len(sources) > 1:  # inbox/1 could be in any of them
                    copies = copies.set_column(0, "path", pc.binary_join_element_wise(name, copies[0], "/"))
                copies = copies.append_column("source", pa.repeat(number, len(copies)))
                yield copies.append_column("row", pa.array(np.arange(seen, seen + len(copies))))
                seen += len(copies)


def _identify(sources: Mapping[str, Path], scratch: Path) -> tuple[np.ndarray, np.ndarray, np.ndarray]:
    """For each copy its message, and whether it is the first; for each source, how many firsts it has."""
    total = 0
    for folder in sources.values():
        with open_table(folder / COPIES_FILE) as file:
            total += file.metadata.num_rows
    ids, is_first, kept = np.empty(total, f"V{ID_BYTES}"), np.zeros(total, bool), np.zeros(len(sources), int)
    index = _copies(sources, ["fingerprint", "event", "date", "sender"])
    for copies in sorted_on_disk(index, ["fingerprint", "row"], scratch):
        ids[copies["row"].to_numpy()] = found = message_ids(copies)
        copies = copies.append_column("message", id_column(found))
        copies = copies.select(_COPY_ORDER).sort_by([(name, "ascending") for name in _COPY_ORDER])
        firsts = copies.take(key_starts(copies["message"])[:-1])
        is_first[firsts["row"].to_numpy()] = True
        kept += np.bincount(firsts["source"].to_numpy(), minlength=len(sources))
    return ids, is_first, kept


def _mail(sources: Mapping[str, Path], is_first: np.ndarray) -> Iterator[pa.Table]:
    """The subject and text of each distinct mail, but not of reports or a table's rows."""
    for copies in _copies(sources, ["subject", "text", "sender", "event"]):
        yield copies.select(["subject", "text"]).filter(is_mail(copies) & is_first[copies["row"].to_numpy()])


def _content(sources: Mapping[str, Path], ids: np.ndarray, is_first: np.ndarray) -> Iterator[pa.Table]:
    """Every copy under its message. A later copy brings only its path and Bcc."""
    for copies in _copies(sources, [field.name for field in CONTENT]):
        rows = copies["row"].to_numpy()
        copies = copies.append_column("message", id_column(ids[rows]))
        later = copies.select([*_COPY_ORDER, "bcc"]).filter(~is_first[rows])
        yield pa.concat_tables([copies.filter(is_first[rows]), later], promote_options="default")


def _messages(copies: pa.Table) -> pa.Table:
    """Rows of MESSAGES, from all their copies in order."""
    offsets = key_starts(copies["message"]).astype(np.int32)
    firsts = copies.take(offsets[:-1])
    columns = {name: firsts[name] for name in firsts.column_names}
    columns["sources"] = pa.ListArray.from_arrays(offsets, copies["path"].combine_chunks())
    columns["source_hashes"] = pa.ListArray.from_arrays(offsets, pa.repeat("", len(copies)))
    columns["thread"] = firsts["message"]
    columns["former_ids"] = pa.array([[]] * len(firsts), pa.list_(pa.string()))
    blind = copies["bcc"].combine_chunks()
    if len(blind.flatten()):  # any one copy may be the only one that has them
        bounds = pc.subtract(blind.offsets, blind.offsets[0]).take(offsets)
        gathered = pa.ListArray.from_arrays(bounds, blind.flatten()).to_pylist()
        columns["bcc"] = pa.array([list(dict.fromkeys(names)) for names in gathered], blind.type)
    return pa.table(columns, MESSAGES)


def _with_null_for_no_sender(messages: pa.Table) -> pa.Table:
    """An unsent Outlook draft has an empty sender up to here, so that it makes no edges as a report would."""
    sender = pc.if_else(pc.equal(messages["sender"], ""), pa.scalar(None, pa.string()), messages["sender"])
    return messages.set_column(MESSAGES.get_field_index("sender"), "sender", sender)
