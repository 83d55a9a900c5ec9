"""The text of attached files, found by their hashes."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from pathlib import Path

import numpy as np
import pyarrow as pa

from tag_core.base.store import open_table
from tag_core.extract.schema import DOCUMENTS
from tag_core.search.mapped import RowFile, read_mapped, write_mapped, write_rows
from tag_core.search.messages import Attachment, attachment_of

_TEXTS, _HASHES = "documents.arrow", "document_hashes.arrow"
_COLUMNS = pa.schema(map(DOCUMENTS.field, ["text", "problem", "detail", "members"]))
_HASH = np.dtype("S64")


@dataclass(frozen=True)
class Document(Attachment):
    text: str
    problem: str | None  # why some or all of the text is missing
    depth: int  # 0 for an attachment, 1 for what that holds, and so on
    row: int  # in documents.parquet; -1 if it is not there


def store_documents(documents: Path, folder: Path) -> None:
    """Mail that came as a table, as in a notebook, has no file of documents."""
    hashes: list[str] = []

    def tables() -> Iterator[pa.Table]:
        with open_table(documents) as file:
            for batch in file.iter_batches(64, columns=["sha256", *_COLUMNS.names]):
                hashes.extend(batch["sha256"].to_pylist())
                yield pa.table(batch.select(_COLUMNS.names))

    write_rows(folder / _TEXTS, _COLUMNS, tables() if documents.exists() else (), block=1)
    write_mapped(folder / _HASHES, pa.table({"sha256": pa.array(hashes, pa.binary(_HASH.itemsize))}))


class DocumentStore:
    """Its rows are those of documents.parquet, which is in order of hash."""

    def __init__(self, folder: Path) -> None:
        self._texts, hashes = RowFile(folder / _TEXTS), read_mapped(folder / _HASHES)["sha256"]
        self._hashes = np.frombuffer(hashes.chunk(0).buffers()[1] if len(hashes) else b"", _HASH, len(hashes))

    def of(self, attachments: Sequence[Attachment]) -> list[Document]:
        """Each attachment, followed by what it holds. An archive that comes twice is opened once."""
        return list(self._walk(attachments, 0, set()))

    def _walk(self, files: Sequence[Attachment], depth: int, opened: set[int]) -> Iterator[Document]:
        for file in files:
            row = int(np.searchsorted(self._hashes, file.sha256.encode()))
            if row == len(self._hashes) or self._hashes[row] != file.sha256.encode():
                yield Document(**vars(file), text="", problem="its content is missing", depth=depth, row=-1)
                continue
            (found,) = self._texts.take([row])
            problem = f"{found['problem']} ({found['detail']})" if found["detail"] else found["problem"]
            yield Document(**vars(file), text=found["text"] or "", problem=problem, depth=depth, row=row)
            if found["members"] and row not in opened:
                opened.add(row)
                yield from self._walk(list(map(attachment_of, found["members"])), depth + 1, opened)
