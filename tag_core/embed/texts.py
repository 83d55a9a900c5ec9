"""The distinct texts of the mail in scope: all that embedding depends on."""

from collections.abc import Iterator
from pathlib import Path

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from tag_core.base.disk_sort import in_groups_of, key_starts, sorted_on_disk
from tag_core.base.store import open_table, table_writer
from tag_core.base.subject_lines import without_reply_marks
from tag_core.base.workers import Workers, drawn_ahead, map_shards, workers_for
from tag_core.parse.own_words.quotes import forwarded_text

TEXT_COLUMNS = ["subject", "text", "quoted"]
MAX_CHARACTERS = 4000  # about a thousand tokens
NO_TEXT = -1
TEXTS = pa.schema([("text", pa.large_string())])
_ROW_GROUP = 8192


def wording(subject: str | None, text: str | None, quoted: str | None) -> str | None:
    """The subject line, then what the sender wrote or, failing that, forwarded."""
    words = f"{without_reply_marks(subject or '')} {(text or '').strip() or forwarded_text(quoted or '')}"
    return " ".join(words[: 4 * MAX_CHARACTERS].split())[:MAX_CHARACTERS] or None


def text_columns(messages: Path, rows: np.ndarray) -> Iterator[pa.Table]:
    """The TEXT_COLUMNS of the messages at the ascending `rows`, a few thousand at a time."""
    start = 0
    with open_table(messages) as file:
        for group in range(file.num_row_groups):
            size = file.metadata.row_group(group).num_rows
            first, last = np.searchsorted(rows, [start, start + size])
            if first < last:
                yield file.read_row_group(group, TEXT_COLUMNS, use_threads=False).take(
                    rows[first:last] - start
                )
            start += size


def wordings(messages: Path, rows: np.ndarray, workers: Workers = 1) -> Iterator[pa.Array]:
    return map_shards(_wordings, map(_without_unused_quotes, text_columns(messages, rows)), workers)


def _without_unused_quotes(mail: pa.Table) -> pa.Table:
    """Quotations are most of the bytes, and count only where the sender wrote nothing."""
    written = pc.match_substring_regex(mail["text"], r"\w").fill_null(False)
    return mail.set_column(TEXT_COLUMNS.index("quoted"), "quoted", pc.if_else(written, "", mail["quoted"]))


def _wordings(mail: pa.Table) -> pa.Array:
    return pa.array(map(wording, *mail.to_pydict().values()), pa.large_string())


def write_texts(
    messages: Path, rows: np.ndarray, output: Path, read: bool, workers: Workers = 1
) -> np.ndarray:
    """Store the sorted distinct texts of the messages at `rows`, and return each one's row among them.

    With `read` off, as for a detector that reads no text, there are none.
    """
    places = np.full(len(rows), NO_TEXT, np.int32)

    def listed() -> Iterator[pa.Table]:
        """A text that many mails share is listed once in each batch, with all of them."""
        done = 0
        for texts in wordings(messages, rows, workers_for(len(rows), workers)) if read else ():
            table = pa.table({"text": texts, "mail": np.arange(done, done + len(texts))}).drop_null()
            yield table.group_by("text", use_threads=False).aggregate([("mail", "list")])
            done += len(texts)

    def distinct() -> Iterator[pa.Table]:
        done = 0
        for piece in sorted_on_disk(listed(), ["text"], output.parent):
            texts, mail = piece["text"], piece["mail_list"].combine_chunks()
            starts = key_starts(texts)
            numbers = done + np.repeat(np.arange(len(starts) - 1), np.diff(starts))
            places[mail.flatten().to_numpy()] = np.repeat(numbers, mail.value_lengths())
            yield pa.table([texts.take(starts[:-1])], schema=TEXTS)
            done += len(starts) - 1

    with table_writer(output, TEXTS) as writer:
        for texts in drawn_ahead(in_groups_of(_ROW_GROUP, distinct())):
            writer.write_table(texts)
    return places
