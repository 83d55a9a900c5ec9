"""Reading one source into a folder: every copy of a message, what was skipped, and the source's hash."""

from collections.abc import Iterable, Iterator
from pathlib import Path
from typing import Any

import pyarrow as pa

from tag_core.base.errors import TagError
from tag_core.base.store import table_writer, write_json, write_table
from tag_core.base.workers import Workers, map_shards
from tag_core.parse.settings import ParseSettings
from tag_core.read.copies import COPIES, to_copies
from tag_core.read.reader import Copy, Events, Item, RawMail, Skipped
from tag_core.read.schema import COPIES_FILE, RECORD_FILE, SKIPPED_FILE
from tag_core.read.walk import source_hash, source_name, walk

_SHARD_BYTES = 8 << 20
_ITEM_BYTES = 200


def read_source(
    source: Path, folder: Path, settings: ParseSettings, workers: Workers = None
) -> dict[str, Any]:
    """Fill `folder` from `source`, and return the record that is written there."""
    skipped: list[Skipped] = []
    copies = 0
    with table_writer(folder / COPIES_FILE, COPIES) as writer:
        for rows, left_out in map_shards(to_copies, _shards(walk(source, settings)), workers):
            if len(rows):
                writer.write_table(rows)
            copies += len(rows)
            skipped += left_out
        if not copies:
            first = (
                f": {len(skipped):,} skipped, such as {skipped[0].path} ({skipped[0].explanation})"
                if skipped
                else ": it is empty"
            )
            raise TagError(f"source {source} holds no messages{first}")
    skipped.sort(key=lambda item: (item.path, item.explanation))
    columns = {
        name: pa.array([getattr(item, name) for item in skipped], pa.string())
        for name in ("path", "reason", "explanation")
    }
    write_table(folder / SKIPPED_FILE, pa.table(columns))
    record = {
        "name": source_name(source),
        "sha256": source_hash(source),
        "read": copies + len(skipped),
        "skipped": len(skipped),
    }
    write_json(folder / RECORD_FILE, record)
    return record


def _shards(items: Iterable[Item]) -> Iterator[list[Item]]:
    shard: list[Item] = []
    size = 0
    for item in items:
        shard.append(item)
        size += _ITEM_BYTES + _size(item)
        if size >= _SHARD_BYTES:
            yield shard
            shard, size = [], 0
    if shard:
        yield shard


def _size(item: Item) -> int:
    if isinstance(item, RawMail):
        return len(item.data)
    if isinstance(item, Events):
        return item.rows.nbytes
    return len(item.text) if isinstance(item, Copy) else 0
