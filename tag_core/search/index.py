"""An open index. It holds all that it shows, so it keeps working while its files are rebuilt."""

from collections.abc import Iterable, Sequence
from pathlib import Path

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from tag_core.base.errors import TagError
from tag_core.base.store import read_json
from tag_core.search.documents import Document, DocumentStore
from tag_core.search.engine import open_engine
from tag_core.search.lookup import Directory
from tag_core.search.mapped import RowFile, read_mapped
from tag_core.search.messages import Message, message_of

ABOUT, FACTS_FILE, MESSAGES_FILE, PEOPLE_FILE = "about.json", "facts.arrow", "messages.arrow", "people.arrow"
SHORTEST_ID = 6


class MailIndex:
    """A message's row is its row in messages.parquet, and a person's number is their row in `people`."""

    def __init__(self, folder: Path) -> None:
        if not (folder / ABOUT).is_file():
            raise TagError(
                f"there is no search index yet: run `dvc repro index@{folder.absolute().parent.name}`"
            )
        self.folder = folder
        self.organisation: tuple[str, ...] = tuple(read_json(folder / ABOUT)["organisation"])
        self.facts = read_mapped(folder / FACTS_FILE)  # see facts.FACTS
        self.people = Directory(read_mapped(folder / PEOPLE_FILE))
        self.schema, self.searcher = open_engine(folder)
        self._messages, self._documents = RowFile(folder / MESSAGES_FILE), DocumentStore(folder)

    def __len__(self) -> int:
        return self.facts.num_rows

    def fetch(self, rows: Sequence[int] | np.ndarray) -> list[Message]:
        wanted = [int(row) for row in rows]
        if wanted and not 0 <= min(wanted) <= max(wanted) < len(self):
            raise IndexError(f"the index has {len(self):,} rows")
        return list(map(message_of, self._messages.take(wanted)))

    def documents(self, message: Message) -> list[Document]:
        return self._documents.of(message.attachments)

    def thread(self, row: int) -> np.ndarray:
        """The rows of this message's thread, oldest first."""
        rows = _true(pc.equal(self.facts["thread"], self.facts["thread"][row]))
        return rows[np.argsort(self.facts["date"].take(rows).to_numpy(), kind="stable")]

    def find(self, name: str) -> int:
        """The row of the message with this source path, or whose id or former id begins with `name`."""
        name = name.strip().encode(errors="replace").decode()
        rows = self._listing("sources", pc.equal(pc.list_flatten(self.facts["sources"]), name))
        if not len(rows) and len(name) >= SHORTEST_ID:
            rows = _true(pc.starts_with(self.facts["message"], name.lower()))
            if not len(rows):
                former = pc.list_flatten(self.facts["former_ids"])
                rows = self._listing("former_ids", pc.starts_with(former, name.lower()))
        if len(rows) != 1:
            fault = f"{len(rows):,} messages match" if len(rows) else "no message matches"
            raise TagError(
                f"{fault} {name[:80]!r}: give an id or source path as a search or a dossier shows it"
            )
        return int(rows[0])

    def rows_of(self, ids: Iterable[str]) -> np.ndarray:
        """The row of each whole id or former id, or -1."""
        asked = list(ids)
        wanted, former = pa.array(asked, pa.string()), self.facts["former_ids"]
        found = pc.is_in(self.facts["message"], wanted)
        rows = dict(zip(self.facts["message"].filter(found).to_pylist(), _true(found).tolist(), strict=True))
        if len(rows) < len(set(asked)):
            found = pc.is_in(names := pc.list_flatten(former), wanted)
            owners = pc.list_parent_indices(former).filter(found).to_pylist()
            rows = dict(zip(names.filter(found).to_pylist(), owners, strict=True)) | rows
        return np.array([rows.get(name, -1) for name in asked], np.int64)

    def _listing(self, column: str, found: pa.ChunkedArray) -> np.ndarray:
        """The rows whose list in `column` has an entry that `found` marks."""
        return np.unique(pc.list_parent_indices(self.facts[column]).filter(found).to_numpy())


def _true(mask: pa.ChunkedArray) -> np.ndarray:
    return np.flatnonzero(mask.to_numpy())
