"""A parsed table that stays on disk, so that memory holds only the columns in use."""

from dataclasses import dataclass
from pathlib import Path

import pyarrow as pa

from tag_core.base.store import read_table


@dataclass(frozen=True)
class StoredColumns:
    """It stands in for an Arrow table, and reads a column each time that it is asked for."""

    path: Path

    def select(self, names: list[str]) -> pa.Table:
        return read_table(self.path, names)

    def __getitem__(self, name: str) -> pa.ChunkedArray:
        return self.select([name])[name]


Columns = pa.Table | StoredColumns
