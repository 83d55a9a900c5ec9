"""Cutting a query into operators, brackets, field names and terms."""

import re
from collections.abc import Iterator
from dataclasses import dataclass
from difflib import get_close_matches

from tag_core.search.syntax import FIELDS, MAX_QUERY, QueryError

QUOTES = '"\u201c\u201d\u201e\u00ab\u00bb\u300c\u300d\uff02'
_OPEN, _CLOSE = "(\uff08", ")\uff09"
# Between straight quotes, a quote is written twice. Typographic quotes are taken as people paste them.
QUOTED = rf'"(?:[^"{QUOTES[1:3]}]|"")*+[{QUOTES[:3]}]|[{QUOTES[1:]}][^{QUOTES}]*+[{QUOTES}]'
_TOKEN = re.compile(
    rf"""(?P<open>[{_OPEN}]) | (?P<close>[{_CLOSE}])
    | (?P<quoted>"(?:[^"]|"")*+"|{QUOTED}) (?:~(?P<gap>\d{{1,9}})|(?P<star>\*))?
    | (?P<unclosed>[{QUOTES}])
    | (?P<minus>-)(?=[^\s\d{_CLOSE}-])
    | (?P<field>[A-Za-z]+):(?!//|\\)
    | (?P<word>[^\s{_OPEN}{_CLOSE}{QUOTES}]+)""",
    re.VERBOSE,
)
_WORD = re.compile(rf"[^\s{_OPEN}{_CLOSE}{QUOTES}]+")
_NEAR = re.compile(r"NEAR|(?i:near|w)/(\d{1,9})")
_OPERATORS = {"AND": "AND", "&&": "AND", "OR": "OR", "|": "OR", "||": "OR", "NOT": "NOT"}
# What other programs call the same fields.
_OTHER_NAMES = {"sender": "from", "body": "own", "text": "own", "after": "date", "before": "date"}
_OTHER_NAMES |= {"since": "date", "until": "date", "file": "filename", "tag": "marked", "label": "marked"}


@dataclass(frozen=True)
class Token:
    kind: str  # open, close, field, word, quoted, AND, OR, NOT, NEAR or end
    text: str
    position: int
    gap: int | None = None  # of NEAR/5 or "a b"~5


def tokens(query: str) -> list[Token]:
    if len(query) > MAX_QUERY:
        raise QueryError(f"a query takes at most {MAX_QUERY:,} characters", query, MAX_QUERY)
    return [*_scan(query), Token("end", "", len(query))]


def _scan(query: str) -> Iterator[Token]:
    at, is_value = 0, False
    while found := _TOKEN.search(query, at):
        start, token = found.start(), _token(found, query, is_value)
        at = start + len(token.text) if token.kind == "word" else found.end()
        is_value = token.kind == "field"
        yield token


def _token(found: re.Match[str], query: str, is_value: bool) -> Token:
    start, text = found.start(), found[0]
    if found["unclosed"]:
        raise QueryError("this quotation mark is never closed", query, start)
    if found["quoted"]:
        inner = found["quoted"][1:-1].replace('""', '"') + (found["star"] or "")
        return Token("quoted", inner, start, int(found["gap"]) if found["gap"] else None)
    if found["open"] or found["close"]:
        return Token("open" if found["open"] else "close", text, start)
    word = bare[0] if (bare := _WORD.match(query, start)) else text
    if is_value and not query[start - 1].isspace():
        return Token("word", word, start)
    if found["minus"]:
        return Token("NOT", text, start)
    if name := found["field"]:
        if name.lower() in FIELDS:
            return Token("field", name.lower(), start)
        if query[found.end() : found.end() + 1].strip():  # "Re: the deal" names no field
            raise QueryError(_unknown_field(name.lower()), query, start)
    if near := _NEAR.fullmatch(word):
        return Token("NEAR", word, start, int(near[1]) if near[1] else None)
    if word.startswith("NEAR/"):
        raise QueryError("NEAR/ takes a number of words, as in NEAR/5", query, start)
    return Token(_OPERATORS.get(word, "word"), word, start)


def _unknown_field(name: str) -> str:
    likely = _OTHER_NAMES.get(name) or next(iter(get_close_matches(name, FIELDS, 1, 0.7)), None)
    advice = f"did you mean {likely}:?" if likely else f"the fields are {', '.join(FIELDS)}."
    return f"there is no field {name[:40]}: {advice} To find these words, put them in quotes"
