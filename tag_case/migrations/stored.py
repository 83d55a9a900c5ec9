"""Migrations of stored files.

The next `dvc repro` makes most files again. These steps save what it could not: the old ids of messages,
the mail of a source that is unplugged, and the vectors. Labels, decisions and merges need no change.
"""

from contextlib import chdir, suppress
from pathlib import Path

import pyarrow as pa

from tag_case.migrations.dvc_records import gather_vectors, is_format_1, withhold_recorded_queries
from tag_case.migrations.message_ids import keep_former_ids
from tag_case.results.casebook import load_casebook
from tag_case.results.rankings_seen import remember_stored_ranking
from tag_case.runtime.earlier import restore_output
from tag_case.runtime.workspace import Dataset
from tag_case.setup.schema import Params
from tag_core.base.errors import DamagedFile, TagError
from tag_core.base.store import is_outdated, open_table, table_writer, write_table
from tag_core.read.schema import COPIES, COPIES_FILE, FILES, FILES_FILE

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
        for name, source in settings.sources.items():
            if not (folder := Dataset(source.dataset).source(name)).exists() and is_format_1():
                restore_output(folder)
            keep_former_ids(Dataset(source.dataset), name)
            with suppress(DamagedFile):  # the next run makes it again
                _widen_copies(folder)
        return notices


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
