"""Where an earlier mail begins inside a body: at a banner or a block of header lines.

Every function takes text that starts with a line break, which lets each pattern start with one too.
"""

import re

from tag_core.parse.own_words.languages import BANNER_WORDS, FORWARD_LINES, KIND_OF_LABEL

Span = tuple[int, int]

_BANNER_REST = r"[^\n-]{0,200}+(?:-(?!-)[^\n-]{0,80}+){0,4}+(?:\n[^\n-]{0,80}+(?=---))?+-*+"
# A pattern that starts with a fixed string is found far sooner than one that starts with a choice.
_BANNERS = (
    re.compile(rf"--(?<!---)-*+ ?+(?i:{BANNER_WORDS}){_BANNER_REST}"),
    re.compile(rf"__(?<!___)_*+ ?+(?i:{BANNER_WORDS})[^\n]*+"),
    re.compile(
        rf"\n(?:(?:{FORWARD_LINES})[:\uff1a]"
        r"| ?>>> [^\n]{3,150}\d:\d\d[^\n]{0,12}>>>)"
    ),
)
_LABEL = (
    r"\n[ \t\u200e\u200f\u202b]*+\*?+([^\W\d][^\s:\uff1a]{0,13}+(?: [^\s:\uff1a]{1,7}+)??)"
    r"(?: el| em| by)?+[ \xa0]?+[:\uff1a]"
)
_FIELD = re.compile(rf"{_LABEL}([^\n]*+)")
# In a language that is not listed: an author with an address, then three more labelled lines.
_ANY_BLOCK = re.compile(
    rf"{_LABEL}[^\n<\[]{{0,100}}+(?:<|\[mailto:)[^\s@]++@[^\n]*+((?:{_LABEL}[^\n]*+){{3,6}}+)"
)
_YEAR = re.compile(r"(?<!\d)(?:19|20)\d\d(?!\d)")
_LIST_RUNS_ON = re.compile(r"(?:\n[ \t]*+\S[^\n]*+)*+\s*+")
_LINE_RUNS_ON = re.compile(r"(?:\n[ \t]*+\S[^\n]*+){0,2}+\s*+")
_MORE_FIELDS = re.compile(r"(?:\n[A-Z][a-zA-Z]*+(?:-\w++)++:[^\n]*+(?:\n[ \t]++\S[^\n]*+)*+)*+")
_ANY_FIELD = re.compile(r"\s*+([A-Z][\w-]{1,40}+):[^\n]*+(?:\n[ \t]++\S[^\n]*+)*+")
_INDENTED = re.compile(r"[^\n]*+(?:\n {10,}+\S[^\n]*+)*+")
_TIME = re.compile(r"\d:\d\d")
# Lotus Notes names the author and the time above the To line, with no label.
_NOTES_STAMP = re.compile(
    r"\d[/.-]\d\d?[/.-]\d{2,4}\s+\d\d?:\d\d(?::\d\d)?(?:\s+[AP]M)?(?:\s+[A-Z]{2,4}\d?)?[ \t]*+"
    r"(?:\n[ \t]*+(?:Please respond to|Sent by:)[^\n]*+(?:\n[^\n]++)?)?\s*+\Z"
)
_LETTERHEAD = re.compile(r"\n\t[^\n]{1,60}\n\t\Z|\n[ \t]*+[-_]{5,}+(?: ?[^\W\d_][^\n-]{3,40}+-{5,}+)?\s*+\Z")


def earlier_mail(text: str) -> Span | None:
    """The span of the first banner or header block. All that follows belongs to earlier mail."""
    found = None
    end = len(text)
    for pattern in _BANNERS:
        position = 0
        while banner := pattern.search(text, position, end):
            line = text.rfind("\n", 0, banner.start() + 1)
            if line == banner.start() or not text[line + 1 : line + 9].lstrip(" \t").startswith(">"):
                found, end = banner.span(), banner.start()
                break
            position = text.find("\n", banner.end())
            if position < 0:
                break
    if columns := _notes_columns(text, end):
        found, end = columns, columns[0]
    return _header_block(text, end) or found


def without_fields(text: str) -> str:
    """`text` without the header lines at its start."""
    position = 0
    while (line := _ANY_FIELD.match(text, position)) and (line[1] in KIND_OF_LABEL or "-" in line[1]):
        position = line.end()
    return text[position:]


def _notes_columns(text: str, end: int) -> Span | None:
    """Lotus Notes can set the author in a column to the left of To, cc and Subject."""
    subject = text.find("   Subject:", 0, end)
    to = text.rfind("  To:", 0, max(0, subject))
    if to < 0 or text.find("  cc:", to, subject) < 0:
        return None
    start = text.rfind("\n", 0, to)
    if to - start < 20 or ">" in text[start : start + 3]:
        return None
    for _ in range(3):
        above = text.rfind("\n", 0, start)
        if above < 0 or not text[above:start].strip() or not text.startswith(("\n ", "\n\t"), above):
            break
        start = above
    below = _INDENTED.match(text, subject)
    return start, below.end() if below else subject


def _header_block(text: str, end: int) -> Span | None:
    block: list[re.Match[str]] = []
    for line in _FIELD.finditer(text, 0, end):
        if line[1] not in KIND_OF_LABEL:
            other = (
                _ANY_BLOCK.match(text, line.start(), end)
                if "@" in line[2] and "-" not in line[1] and not block
                else None
            )
            if other and _TIME.search(other[2]) and _YEAR.search(other[2]) and other[3] not in KIND_OF_LABEL:
                return _with_letterhead(text, other.start()), other.end()
            continue
        if block:
            runs_on = _LIST_RUNS_ON if KIND_OF_LABEL[block[-1][1]] in ("to", "cc") else _LINE_RUNS_ON
            ended = KIND_OF_LABEL[block[-1][1]] == "subject" and text[block[-1].end() : line.start()].count(
                "\n"
            )
            if ended or not runs_on.fullmatch(text, block[-1].end(), line.start()):
                if span := _as_mail(text, block):
                    return span
                block = []
        block.append(line)
    return _as_mail(text, block)


def _as_mail(text: str, block: list[re.Match[str]]) -> Span | None:
    """The block's span if it heads a mail, and not a memo, an agenda or an itinerary."""
    kinds = {KIND_OF_LABEL[line[1]] for line in block}
    if len(kinds) < 2 or kinds.isdisjoint(("from", "to")):
        return None
    start, end = block[0].start(), block[-1].end()
    stamp = _NOTES_STAMP.search(text, max(0, start - 250), start)
    addressed, timed = "@" in text[start:end], _TIME.search(text, start, end)
    if "subject" in kinds:
        if not (stamp or addressed or timed or "cc" in kinds or any(line[1] == "Sent" for line in block)):
            return None
    elif not (stamp or (addressed and timed and "from" in kinds)):
        return None
    if stamp:
        start = _author_line(text, stamp.start())
    more = _MORE_FIELDS.match(text, end)
    return _with_letterhead(text, start), more.end() if more else end


def _with_letterhead(text: str, start: int) -> int:
    above = _LETTERHEAD.search(text, max(0, start - 120), start)
    return above.start() if above else start


def _author_line(text: str, stamp: int) -> int:
    start = text.rfind("\n", 0, stamp)
    for _ in range(3):
        line = text[start:stamp].lstrip()
        above = text.rfind("\n", 0, start)
        continues = line[:1] in "<0123456789" or line.startswith(("on ", "Sent by:"))
        if not continues or above < 0 or not text[above:start].strip():
            break
        start = above
    return start
