"""The report's tables, for spreadsheets."""

from collections.abc import Iterable, Iterator
from pathlib import Path

import pyarrow as pa
import pyarrow.compute as pc

from tag_core.base.sheets import write_sheet
from tag_core.base.wording import STAND_IN, UNSAFE, visible
from tag_core.report.dossier.dossier import Dossier

MAX_CELL = 32_000  # Excel holds 32,767 characters in a cell
_EXHIBIT = ["lead", "rank", "person", "exhibit", "part", "view", "message", "date", "sender"]
_EXHIBIT += ["to", "cc", "bcc", "subject", "text", "quoted", "sources", "attachments"]


def plain(column: pa.ChunkedArray) -> pa.ChunkedArray:
    """A column with 1 and 0 for true and false, and with no control characters."""
    if pa.types.is_boolean(column.type):
        return column.cast(pa.int8())
    if pa.types.is_string(column.type) or pa.types.is_large_string(column.type):
        return pc.replace_substring_regex(column, UNSAFE, STAND_IN)
    return column


def export_table(path: Path, table: pa.Table) -> None:
    def rows() -> Iterator[tuple]:
        for batch in table.to_batches(10_000):
            yield from zip(*(plain(column).to_pylist() for column in batch.columns), strict=True)

    write_sheet(path, table.column_names, rows())


def export_exhibits(path: Path, dossiers: Iterable[Dossier]) -> None:
    def rows() -> Iterator[list[object]]:
        for dossier in dossiers:
            who = dossier.who
            for number, exhibit in enumerate(dossier.exhibits, 1):
                mail = exhibit.message
                date = f"{mail.date:%Y-%m-%dT%H:%M:%SZ}" if mail.date else ""
                texts = [mail.message, date, mail.sender, *map(";".join, (mail.to, mail.cc, mail.bcc))]
                texts += [mail.subject, mail.text, mail.quoted, ";".join(mail.sources)]
                texts.append(";".join(attachment.name for attachment in mail.attachments))
                picked = [who.lead, who.rank, _cell(who.person), number, exhibit.part, exhibit.view]
                yield [*picked, *map(_cell, texts)]

    write_sheet(path, _EXHIBIT, rows())


def _cell(text: str) -> str:
    cut = f" [cut: {len(text) - MAX_CELL:,} more characters]" if len(text) > MAX_CELL else ""
    return visible(text[:MAX_CELL]) + cut
