"""The text of attached files, found by their hashes."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from pathlib import Path

import numpy as np
import pyarrow as pa

from tag_core.base.store import open_table, read_table
from tag_core.search.mapped import RowFile, read_mapped, write_mapped, write_rows
from tag_core.search.messages import Attachment, attachment_of

_TEXTS, _HASHES = "documents.arrow", "document_hashes.arrow"
_COLUMNS = ["text", "problem", "members"]
_HASH = np.dtype("S64")


@dataclass(frozen=True)
class Document(Attachment):
    text: str
    problem: str | None  # why there is no text
    depth: int  # 0 for an attachment, 1 for what that holds, and so on
    row: int  # in documents.parquet; -1 if it is not there


def store_documents(documents: Path, folder: Path) -> None:
    hashes = np.array(read_table(documents, ["sha256"])["sha256"].to_pylist(), _HASH)
    order = np.argsort(hashes)
    write_mapped(folder / _HASHES, pa.table({"sha256": pa.array(hashes[order], pa.binary(64)), "row": order}))
    with open_table(documents) as file:
        schema = pa.schema(map(file.schema_arrow.field, _COLUMNS))
        batches = file.iter_batches(64, columns=_COLUMNS)
        write_rows(folder / _TEXTS, schema, (pa.table(batch) for batch in batches), block=1)


class Documents:
    def __init__(self, folder: Path) -> None:
        self._texts = RowFile(folder / _TEXTS)
        hashes, self._rows = read_mapped(folder / _HASHES).columns
        self._hashes = np.frombuffer(hashes.chunk(0).buffers()[1] if len(hashes) else b"", _HASH, len(hashes))

    def __len__(self) -> int:
        return len(self._hashes)

    def of(self, attachments: Sequence[Attachment]) -> list[Document]:
        """Each attachment, followed by what it holds. An archive that comes twice is opened once."""
        return list(self._walk(attachments, 0, set()))

    def _walk(self, files: Sequence[Attachment], depth: int, opened: set[int]) -> Iterator[Document]:
        for file in files:
            place = int(np.searchsorted(self._hashes, file.sha256.encode()))
            if place == len(self) or self._hashes[place] != file.sha256.encode():
                yield Document(
                    **vars(file), text="", problem="its content is not in the mail", depth=depth, row=-1
                )
                continue
            row = self._rows[place].as_py()
            (found,) = self._texts.take([row])
            yield Document(
                **vars(file), text=found["text"] or "", problem=found["problem"], depth=depth, row=row
            )
            if found["members"] and row not in opened:
                opened.add(row)
                yield from self._walk(list(map(attachment_of, found["members"])), depth + 1, opened)
