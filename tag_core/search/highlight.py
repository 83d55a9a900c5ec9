"""Where in a text the words of a query stand."""

import re
from bisect import bisect_left
from collections.abc import Iterable, Iterator

from tag_core.base.wording import one_line
from tag_core.search.syntax import WILDCARD, Near, Phrase
from tag_core.search.words import origins, spaced

Span = tuple[int, int]
_AROUND = 110  # characters of a snippet on each side of the match


def spans(text: str, sought: Iterable[Phrase | Near]) -> list[Span]:
    """The start and end of each match, in order, with those that overlap joined."""
    padded = f" {spaced(text)} "
    found = [span for node in sought for span in _matches(padded, node)]
    if not found:
        return []
    origin, joined = origins(text), list[Span]()
    for start, end in sorted(origin(start - 1, end - 1) for start, end in found):
        if joined and start < joined[-1][1]:
            start, end = joined[-1][0], max(end, joined.pop()[1])
        joined.append((start, end))
    return joined


def snippet(text: str, found: list[Span]) -> str:
    """One line around the place with the most different matches, or else the start of the text."""
    if not found:
        return one_line(text[:2000], 2 * _AROUND)

    def variety(first: int) -> int:
        close = found[first : bisect_left(found, (found[first][1] + _AROUND, 0))]
        return len({text[start:end].lower() for start, end in close})

    first, last = found[max(range(min(len(found), 200)), key=variety)]
    start, end = max(first - _AROUND, 0), last + _AROUND
    if start and (gap := re.search(r"\s", text[start : min(start + 20, first)])):
        start += gap.end()
    if gap := re.match(r"\w{1,20}", text[end : end + 20]):
        end += gap.end()
    return "…" * (start > 0) + one_line(text[start:end], 600) + "…" * (end < len(text))


def _matches(padded: str, node: Phrase | Near) -> Iterator[Span]:
    if isinstance(node, Phrase):
        yield from _occurrences(padded, node)
        return
    first, second = list(_occurrences(padded, node.first)), list(_occurrences(padded, node.second))
    reach = re.compile(rf"(?: ++[^ ]++){{0,{node.gap}}} *")
    for before, after in ((first, second), (second, first)):
        for span in before if after else ():
            limit = next(reach.finditer(padded, span[1])).end()
            if close := after[bisect_left(after, (span[1], 0)) : bisect_left(after, (limit + 1, 0))]:
                yield from (span, *close)


def _occurrences(padded: str, phrase: Phrase) -> Iterator[Span]:
    expression = re.compile(" " + " +".join(map(_expression, phrase.words)) + "(?= )")
    at = 0
    while found := expression.search(padded, at):
        yield (at := found.start() + 1), found.end()


def _expression(word: str) -> str:
    """Each piece between wildcards is taken at its first place, so no long word makes the search crawl."""
    first, *others = map(re.escape, word.split(WILDCARD))
    middle = "".join(f"(?>[^ ]*?{piece})" for piece in others[:-1])
    return f"{first}{middle}[^ ]*{others[-1]}" if others else first
