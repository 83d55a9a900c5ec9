"""Legal notices in English. Those in other languages are found because they recur: see boilerplate.py."""

import re

_PARAGRAPH = re.compile(r"\S[^\n]*+(?:\n[ \t]*+(?![-_*=+~]{10})\S[^\n]*+)*+")
_LEGAL_HINTS = ("intended", "in error", "addressee")
_LEGAL_OPENING = re.compile(
    r"^[\W_]*+(?:(?:this|the (?:information|contents?|preceding)|these)\b[^.]{0,60}?"
    r"\b(?:e-?mail|message|communication|transmi|document)|(?:confidential|privileged|disclaimer|notice"
    r"|important"
    r"|caution|warning|legal|note)\b|if you (?:are not|have received))",
    re.IGNORECASE | re.MULTILINE,
)
_LEGAL_TERMS = re.compile(
    r"confidential|privileged|intended (?:recipient|only|solely|for the)|addressee|in error|prohibited"
    r"|notify (?:the sender|us)|unauthori[sz]ed|disclos|disseminat|delete"
)
# A notice speaks to a stranger who got the mail by accident, and each of its sentences is about the mail.
_TO_A_STRANGER = re.compile(
    r"recipient|addressee|in error|by mistake|entity|(?:whom|which) (?:it is|they are) addressed"
)
_ABOUT_THE_MAIL = re.compile(
    r"e-?mail|message|communicat|transmi|attach|information|document|contents?\b|material|recipient|addressee"
    r"|sender|in error|prohibited|unauthori[sz]ed|unlawful|illegal|confidential|privileg|virus|liab|responsib"
    r"|thank you for|opinions|views|intended|privacy|legal|\btax|penalt|monitor|accura|cop(?:y|ies)|notif"
    r"|cooperation|reli(?:ance|ed)|@|www\.|http"
)
_SENTENCE_END = re.compile(r"(?<=[a-z)]{2})(?<![Ii]nc|[Ll]td|etc|plc)(?<![Cc]orp)[.!?]\s++")


def disclaimers(text: str) -> list[tuple[int, int]]:
    """The spans of the legal notices in `text`."""
    if not any(hint in text for hint in _LEGAL_HINTS) and "INTENDED" not in text:
        return []
    spans = []
    for paragraph in _PARAGRAPH.finditer(text):
        if not 80 < len(paragraph[0]) < 3000:
            continue
        notice = " ".join(paragraph[0].lower().split())
        if not any(hint in notice for hint in _LEGAL_HINTS):
            continue
        opening = _LEGAL_OPENING.search(paragraph[0])
        start = opening.start() if opening else 0
        notice = " ".join(paragraph[0][start:].lower().split())
        terms = set(_LEGAL_TERMS.findall(notice))
        if len(terms) >= 3 and (opening or "intended recipient" in terms) and _TO_A_STRANGER.search(notice):
            spans += _impersonal(text, paragraph.start() + start, paragraph.end())
    return spans


def _impersonal(text: str, start: int, end: int) -> list[tuple[int, int]]:
    """The stretches of a notice between any sentences that the sender put into it."""
    spans, position = [], start
    for stop in [*(gap.end() for gap in _SENTENCE_END.finditer(text, start, end)), end]:
        words = text[position:stop].lower().split()
        if "i" in words or (len(words) > 3 and not _ABOUT_THE_MAIL.search(" ".join(words))):
            spans.append((start, position))
            start = stop
        position = stop
    return [span for span in (*spans, (start, end)) if span[0] < span[1]]
