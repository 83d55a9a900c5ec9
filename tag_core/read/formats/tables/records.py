"""Edge tables whose values have types: JSON Lines and Parquet."""

import json
from collections.abc import Iterable, Iterator
from contextlib import suppress
from functools import lru_cache
from pathlib import Path

import pyarrow as pa
import pyarrow.parquet as pq

from tag_core.base.delimited import BadRow, column_name
from tag_core.base.errors import TagError
from tag_core.read.formats.tables.batches import BATCH_CHARACTERS, BATCH_ROWS, Batch, as_one, strings
from tag_core.read.formats.tables.columns import checked_roles, described, roles
from tag_core.read.formats.tables.settings import Role, TableSettings

_ADDRESS_KEYS = ("address", "email", "id", "name")


def json_batches(lines: Iterable[str], file: str, settings: TableSettings) -> Iterator[Batch]:
    """Records may differ in their keys. Those of the first batch together must make an edge table."""
    seen: dict[str, None] = {}

    @lru_cache(maxsize=1024)
    def keys_by_role(keys: tuple[str, ...]) -> dict[Role, list[str]]:
        names = [column_name(key) for key in keys]
        seen.update(dict.fromkeys(names))
        return {role: [keys[n] for n in positions] for role, positions in roles(names, settings).items()}

    def batch(rows: dict[int, dict[Role, str]], bad_rows: list[BadRow]) -> Batch:
        columns = described(list(seen), checked_roles(list(seen), settings, file)) if rows else ""
        present: set[Role] = {"sender", "to"}
        present.update(*rows.values())
        cells = {role: strings([row.get(role, "") for row in rows.values()]) for role in present}
        return Batch(list(rows), cells, bad_rows, columns)

    rows: dict[int, dict[Role, str]] = {}
    bad_rows, size = [], 0
    for number, line in enumerate(lines, 1):
        if not line.strip():
            continue
        try:
            record = json.loads(line, parse_float=str, parse_int=str)
            if not isinstance(record, dict):
                raise ValueError("it is not an object")
            keyed = keys_by_role(tuple(record)).items()
            rows[number] = {role: "\n".join(_cell(record[key]) for key in keys) for role, keys in keyed}
        except (ValueError, RecursionError) as error:
            cause = error.msg if isinstance(error, json.JSONDecodeError) else str(error)
            bad_rows.append(BadRow(number, "is not one JSON record on one line", cause))
        size += len(line)
        if len(rows) + len(bad_rows) == BATCH_ROWS or size > BATCH_CHARACTERS:
            yield batch(rows, bad_rows)
            rows, bad_rows, size = {}, [], 0
    if rows or bad_rows:
        yield batch(rows, bad_rows)


def parquet_batches(path: Path, file: str, settings: TableSettings) -> Iterator[Batch]:
    try:
        with pq.ParquetFile(path, pre_buffer=False) as table:
            keys = table.schema_arrow.names
            names = [column_name(key) for key in keys]
            columns = checked_roles(names, settings, file)
            used, start = [keys[n] for positions in columns.values() for n in positions], 1
            for rows in table.iter_batches(BATCH_ROWS // 5, columns=used):
                cells = {
                    role: as_one([_column(rows[keys[n]]) for n in positions])
                    for role, positions in columns.items()
                }
                yield Batch(range(start, start + len(rows)), cells, columns=described(names, columns))
                start += len(rows)
    except (pa.ArrowException, OSError, ValueError) as error:
        raise TagError(f"{file} cannot be read as a Parquet table: {error}") from None


def _column(column: pa.Array) -> pa.Array:
    if pa.types.is_nested(column.type):
        return strings([_cell(value) for value in column.to_pylist()])
    if pa.types.is_floating(column.type):  # as pandas stores whole numbers with gaps
        with suppress(pa.ArrowInvalid):
            column = column.cast(pa.int64())
    return column.cast(pa.string()).fill_null("")


def _cell(value: object) -> str:
    """A value as a CSV cell would hold it. A list has one line for each member."""
    if isinstance(value, list):
        return "".join(_cell(member) + "\n" for member in value)
    if isinstance(value, dict):
        fields = {column_name(key): field for key, field in value.items()}
        if fields.keys().isdisjoint(_ADDRESS_KEYS):
            raise ValueError(f"an object has none of the keys {', '.join(_ADDRESS_KEYS)}")
        return next((_cell(fields[key]) for key in _ADDRESS_KEYS if fields.get(key) not in (None, "")), "")
    return "" if value is None else str(value).strip()
