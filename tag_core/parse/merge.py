"""Merging the sources of a dataset into its messages, edges and intake record."""

from collections import deque
from collections.abc import Iterator, Mapping
from pathlib import Path
from typing import Any

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from tag_core.base.disk_sort import in_groups_of, key_starts, sorted_on_disk
from tag_core.base.store import table_writer
from tag_core.base.workers import Workers, drawn_ahead, map_shards, workers_for
from tag_core.parse.copy_index import COPY_ORDER, CopyIndex, index_copies
from tag_core.parse.duplicates import is_mail
from tag_core.parse.edges import edges_of
from tag_core.parse.former_ids import carried_ids, former_ids
from tag_core.parse.ids import id_column
from tag_core.parse.intake import record_intake
from tag_core.parse.own_words.boilerplate import recurring_endings, without_endings
from tag_core.parse.own_words.splitting import split_bodies
from tag_core.parse.schema import EDGES, MESSAGES
from tag_core.parse.threads import THREAD_COLUMNS, thread_starts
from tag_core.read.schema import CONTENT

ROW_GROUP = 4096
_GROUPED = pa.schema([*MESSAGES, ("endings", pa.list_(pa.int64()))])


def merge_sources(sources: Mapping[str, Path], folder: Path, workers: Workers = None) -> dict[str, Any]:
    """Write the dataset's files to `folder` from each source's own folder, and return the intake record.

    `sources` are in the order in which they were added. Memory holds a few numbers for each copy, and the
    rest is sorted on disk. Messages are stored in the order of their ids.
    """
    folder.mkdir(parents=True, exist_ok=True)
    index = index_copies(sources, folder)
    threads = index.ids[thread_starts(drawn_ahead(index.copies(THREAD_COLUMNS)), len(index.ids))]
    carried = carried_ids(index)
    uses: list[np.ndarray] = []
    pieces = sorted_on_disk(_content(index, uses, workers_for(len(index.ids), workers)), COPY_ORDER, folder)
    merged = (_messages(piece, index, threads, carried) for piece in pieces)
    endings = None
    with (
        table_writer(folder / "messages.parquet", MESSAGES) as messages,
        table_writer(folder / "edges.parquet", EDGES) as edges,
    ):
        for rows in drawn_ahead(in_groups_of(ROW_GROUP, merged)):
            if endings is None:  # sorting has now seen every text
                endings = recurring_endings(np.concatenate(uses))
                uses.clear()
            rows = without_endings(rows, endings).select(MESSAGES.names)
            edges.write_table(edges_of(rows))
            messages.write_table(_with_null_for_no_sender(rows).combine_chunks())
    return record_intake(dict(sorted(sources.items())), index.kept, folder)


def _content(index: CopyIndex, uses: list[np.ndarray], workers: Workers) -> Iterator[pa.Table]:
    """Every copy under its message. The first has its body split; a later one brings little but its path.

    How the texts end is added to `uses`.
    """
    waiting: deque[tuple[pa.Table, pa.Table, pa.Table]] = deque()

    def bodies() -> Iterator[pa.Table]:
        for copies in index.copies([*CONTENT.names, "sha256", "event"]):
            copies = copies.append_column("message", id_column(index.ids[copies["number"].to_numpy()]))
            is_first, has_body = copies["is_first"].to_numpy(), is_mail(copies)
            mail = copies.filter(is_first & has_body)
            later = copies.select([*COPY_ORDER, "bcc", "sha256"]).filter(~is_first)
            waiting.append(
                (copies.filter(is_first & ~has_body), mail.drop_columns(["text", "quoted"]), later)
            )
            yield mail.select(["subject", "text", "quoted"])

    for split, found in map_shards(split_bodies, bodies(), workers):
        others, mail, later = waiting.popleft()
        uses.append(found)
        for name in split.column_names:
            mail = mail.append_column(name, split[name])
        yield pa.concat_tables([others, mail, later], promote_options="default")


def _messages(
    copies: pa.Table, index: CopyIndex, threads: np.ndarray, carried: dict[str, list[str]]
) -> pa.Table:
    """Rows of MESSAGES with their `endings`, from all their copies in order."""
    offsets = key_starts(copies["message"]).astype(np.int32)
    firsts = copies.take(offsets[:-1])
    columns = {name: firsts[name] for name in firsts.column_names}
    columns["sources"] = pa.ListArray.from_arrays(offsets, copies["path"].combine_chunks())
    columns["source_hashes"] = pa.ListArray.from_arrays(offsets, copies["sha256"].combine_chunks())
    columns["thread"] = id_column(threads[firsts["number"].to_numpy()])
    columns["former_ids"] = former_ids(copies, offsets, index, carried)
    blind = copies["bcc"].combine_chunks()
    if len(blind.flatten()):  # any one copy may be the only one that has them
        bounds = pc.subtract(blind.offsets, blind.offsets[0]).take(offsets)
        gathered = pa.ListArray.from_arrays(bounds, blind.flatten()).to_pylist()
        columns["bcc"] = pa.array([list(dict.fromkeys(names)) for names in gathered], blind.type)
    return pa.table(columns, _GROUPED)


def _with_null_for_no_sender(messages: pa.Table) -> pa.Table:
    """Mail that names no sender has an empty one up to here, so that it makes no edges as a report would."""
    sender = pc.if_else(pc.equal(messages["sender"], ""), pa.scalar(None, pa.string()), messages["sender"])
    return messages.set_column(MESSAGES.get_field_index("sender"), "sender", sender)
