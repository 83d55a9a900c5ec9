"""The vectors that one exact encoder has already made, kept in shards so that no text is embedded twice."""

import hashlib
from contextlib import suppress
from pathlib import Path
from typing import get_args

import numpy as np
import pyarrow as pa

from tag_core.base.errors import TagError
from tag_core.base.store import read_notes, read_table, write_table
from tag_core.embed.settings import EXACT, Precision
from tag_core.embed.vectors import VECTORS, is_whole, stored_keys, with_seconds


class VectorMemory:
    """It recalls what was there when it was opened. A damaged shard is deleted, and so embedded again.

    Exact vectors serve every precision, and rounded ones only their own.
    """

    def __init__(self, root: Path, fingerprint: str, precision: str) -> None:
        exact = root / hashlib.sha256(fingerprint.encode()).hexdigest()[:32]
        self._folder = exact if precision == EXACT else exact / precision
        folders = dict.fromkeys([self._folder, exact])
        self._shards = [shard for folder in folders for shard in sorted(folder.glob("*.parquet"))]
        keys = [stored_keys(self._read(shard, ["key"])) for shard in self._shards]
        self._starts = np.cumsum([0, *map(len, keys)])
        joined = np.concatenate([np.empty(0, "S16"), *keys])
        self._keys, self._places = np.unique(joined, return_index=True)

    def holds(self, keys: np.ndarray) -> np.ndarray:
        if not len(self._keys):
            return np.zeros(len(keys), bool)
        return self._keys.take(np.searchsorted(self._keys, keys), mode="clip") == keys

    def recall(self, keys: np.ndarray) -> pa.Table:
        """The rows that it has for these keys, in no particular order."""
        places = self._places[np.searchsorted(self._keys, keys[self.holds(keys)])]
        shards = np.searchsorted(self._starts, places, side="right") - 1
        found = [VECTORS.empty_table()]
        for shard in np.unique(shards):
            if (table := self._read(self._shards[shard], VECTORS.names)).num_rows:
                found.append(table.take(places[shards == shard] - self._starts[shard]))
        return pa.concat_tables(found)

    def keep(self, table: pa.Table) -> None:
        if table.num_rows:
            write_table(self._folder / _name(table), table)

    @staticmethod
    def _read(shard: Path, columns: list[str]) -> pa.Table:
        with suppress(TagError):
            table = read_table(shard, columns).replace_schema_metadata()
            if is_whole(table, columns) and _name(table) == shard.name:
                return table
        shard.unlink(missing_ok=True)
        return VECTORS.empty_table()


def remember(root: Path, embeddings: Path, seconds: Path | None = None) -> None:
    """Take in what a finished embeddings file adds, such as one that a colleague made."""
    with suppress(TagError, KeyError):  # what cannot be read or kept is embedded again
        notes = read_notes(embeddings)
        if (precision := notes.get("precision", EXACT)) not in get_args(Precision):
            return
        memory = VectorMemory(root, notes["fingerprint"], precision)
        for rows in with_seconds(embeddings, seconds):
            memory.keep(rows.filter(~memory.holds(stored_keys(rows))))


def retain(root: Path, keys: np.ndarray) -> None:
    """Forget every vector, of any encoder, whose text is not among these."""
    keys = np.unique(keys)
    for shard in list(root.rglob("*.parquet")):
        found = stored_keys(rows := VectorMemory._read(shard, VECTORS.names))
        stays = np.searchsorted(keys, found) != np.searchsorted(keys, found, side="right")
        if not stays.all():
            if stays.any():
                write_table(shard.with_name(_name(rows.filter(stays))), rows.filter(stays))
            shard.unlink()


def _name(table: pa.Table) -> str:
    return f"{hashlib.sha256(stored_keys(table).tobytes()).hexdigest()[:32]}.parquet"
