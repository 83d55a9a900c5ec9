"""Migrations of stored files.

The next `dvc repro` makes most files again. These steps save what it could not: the old ids of messages,
the mail of a source that is unplugged, and the vectors. Labels, decisions and merges need no change.
"""

from contextlib import chdir, suppress
from pathlib import Path

import pyarrow as pa
import pyarrow.compute as pc

from tag_case.migrations.dvc_records import gather_vectors, is_format_1, withhold_recorded_queries
from tag_case.results.casebook import load_casebook
from tag_case.results.rankings_seen import remember_stored_ranking
from tag_case.runtime.earlier import restore_output
from tag_case.runtime.workspace import Dataset
from tag_case.setup.schema import Params
from tag_core.base.errors import DamagedFile, TagError
from tag_core.base.store import is_outdated, open_table, read_json, table_writer, write_table
from tag_core.read.schema import COPIES, COPIES_FILE, FILES, FILES_FILE, FORMER_IDS_SUFFIX

_EMPTY = {
    "sha256": "",
    "files_print": 0,
    "references": [],
    "sent_by": "",
    "headers": "",
    "draft": False,
    "attachments": [],
}


def migrate_stored(case: Path, settings: Params) -> list[str]:
    """Returns what the user should be told."""
    with chdir(case):
        withhold_recorded_queries()
        notices = []
        if is_format_1():
            for name in settings.datasets:
                if not (messages := Dataset(name).data("messages.parquet")).exists():
                    restore_output(messages)
                with suppress(TagError):  # a fault in the labels is for `dvc repro` to report
                    remember_stored_ranking(Dataset(name), load_casebook(Dataset(name)))
            notices = gather_vectors()
        for name in settings.datasets:
            with suppress(DamagedFile):  # the next run makes it again
                _keep_former_ids(Dataset(name))
        for name, source in settings.sources.items():
            if not (folder := Dataset(source.dataset).source(name)).exists() and is_format_1():
                restore_output(folder)
            with suppress(DamagedFile):
                _widen_copies(folder)
        return notices


def _keep_former_ids(dataset: Dataset) -> None:
    """Note each message's format 1 id under its path, by which `parse` finds the message again."""
    messages, intake = dataset.data("messages.parquet"), dataset.data("intake.json")
    if not (messages.exists() and intake.exists() and is_outdated(messages)):
        return
    with open_table(messages) as file:
        rows = file.read(["message", "sources"])
    ids = pa.table({"path": pc.list_element(rows["sources"], 0), "message": rows["message"]})
    names = [source["source"] for source in read_json(intake)["sources"]]
    for name in names:
        prefix = f"{name}/" if len(names) > 1 else ""
        own = ids.filter(pc.starts_with(ids["path"], prefix))
        own = own.set_column(0, "path", pc.utf8_slice_codeunits(own["path"], len(prefix)))
        write_table(dataset.source(name + FORMER_IDS_SUFFIX), own)


def _widen_copies(folder: Path) -> None:
    """Give what was read the columns of format 2, left empty. It serves until the source is read again."""
    if not ((copies := folder / COPIES_FILE).exists() and is_outdated(copies)):
        return
    write_table(folder / FILES_FILE, FILES.empty_table())
    with open_table(copies) as old, table_writer(copies, COPIES) as new:
        for group in range(old.num_row_groups):
            rows = old.read_row_group(group)
            columns = [
                rows[field.name]
                if field.name in rows.column_names
                else pa.repeat(pa.scalar(_EMPTY.get(field.name), field.type), len(rows))
                for field in COPIES
            ]
            new.write_table(pa.table(columns, COPIES))
