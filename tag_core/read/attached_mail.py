"""Mail that is attached to mail. It is quoted in full, as if it had been forwarded in the body."""

from collections.abc import Iterable
from datetime import UTC

from tag_core.read.formats.mime.mail import read_attached
from tag_core.read.reader import Attachment, Copy

MAX_LEVELS = 20  # mail within mail; what lies deeper stays an attachment


def open_attached_mail(attachments: Iterable[Attachment]) -> tuple[list[str], list[Attachment]]:
    """The text of each attached mail, at any depth, and the attachments at any depth that are not mail."""
    texts, documents = [], []
    waiting = [(file, 1) for file in attachments][::-1]
    while waiting:
        file, level = waiting.pop()
        if mail := read_attached(file) if level <= MAX_LEVELS else None:
            texts.append(as_forwarded(mail))
            waiting += [(inner, level + 1) for inner in reversed(mail.attachments)]
        else:
            documents.append(file)
    return texts, documents


def as_forwarded(mail: Copy) -> str:
    date = f"{mail.date.astimezone(UTC):%Y-%m-%d %H:%M} UTC" if mail.date else ""
    fields = {"From": mail.from_header, "Date": date, "To": mail.to_header, "Cc": mail.cc_header}
    lines = [f"{name}: {value}" for name, value in fields.items() if value]
    return "\n".join(
        ["----- Forwarded message -----", *lines, f"Subject: {mail.subject}", "", mail.text, mail.quoted]
    )
