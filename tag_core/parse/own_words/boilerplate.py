"""Closing paragraphs that recur under unrelated messages: disclaimers in any wording or language."""

import re
from array import array
from collections.abc import Iterable, Iterator
from pathlib import Path

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from tag_core.base.disk_sort import sorted_on_disk

MIN_USES = 5  # each under other words and another subject
_MIN_LENGTH = 120
_MAX_LENGTH = 4000
_MIN_WORDS_ABOVE = 4  # fewer may be the greeting of a form letter
_MAX_PARAGRAPHS = 4
_BREAK = re.compile(r"\n[ \t]*+\n\s*+")


def recurring_endings(messages: Iterable[pa.Table], scratch: Path) -> set[int]:
    """The keys of the endings that recur in the `text` of `messages`. They hold within this process."""
    recurring: set[int] = set()
    fewest = pc.min_element_wise(pc.field("above_count_distinct"), pc.field("subject_count_distinct"))
    for seen in sorted_on_disk(map(_uses, messages), ["ending"], scratch):
        uses = seen.group_by("ending").aggregate([("above", "count_distinct"), ("subject", "count_distinct")])
        recurring.update(uses.filter(fewest >= MIN_USES)["ending"].to_pylist())
    return recurring


def _uses(messages: pa.Table) -> pa.Table:
    """The key of each ending, beside hashes of the words above it and of its subject."""
    endings, above, subjects = array("q"), array("q"), array("q")
    messages = messages.filter(pc.greater(pc.binary_length(messages["text"]), _MIN_LENGTH))
    for subject, text in zip(messages["subject"].to_pylist(), messages["text"].to_pylist(), strict=True):
        for start, key in _endings(text):
            if len(text[:start].split(None, _MIN_WORDS_ABOVE)) >= _MIN_WORDS_ABOVE:
                endings.append(key)
                above.append(hash(text[:start]))
                subjects.append(hash(subject.rpartition(":")[2].strip().lower()))
    columns = {"ending": endings, "above": above, "subject": subjects}
    return pa.table({name: np.asarray(column) for name, column in columns.items()})


def without_endings(messages: pa.Table, recurring: set[int]) -> pa.Table:
    """`messages`, with each recurring ending moved from `text` to the start of `quoted`."""
    if not recurring:
        return messages
    texts, moved = messages["text"].to_pylist(), [""] * len(messages)
    for row, (text, sender) in enumerate(zip(texts, messages["sender"].to_pylist(), strict=True)):
        start = next((start for start, key in _endings(text) if key in recurring), None) if sender else None
        if start and not _is_greeting(text[:start]):
            texts[row], moved[row] = text[:start].rstrip(), text[start:] + "\n"
    quoted = pc.utf8_rtrim(pc.binary_join_element_wise(pa.array(moved), messages["quoted"], ""), "\n")
    for name, column in (("text", pa.array(texts)), ("quoted", quoted)):
        messages = messages.set_column(messages.schema.get_field_index(name), name, column)
    return messages


def _is_greeting(words: str) -> bool:
    return len(words) < 40 and words.rstrip().endswith((",", ":")) and "\n" not in words.strip()


def _endings(text: str) -> Iterator[tuple[int, int]]:
    """Where each ending that starts with a long paragraph begins, and its key. The longest comes first."""
    if len(text) <= _MIN_LENGTH:
        return
    starts = [gap.end() for gap in _BREAK.finditer(text, max(0, len(text) - _MAX_LENGTH))][-_MAX_PARAGRAPHS:]
    for start, end in zip(starts, [*starts[1:], len(text)], strict=False):
        if end - start >= _MIN_LENGTH:
            yield start, hash(text[start:].encode().translate(None, b" \t\n"))
