"""Putting more rows in order than fit in memory."""

from collections.abc import Iterable, Iterator
from contextlib import ExitStack
from pathlib import Path

import numpy as np
import pyarrow as pa

from tag_core.store import scratch_folder


def reordered(
    batches: Iterable[pa.RecordBatch],
    schema: pa.Schema,
    order: np.ndarray,
    total: int,
    piece: int,
    scratch: Path,
) -> Iterator[pa.Table]:
    """The rows numbered `order` among the `total` in `batches`, in tables of `piece` rows.

    Rows are dealt into one file for each piece, in a folder under `scratch` that is then removed.
    """
    destination = np.full(total, -1)
    destination[order] = np.arange(len(order))
    numbered = schema.append(pa.field("destination", pa.int64()))
    with scratch_folder(scratch) as folder:
        files = [str(folder / str(start)) for start in range(0, len(order), piece)]
        with ExitStack() as stack:
            writers = [
                stack.enter_context(pa.ipc.new_stream(stack.enter_context(pa.OSFile(file, "wb")), numbered))
                for file in files
            ]
            seen = 0
            for batch in batches:
                places = destination[seen : seen + len(batch)]
                seen += len(batch)
                rows = np.argsort(places)[np.count_nonzero(places < 0) :]
                batch = batch.append_column("destination", pa.array(places)).take(rows)
                bounds = np.searchsorted(places[rows], np.arange(len(files) + 1) * piece)
                for number in np.flatnonzero(np.diff(bounds)):
                    writers[number].write_batch(batch[bounds[number] : bounds[number + 1]])
        for file in files:
            with pa.OSFile(file) as stream:
                table = pa.ipc.open_stream(stream).read_all()
            Path(file).unlink()
            yield table.sort_by("destination").drop_columns("destination")
