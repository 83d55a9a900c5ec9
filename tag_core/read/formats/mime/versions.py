"""Choosing among the versions of one body, such as plain text and HTML."""

import re
from collections.abc import Callable, Sequence

Version = Callable[[], str]  # turning HTML or RTF into text is slow, so it is done only if need be

_LONGEST_STUB = 2000  # characters
_LINK = re.compile(r"(?:https?|mailto|cid):\S+")  # which plain text spells out, and HTML hides
_WORD = re.compile(r"[\u2e80-\ud7ff]|[^\W_]+")  # scripts without spaces count by the letter


def fullest(versions: Sequence[Version]) -> tuple[str, str]:
    """The first version, unless a later one has mostly other words.

    The second result is the version that gave way, if it has words of its own.

    >>> fullest([lambda: "Please enable HTML", lambda: "Pay him on Friday"])
    ('Pay him on Friday', 'Please enable HTML')
    """
    text, aside = "", ""
    for version in versions:
        if len(text) > _LONGEST_STUB:
            break
        other = version()
        if not text.strip():
            text = other
            continue
        words, others = _words(text), _words(other)
        if others - words and 2 * len(words & others) < max(len(words), len(others)):
            text, aside = other, text.strip() if words - others else aside
    return text, aside


def _words(text: str) -> set[str]:
    return set(_WORD.findall(_LINK.sub("", text.lower())))
