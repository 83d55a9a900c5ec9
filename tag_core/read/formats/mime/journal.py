"""Exchange journal reports: an envelope that lists every recipient, with the real mail attached."""

import re
from dataclasses import replace

from tag_core.read.formats.mime.headers import Fields
from tag_core.read.reader import Copy

_ADDRESS = r"[^\s<>,:\"@]++@[^\s<>,\"]++"
_SENDER = re.compile(rf"(?m)^Sender:(?:[^\n]*?({_ADDRESS}))?")
# Since Exchange 2007 each recipient has a line with a label. Before, they were listed below `Recipients:`.
_RECIPIENT = re.compile(
    rf"(?mi)^(?:To|Cc|Bcc|Recipient): *+({_ADDRESS})|^\s*+(?:\"[^\"\n]*+\" )?<smtp:({_ADDRESS})>"
)


def is_journal_report(fields: Fields, text: str) -> bool:
    marked = "x-ms-journal-report" in fields or "x-ms-exchange-generated-message-source" in fields
    return (marked or fields.get("content-identifier") == "ExJournalReport") and bool(_SENDER.search(text))


def journaled(report: Copy, mail: Copy) -> Copy:
    """The attached mail. Recipients whom only the envelope names, such as a list's members, become Bcc."""
    listed = [(labelled or older).lower() for labelled, older in _RECIPIENT.findall(report.text)]
    envelope = _SENDER.search(report.text)
    sender = (
        envelope[1].lower() if envelope and envelope[1] and "@" not in (mail.sender or "") else mail.sender
    )
    return replace(
        mail,
        path=report.path,
        sender=sender,
        bcc=(*mail.bcc, *listed),
        date=mail.date or report.date,
        draft=False,
    )
