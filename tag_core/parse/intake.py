"""The intake record: for each source, what was read and what became of it."""

from collections import Counter
from collections.abc import Mapping
from pathlib import Path
from typing import Any

import pyarrow as pa

from tag_core.base.store import read_json, read_table, write_json, write_table
from tag_core.read.schema import RECORD_FILE, SKIPPED_FILE


def record_intake(sources: Mapping[str, Path], kept: Mapping[str, int], folder: Path) -> dict[str, Any]:
    """Write intake.json and skipped.parquet. `kept` counts the messages taken from each source."""
    entries, lists = [], []
    for name, source in sources.items():
        record, skipped = read_json(source / RECORD_FILE), read_table(source / SKIPPED_FILE)
        record["duplicates"] = record["read"] - record["skipped"] - kept[name]
        reasons = dict(sorted(Counter(skipped["reason"].to_pylist()).items()))
        entries.append({"source": name, **record, "kept": kept[name], "skipped_why": reasons})
        columns = [pa.repeat(name, len(skipped)), skipped["path"], skipped["explanation"]]
        lists.append(pa.table(columns, ["source", "path", "reason"]))
    write_table(folder / "skipped.parquet", pa.concat_tables(lists).combine_chunks())
    totals = {key: sum(entry[key] for entry in entries) for key in ("read", "duplicates", "skipped")}
    intake = {"sources": entries, **totals, "messages": sum(kept.values())}
    write_json(folder / "intake.json", intake)
    return intake
