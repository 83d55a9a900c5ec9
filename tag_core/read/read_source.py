"""Reading one source into a folder: every copy of a message, each attachment, and what was skipped."""

from collections.abc import Iterable, Iterator
from pathlib import Path
from typing import Any

import pyarrow as pa

from tag_core.base.errors import TagError
from tag_core.base.store import table_writer, write_json, write_table
from tag_core.base.workers import Workers, map_shards
from tag_core.parse.settings import ParseSettings
from tag_core.read.copies import to_copies
from tag_core.read.reader import Copy, Events, Item, RawMail, Remark, Skipped
from tag_core.read.schema import COPIES, COPIES_FILE, FILES, FILES_FILE, RECORD_FILE, SKIPPED_FILE
from tag_core.read.walk import source_hash, source_name, walk

_SHARD_BYTES = 8 << 20
_ITEM_BYTES = 200


def read_source(
    source: Path, folder: Path, settings: ParseSettings, workers: Workers = None, sha256: str | None = None
) -> dict[str, Any]:
    """Fill `folder` from `source`, and return the record that is written there.

    `sha256` is the `source_hash`, if it is already known. Working it out means opening every file again.
    """
    skipped: list[Skipped] = []
    remarks: list[Remark] = []
    stored: set[bytes] = set()
    copies = 0
    with (
        table_writer(folder / COPIES_FILE, COPIES) as writer,
        table_writer(folder / FILES_FILE, FILES) as file_writer,
    ):
        for rows, files, left_out in map_shards(to_copies, _shards(walk(source, settings), remarks), workers):
            if len(rows):
                writer.write_table(rows)
            hashes = list(map(bytes.fromhex, files["sha256"].to_pylist()))
            if not stored.issuperset(hashes):
                file_writer.write_table(files.filter([key not in stored for key in hashes]))
                stored.update(hashes)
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
        "sha256": sha256 or source_hash(source),
        "read": copies + len(skipped),
        "skipped": len(skipped),
        "remarks": sorted(f"{remark.path}: {remark.text}" for remark in remarks),
    }
    write_json(folder / RECORD_FILE, record)
    return record


def _shards(items: Iterable[Item], remarks: list[Remark]) -> Iterator[list[Item]]:
    """Lists of items of about one size. Remarks go to `remarks` instead."""
    shard: list[Item] = []
    size = 0
    for item in items:
        if isinstance(item, Remark):
            remarks.append(item)
            continue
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
    if isinstance(item, Copy):
        return len(item.text) + len(item.headers) + sum(len(file.content) for file in item.attachments)
    return 0
