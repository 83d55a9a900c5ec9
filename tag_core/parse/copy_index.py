"""The copies of a dataset's sources, and which message each belongs to."""

from collections.abc import Iterator, Mapping
from dataclasses import dataclass
from pathlib import Path

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from tag_core.base.disk_sort import key_starts, sorted_on_disk
from tag_core.base.store import open_table
from tag_core.base.workers import drawn_ahead
from tag_core.parse.ids import ID, id_column, message_ids
from tag_core.read.schema import COPIES_FILE

COPY_ORDER = ["message", "draft", "date", "source_name", "path", "row"]  # a message shows its first copy


@dataclass(frozen=True)
class CopyIndex:
    sources: Mapping[str, Path]
    ids: np.ndarray  # of the messages, ascending; a message's number is its place here
    number: np.ndarray  # for each copy, like the next two
    is_first: np.ndarray
    held: np.ndarray  # the ids that it holds for its message
    kept: dict[str, int]  # for each source, how many first copies it has

    def copies(self, columns: list[str]) -> Iterator[pa.Table]:
        """As `stored_copies`, with the `number` of each copy's message and whether it `is_first`."""
        for copies in stored_copies(self.sources, columns):
            rows = copies["row"].to_numpy()
            yield copies.append_column("number", [self.number[rows]]).append_column(
                "is_first", [self.is_first[rows]]
            )


def index_copies(sources: Mapping[str, Path], scratch: Path) -> CopyIndex:
    """`sources` are in the order in which they were added."""
    total = 0
    for folder in sources.values():
        with open_table(folder / COPIES_FILE) as file:
            total += file.metadata.num_rows
    ids, held, is_first = np.empty(total, ID), np.empty((total, 3), ID), np.zeros(total, bool)
    kept = np.zeros(len(sources), int)
    columns = ["fingerprint", "files_print", "event", "date", "sender", "draft"]
    stored = drawn_ahead(stored_copies(sources, columns))
    for copies in drawn_ahead(sorted_on_disk(stored, ["fingerprint", "row"], scratch)):
        rows = copies["row"].to_numpy()
        ids[rows], held[rows] = message_ids(copies)
        copies = copies.append_column("message", id_column(ids[rows])).select([*COPY_ORDER, "source"])
        copies = copies.sort_by([(name, "ascending") for name in COPY_ORDER])
        firsts = copies.take(key_starts(copies["message"])[:-1])
        is_first[firsts["row"].to_numpy()] = True
        kept += np.bincount(firsts["source"].to_numpy(), minlength=len(sources))
    distinct, number = np.unique(ids.view(f"S{ID.itemsize}"), return_inverse=True)
    counts = dict(zip(sources, kept.tolist(), strict=True))
    return CopyIndex(sources, distinct.view(ID), number.astype(np.int32), is_first, held, counts)


def stored_copies(sources: Mapping[str, Path], columns: list[str]) -> Iterator[pa.Table]:
    """These columns of every copy, with its `path`, its own number `row`, and two numbers for its source.

    `source` counts the sources as they are listed, and `source_name` counts them in the order of their names.
    """
    seen = 0
    for number, (name, folder) in enumerate(sources.items()):
        with open_table(folder / COPIES_FILE) as file:
            for group in range(file.num_row_groups):
                copies = file.read_row_group(group, ["path", *columns], use_threads=False)
                copies = copies.set_column(0, "path", full_paths(copies["path"], name, sources))
                copies = copies.append_column("source", pa.repeat(number, len(copies)))
                copies = copies.append_column(
                    "source_name", pa.repeat(sorted(sources).index(name), len(copies))
                )
                yield copies.append_column("row", [np.arange(seen, seen + len(copies))])
                seen += len(copies)


def full_paths(paths: pa.ChunkedArray, source: str, sources: Mapping[str, Path]) -> pa.ChunkedArray:
    """With several sources a path starts with its source, since inbox/1 could be in any of them."""
    return pc.binary_join_element_wise(source, paths, "/") if len(sources) > 1 else paths
