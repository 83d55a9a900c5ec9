"""What mail programs and lists add below a sender's words: signatures and footers."""

import re

_MARKED = re.compile(
    r"\n(?:-- ?\n|[ \t]*+(?:Sent (?:from|via|with) (?:my|Mail|Yahoo|Outlook|BlackBerry)\b"
    r"|Get Outlook for )[^\n]{0,70}+(?=\n|\Z))"
)
_RULE = re.compile(r"\n[ \t]*+[-_*=+~]{10,}+")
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
