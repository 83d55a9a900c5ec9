"""The tables of an export."""

from collections.abc import Iterable, Mapping, Sequence
from pathlib import Path

from tag_core.base.sheets import write_sheet
from tag_core.base.wording import visible
from tag_core.review.export.files import Produced
from tag_core.review.marks import COLUMNS as MARK_COLUMNS
from tag_core.review.marks import Mark, in_force, stamp
from tag_core.review.matters import QUERY_COLUMNS
from tag_core.review.review import Review
from tag_core.review.sampling import samples_of
from tag_core.search.export import COLUMNS, message_row

# A subject can give the advice away, and so can a source path, since files are often named after subjects.
_NOT_SECRET = ["message", "date", "sender", "to", "cc", "bcc"]


def write_produced(folder: Path, entries: Sequence[tuple[Produced, Mark]]) -> None:
    _write(
        folder / "messages.csv",
        ["number", *COLUMNS, "mark", "note", "who", "when", "file", "sha256", "source_hashes", "problem"],
        (
            [
                *(item.number, *message_row(item.message), mark.grade, mark.note, mark.who, stamp(mark.when)),
                *(item.file, item.sha256, ";".join(item.message.source_hashes), item.problem),
            ]
            for item, mark in entries
        ),
    )
    _write(
        folder / "attachments.csv",
        ["number", "name", "type", "size", "sha256", "file"],
        (
            [item.number, file.name, file.type, file.size, file.sha256, item.attached.get(place, "")]
            for item, _ in entries
            for place, file in enumerate(item.message.attachments)
        ),
    )


def write_withheld(folder: Path, review: Review, reasons: Mapping[int, str]) -> None:
    records = []
    for (row, reason), message in zip(
        reasons.items(), review.collection.index.fetch(list(reasons)), strict=True
    ):
        cells = dict(zip(COLUMNS, message_row(message), strict=True))
        records.append(
            [*(cells[name] for name in _NOT_SECRET), len(message.attachments), reason, review.marks[row].who]
        )
    records.sort(key=lambda record: (record[1], record[0]))
    _write(folder / "withheld.csv", [*_NOT_SECRET, "attachments", "reason", "who"], records)


def write_logs(folder: Path, review: Review, held: set[int]) -> None:
    """A note is left out if it was taken back, or if its message is withheld or no longer in the mail."""
    entries = review.entries
    kept, rows = set(in_force(entries)), review.collection.index.rows_of(entry.message for entry in entries)
    secret = [
        row < 0 or row in held or entry not in kept for entry, row in zip(entries, rows.tolist(), strict=True)
    ]
    _write(
        folder / "marks.csv",
        MARK_COLUMNS,
        (
            (entry.cells() | ({"note": "[withheld]"} if hidden and entry.note else {})).values()
            for entry, hidden in zip(entries, secret, strict=True)
        ),
    )
    own = [[review.matter.query, "", review.name, "", ""]] if review.matter.query else []
    _write(folder / "queries.csv", QUERY_COLUMNS, [*own, *review.matters.queries(review.name)])
    _write(
        folder / "samples.csv",
        ["sample", "who", "when", "message", "how"],
        (
            [name, sample.who, stamp(sample.when), message, how]
            for name, sample in samples_of(review).all.items()
            for how, messages in (("from the queue", sample.head), ("at random", dict(sample.drawn)))
            for message in messages
        ),
    )


def _write(path: Path, columns: Sequence[str], rows: Iterable[Iterable[object]]) -> None:
    write_sheet(
        path, columns, ([visible(cell) if isinstance(cell, str) else cell for cell in row] for row in rows)
    )
