"""Subject lines without the marks that mail programs put before a reply or a forward."""

import re

_WORDS = (
    "re|fwd?|aw|wg|antw|antwort|doorst|sv|vs|vb|vl|tr|rv|res|enc|rif|r|i|odp|pd|ynt|ilt|vá|továbbítás|atb"
    "|отв|ответ|пересл|απ|σχετ|πρθ|השב|הועבר|رد|回复|回覆|答复|答覆|转发|轉寄|轉發|返信|転送|회신|답장|전달"
)
_MARKS = re.compile(rf"(?:\s*+(?:{_WORDS})[:\uff1a])++", re.IGNORECASE)
_COUNTED_MARK = re.compile(rf"\s*+(?:{_WORDS})(?:\[\d+\]|\(\d+\)|\s):", re.IGNORECASE)  # Re[2]: or TR :
_TAG = re.compile(r"\s*+\[[^\[\]]{1,40}\]")


def without_reply_marks(subject: str) -> str:
    """The subject after any `Re:` or `Fwd:`, in any of the common languages. Its spaces stay.

    >>> without_reply_marks("RE: AW: Fwd: Tax: last year")
    ' Tax: last year'
    """
    marks = _MARKS.match(subject)
    return subject[marks.end() :] if marks else subject


def subject_key(subject: str) -> tuple[str, bool]:
    """What the subjects of one conversation share, and whether this one is marked as a reply or forward.

    Tags in brackets are left out too, since lists and gateways add them to only some of its mails.

    >>> subject_key("[EXTERNAL] Re[2]: [finance]  The Ledger")
    ('the ledger', True)
    """
    position, marked = 0, False
    while found := (
        _MARKS.match(subject, position)
        or _COUNTED_MARK.match(subject, position)
        or _TAG.match(subject, position)
    ):
        marked = marked or found.re is not _TAG
        if found.re is _TAG and found.end() >= len(subject.rstrip()):
            break
        position = found.end()
    return " ".join(subject[position:].casefold().split()), marked
