"""Telling a sender's own words from the rest of a body."""

import re

from tag_core.parse.own_words.attributions import attributions, quote_mark
from tag_core.parse.own_words.banners import Span, earlier_mail, without_fields
from tag_core.parse.own_words.disclaimers import disclaimers
from tag_core.parse.own_words.signatures import signature_start

_QUOTED_LINES = re.compile(r"\n(?: ?>(?!From )| {2,8}[A-Za-z]{1,10}> )[^\n]*+(?:\n ?>[^\n]*+)*+")
_QUOTE_MARKS = re.compile(r"\n(?: ?>)++ ?")
_MAX_MARKS = 5
_MAX_FORWARDS = 30


def split_body(body: str) -> tuple[str, str]:
    """The sender's own words, and all the rest in its order. Only white space is lost."""
    text = "\n" + body.replace("\r\n", "\n").replace("\r", "\n")
    cut = found[0] if (found := earlier_mail(text)) else len(text)
    own, earlier = text[:cut], text[cut:]
    spans = [quote.span() for quote in _QUOTED_LINES.finditer(own)]
    marks = set()
    for start, end in attributions(own):
        mark = quote_mark(own, end)
        spans.append((start, end if mark else cut))
        marks.add(mark)
    for mark in sorted(marks - {"", ">"})[:_MAX_MARKS]:
        spans += [quote.span() for quote in re.finditer(rf"\n{re.escape(mark)}[^\n]*+", own)]
    own, rest = _take_out(own, spans + disclaimers(own))
    own = own.rstrip()
    end = signature_start(own)
    pieces = (piece.strip("\n") for piece in (*rest, own[end:], earlier))
    return own[:end].strip(), "\n".join(piece for piece in pieces if piece.strip()).rstrip()


def forwarded_text(quoted: str) -> str:
    """The first words that a mail passes on, without banners, header lines and quote marks."""
    text = "\n" + quoted
    first_quote = _QUOTED_LINES.search(text)
    starts = [span[0] for span in (earlier_mail(text), first_quote and first_quote.span()) if span]
    starts += [start for start, _ in attributions(text)[:1]]
    if not starts:
        return quoted.strip()
    text = _QUOTE_MARKS.sub("\n", "\n" + text[min(starts) :])  # what comes before is the sender's signature
    for _ in range(_MAX_FORWARDS):
        spans = [span for span in (earlier_mail(text), *attributions(text)[:1]) if span]
        start, end = min(spans, default=(len(text), len(text)))
        words = split_body(without_fields(text[:start]))[0]
        if any(map(str.isalnum, words)):
            return words
        if not spans:
            break
        text = "\n" + text[end:]
    return ""


def _take_out(text: str, spans: list[Span]) -> tuple[str, list[str]]:
    kept, taken, position = [], [], 0
    for start, end in sorted(spans):
        if end > position:
            kept.append(text[position:start])
            taken.append(text[max(start, position) : end])
            position = end
    return "".join([*kept, text[position:]]), taken
