"""The start of each attached document, which is embedded for search by meaning."""

from collections.abc import Iterator
from pathlib import Path

import numpy as np
import pyarrow as pa

from tag_core.base.disk_sort import in_groups_of
from tag_core.base.store import open_table, table_writer
from tag_core.embed.texts import NO_TEXT, TEXTS, wording
from tag_core.embed.vectors import text_keys


def write_openings(documents: Path, output: Path, read: bool) -> np.ndarray:
    """Store each distinct opening, or none with `read` off, and return each document's row among them."""
    if not documents.exists():  # mail that came as a table has none
        with table_writer(output, TEXTS):
            return np.empty(0, np.int32)
    numbers: dict[bytes, int] = {}

    def distinct() -> Iterator[pa.Table]:
        texts = (text for batch in file.iter_batches(64, columns=["text"]) for text in batch["text"])
        for row, text in enumerate(texts if read else ()):
            if opening := wording(None, text.as_py(), None):
                count = len(numbers)
                places[row] = numbers.setdefault(text_keys([opening]).tobytes(), count)
                if len(numbers) > count:
                    yield pa.table([[opening]], schema=TEXTS)

    with open_table(documents) as file, table_writer(output, TEXTS) as writer:
        places = np.full(file.metadata.num_rows, NO_TEXT, np.int32)
        for texts in in_groups_of(1024, distinct()):
            writer.write_table(texts)
    return places
