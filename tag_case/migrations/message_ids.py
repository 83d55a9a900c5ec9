"""Keeping the ids that messages had while their words were those that format 1 read."""

from contextlib import suppress
from pathlib import Path

import pyarrow as pa
import pyarrow.compute as pc

from tag_case.runtime.workspace import Dataset
from tag_core.base.errors import DamagedFile
from tag_core.base.store import is_outdated, read_json, read_table, write_table
from tag_core.read.schema import FORMER_IDS_SUFFIX, SKIPPED_FILE


def keep_former_ids(dataset: Dataset, source: str) -> None:
    """Note each message's id under its path, by which `parse` finds it once the source is read again.

    After an upgrade with the source unplugged, these are also the ids that were marked in the meantime.
    """
    messages, intake = dataset.data("messages.parquet"), dataset.data("intake.json")
    with suppress(DamagedFile):  # the next run makes it again
        if messages.exists() and intake.exists() and _was_read_in_format_1(dataset.source(source)):
            rows = read_table(messages, ["message", "sources"])
            prefix = f"{source}/" if len(read_json(intake)["sources"]) > 1 else ""
            paths = pc.list_element(rows["sources"], 0)
            ids = pa.table({"path": pc.utf8_slice_codeunits(paths, len(prefix)), "message": rows["message"]})
            ids = ids.filter(pc.starts_with(paths, prefix))
            if (file := dataset.source(source + FORMER_IDS_SUFFIX)).exists():
                ids = pa.concat_tables([read_table(file).cast(ids.schema), ids])
            write_table(file, ids.group_by(ids.column_names, use_threads=False).aggregate([]))


def _was_read_in_format_1(folder: Path) -> bool:
    """An upgrade leaves this file as it is."""
    return (folder / SKIPPED_FILE).exists() and is_outdated(folder / SKIPPED_FILE)
