"""Closing paragraphs that recur under unrelated messages: disclaimers in any wording or language."""

import re
from collections.abc import Iterator

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from tag_core.base.short_hash import short_hash

MIN_USES = 5  # each under other words and another subject
_MIN_LENGTH = 120
_MAX_LENGTH = 4000
_MIN_WORDS_ABOVE = 4  # fewer may be the greeting of a form letter
_MAX_PARAGRAPHS = 4
_BREAK = re.compile(r"\n[ \t]*+\n\s*+")


def ending_uses(subject: str, text: str) -> list[tuple[int, int, int]]:
    """The key of each ending of `text`, beside hashes of the words above it and of the subject.

    Under a mere greeting the two hashes are 0, and the use does not count.
    """
    uses = []
    for start, key in _endings(text):
        if len(text[:start].split(None, _MIN_WORDS_ABOVE)) < _MIN_WORDS_ABOVE:
            uses.append((key, 0, 0))
        else:
            uses.append(
                (key, short_hash(text[:start]), short_hash(subject.rpartition(":")[2].strip().lower()))
            )
    return uses


def recurring_endings(uses: np.ndarray) -> set[int]:
    """The keys of the endings that recur, from rows of `ending_uses`."""
    uses = uses[uses[:, 1] != 0]
    table = pa.table(dict(zip(["ending", "above", "subject"], uses.T, strict=True)))
    counts = table.group_by("ending").aggregate([("above", "count_distinct"), ("subject", "count_distinct")])
    fewest = pc.min_element_wise(pc.field("above_count_distinct"), pc.field("subject_count_distinct"))
    return set(counts.filter(fewest >= MIN_USES)["ending"].to_pylist())


def without_endings(messages: pa.Table, recurring: set[int]) -> pa.Table:
    """`messages`, with each recurring ending moved from `text` to the start of `quoted`.

    Their column `endings` holds the keys of each text's endings.
    """
    affected = np.array(
        [not recurring.isdisjoint(keys or ()) for keys in messages["endings"].to_pylist()], bool
    )
    if not affected.any():
        return messages
    texts, quotes = (messages[name].filter(affected).to_pylist() for name in ("text", "quoted"))
    for row, text in enumerate(texts):
        start = next(start for start, key in _endings(text) if key in recurring)
        if not _is_greeting(text[:start]):
            texts[row], quotes[row] = text[:start].rstrip(), f"{text[start:]}\n{quotes[row]}".rstrip("\n")
    for name, values in (("text", texts), ("quoted", quotes)):
        column = pc.replace_with_mask(messages[name].combine_chunks(), pa.array(affected), pa.array(values))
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
            yield start, short_hash(text[start:].encode().translate(None, b" \t\n"))
