"""Lines such as `On Monday, Ann wrote:`. Every function takes text that starts with a line break."""

import re

from tag_core.parse.own_words.banners import Span

_LAST_COLON = re.compile(r":[ \t\u200f\u202c]*+(?=\n|\Z)")
_TIME = re.compile(r"\d:\d\d|\d\.\d\d(?![\d.])")
_DAY = re.compile(r"\d[/.-]\d+[/.-]\d|(?<!\d)(?:19|20)\d\d(?!\d)")
_ADDRESS = re.compile(r"<\s?[^\s<>@]++@[^\s<>]++\s?>")
_WROTE = re.compile(
    r"(?:wrote|writes|a écrit|escribió|escreveu|ha scritto|(?:schrieb|schreef|skrev|kirjoitti)[^\n:]{0,120}+"
    r"|napisał(?:\(-?a\)|a)?|pisze|napsal(?:\(a\)|a)?|írta|yazdı|пишет|писал(?:\(а\))?|έγραψε|写道|寫道|작성)"  # noqa: RUF001
    r"[ \xa0]?:[ \t]*+\Z"
)
_OPENS_ATTRIBUTION = re.compile(r"[ \t]*+(?:--- )?(?:On|At|Am|Le|El|Em|Il|Op|Den|In a message dated) ")
_QUOTE_MARK = re.compile(
    r"\s*?(?:\n[^\n]{1,20}\s*?)??\n(?:( {0,8}[A-Za-z]{0,10}>)|( ?(?:[|:)}%#]|[^\w\s]{1,2}\]))[^\n]*+\n\2)"
)
_DATED = re.compile(r"\d:\d\d|\d[/.-]\d+[/.-]\d|\b(?:19|20)\d\d\b")


def attributions(text: str) -> list[Span]:
    """The spans of lines such as `On Monday, Ann wrote:`, which may be wrapped over two."""
    spans: list[Span] = []
    text = text.replace("\uff1a", ":")  # the wide colon of Chinese and Japanese
    for colon in _LAST_COLON.finditer(text):
        start = text.rfind("\n", max(0, colon.start() - 300), colon.start())
        if start < 0 or text[start + 1 : start + 9].lstrip(" ").startswith(">"):
            continue
        above = text.rfind("\n", max(0, start - 200), start)
        if not _WROTE.search(text, start, colon.end()):
            if (start := _in_any_language(text, above, start, colon.end())) >= 0:
                spans.append((start, colon.end()))
            continue
        if above >= 0 and not _OPENS_ATTRIBUTION.match(text, start + 1) and _opens(text[above + 1 : start]):
            start = above
        line = text[start + 1 : colon.end()]
        if _opens(line) or "@" in line or _TIME.search(line) or quote_mark(text, colon.end()):
            spans.append((start, colon.end()))
    return spans


def _in_any_language(text: str, above: int, start: int, end: int) -> int:
    """Where an attribution starts that is known only by its time and address, or -1.

    It is the line from `start` to `end`, or that line and the one `above` it.
    """
    is_marked = quote_mark(text, end).strip() == ">"
    for first in (start, above)[: 1 + (above >= 0 and not text.startswith("\n>", above))]:
        words = text[first:end]
        timed, addressed = _TIME.search(words), _ADDRESS.search(words)
        if timed and _DAY.search(words) and (addressed or (is_marked and first == start)):
            return first
    return start if is_marked and _ADDRESS.search(text, start, end) else -1


def quote_mark(text: str, position: int) -> str:
    """The mark, such as `>`, `|` or `AR>`, on the lines that follow an attribution, if they have one."""
    mark = _QUOTE_MARK.match(text, position, position + 400)
    return (mark[1] or mark[2]) if mark else ""


def _opens(line: str) -> bool:
    return bool(_OPENS_ATTRIBUTION.match(line) and _DATED.search(line))
