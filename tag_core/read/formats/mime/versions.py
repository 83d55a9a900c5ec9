"""Choosing among the versions of one body, such as plain text and HTML."""

import re
from collections.abc import Callable, Sequence

Version = Callable[[], str]  # turning HTML or RTF into text is slow, so it is done only if need be

_LONGEST_STUB = 2000  # characters
_WORD = re.compile(r"[\u2e80-\ud7ff]|[^\W_]+")  # scripts without spaces count by the letter


def fullest(versions: Sequence[Version]) -> tuple[str, str]:
    """The first version, unless it lacks most words of a later one; and a version that lost but says more.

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
        words, others = set(_WORD.findall(text.lower())), set(_WORD.findall(other.lower()))
        if 2 * len(others - words) > len(others):
            text, aside = other, text.strip() if words - others else aside
    return text, aside
