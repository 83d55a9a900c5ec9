"""What mail programs and employers add below a sender's words: signatures, disclaimers and footers."""

import re

_MARKED = re.compile(
    r"\n(?:-- ?\n|[ \t]*+(?:Sent (?:from|via|with) (?:my|Mail|Yahoo|Outlook|BlackBerry)\b"
    r"|Get Outlook for )[^\n]{0,70}+(?=\n|\Z))"
)
_PARAGRAPH = re.compile(r"\S[^\n]*+(?:\n[ \t]*+(?![-_*=+~]{10})\S[^\n]*+)*+")
_RULE = re.compile(r"\n[ \t]*+[-_*=+~]{10,}+")
_LEGAL_HINTS = ("intended", "in error", "addressee")
_LEGAL_OPENING = re.compile(
    r"^[\W_]*+(?:(?:this|the (?:information|contents?|preceding)|these)\b[^.]{0,60}?"
    r"\b(?:e-?mail|message|communication|transmi|document)|(?:confidential|privileged|disclaimer|notice|important"
    r"|caution|warning|legal|note)\b|if you (?:are not|have received))",
    re.IGNORECASE | re.MULTILINE,
)
_LEGAL_TERMS = re.compile(
    r"confidential|privileged|intended (?:recipient|only|solely|for the)|addressee|in error|prohibited"
    r"|notify (?:the sender|us)|unauthori[sz]ed|disclos|disseminat|delete"
)
_FOOTER = re.compile(
    r"unsubscribe|mailing list|listinfo|do you yahoo|get your (?:free|private)|sponsored by|msn |hotmail\.com"
    r"|yahoo! groups|sent from my",
    re.IGNORECASE,
)
_PHONE = re.compile(r"\d{3}[-.) /]{1,2}\d{3}[-. ]\d{4}|\+\d[\d ().-]{8,18}\d")
_NAME = re.compile(r"(?:[A-ZÀ-Þ][\w.'-]*+,? ++){1,3}[A-ZÀ-Þ][\w.'-]*+")
_LOWER_WORD = re.compile(r"(?<!\S)[a-z]++(?=[ ,.?!]|$)")
_ROOM_BELOW = {"\n-- \n": 2000, "\n--\n": 300}  # characters; a bare -- also serves as a rule
_SIGNATURE_LINES = 12


def signature_start(text: str) -> int:
    """Where the additions at the end of `text` begin, or its length. It starts with a line break."""
    end = len(text)
    for mark in _MARKED.finditer(text, max(0, end - 2000)):
        if len(text[mark.end() :].strip()) <= _ROOM_BELOW.get(mark[0], 0):
            end = mark.start()
            break
    for rule in reversed(list(_RULE.finditer(text, max(0, end - 900), end))):
        below = text[rule.end() : end]
        if below.strip() and (len(below) > 450 or not _FOOTER.search(below)):
            break
        end = rule.start()
    return _contact_block(text, end)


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
        terms = set(_LEGAL_TERMS.findall(" ".join(paragraph[0][start:].lower().split())))
        if len(terms) >= 3 and (opening or "intended recipient" in terms):
            spans.append((paragraph.start() + start, paragraph.end()))
    return spans


def _contact_block(text: str, end: int) -> int:
    """A name, then short lines that are no sentences, one of them with a telephone number."""
    if not _PHONE.search(text, max(0, end - 250), end):
        return end
    start, has_phone = end, False
    position = len(text[:end].rstrip())
    for _ in range(_SIGNATURE_LINES):
        above = text.rfind("\n", 0, position)
        line = text[above + 1 : position].strip()
        if above < 0 or len(line) > 70 or len(_LOWER_WORD.findall(line)) > 2 or line.endswith((":", "?")):
            break
        if not line and start < end:
            break
        if has_phone and _NAME.fullmatch(line):
            start = above
        has_phone = has_phone or bool(_PHONE.search(line))
        position = above
    introduced = text[:start].rstrip().endswith(":")
    return end if introduced else start
