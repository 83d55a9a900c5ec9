"""Sorting more rows than fit in memory."""

import math
from collections.abc import Iterable, Iterator
from pathlib import Path

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from tag_core.base.store import scratch_folder

RUN_BYTES = 16 << 20  # of rows that are sorted in memory at once
_PARTS = 128  # of a run. Merging holds about one part of each run, so under a hundredth of all rows


def sorted_on_disk(tables: Iterable[pa.Table], keys: list[str], scratch: Path) -> Iterator[pa.Table]:
    """The rows of `tables` in pieces, ascending by `keys`, by way of a file under `scratch`.

    The first key is never null, and rows that share it come in one piece.
    """
    key, order = keys[0], [(name, "ascending") for name in keys]
    runs = _runs(tables)
    if (run := next(runs, None)) is None:
        return
    lowest, count = [], 0  # the first key of each part; the number of runs
    with scratch_folder(scratch) as folder:
        path = str(folder / "runs")
        with pa.OSFile(path, "wb") as file, pa.ipc.new_file(file, run.schema) as writer:
            while run is not None:
                for part in run.sort_by(order).combine_chunks().to_batches(math.ceil(len(run) / _PARTS)):
                    writer.write_batch(part)
                    lowest.append(part[key][0].as_py())
                count += 1
                run = next(runs, None)
        queue, step = sorted(range(len(lowest)), key=lowest.__getitem__), max(_PARTS, count // 2)
        with pa.OSFile(path) as file:
            reader = pa.ipc.open_file(file)
            held = reader.schema.empty_table()
            for end in range(step, len(queue) + step, step):
                parts = pa.Table.from_batches(map(reader.get_batch, queue[end - step : end]))
                held = pa.concat_tables([held, parts]).sort_by(order)
                ready = len(held)
                if end < len(queue):  # no part that is still on disk has a lower key than this
                    bound = pa.scalar(lowest[queue[end]], held[key].type)
                    ready = pc.sum(pc.less(held[key], bound)).as_py()
                if ready:
                    yield held[:ready]
                held = held[ready:]


def key_starts(keys: pa.ChunkedArray) -> np.ndarray:
    """Where each stretch of equal keys starts, and then where the last one ends."""
    return np.flatnonzero(np.r_[True, pc.not_equal(keys[1:], keys[:-1]).to_numpy(), True])


def in_groups_of(rows: int, tables: Iterable[pa.Table]) -> Iterator[pa.Table]:
    """The same rows in tables of one size, so that a file does not depend on how they arrived."""
    held = None
    for table in tables:
        held = table if held is None else pa.concat_tables([held, table])
        while len(held) >= rows:
            yield held[:rows].combine_chunks()
            held = held[rows:]
    if held:
        yield held.combine_chunks()


def _runs(tables: Iterable[pa.Table]) -> Iterator[pa.Table]:
    run, size = [], 0
    for table in filter(len, tables):
        run.append(table)
        size += table.nbytes
        if size >= RUN_BYTES:
            yield pa.concat_tables(run)
            run, size = [], 0
    if run:
        yield pa.concat_tables(run)
