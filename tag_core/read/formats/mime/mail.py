"""RFC 822 bytes to a copy of a message, with its attachments."""

from hashlib import sha256

from tag_core.base.errors import TagError
from tag_core.read.formats.mime.body import body_of
from tag_core.read.formats.mime.eml import mail_start, without_utf16
from tag_core.read.formats.mime.envelope import addressed_copy
from tag_core.read.formats.mime.journal import is_journal_report, journaled
from tag_core.read.formats.mime.parts import parse_parts
from tag_core.read.formats.outlook.msg import is_msg, parse_msg
from tag_core.read.formats.wrappers import with_body
from tag_core.read.reader import Attachment, Copy, RawMail, Skipped

_MAIL_TYPES = ("message/rfc822", "message/global", "message/news")


def parse_mail(mail: RawMail) -> Copy | Skipped:
    """The message, with its whole body in `text`. Attached mail is listed, but not opened."""
    copy = _parsed(mail.path, mail.data)
    if isinstance(copy, Copy):
        if not (copy.sender or copy.draft):
            return Skipped(mail.path, "no sender")
        copy.sha256 = sha256(mail.data).hexdigest()
    return copy


def read_attached(file: Attachment, in_journal: bool = False) -> Copy | None:
    """The mail that an attachment is, if it is one."""
    name, copy = file.name.lower(), None
    if is_msg(file.content) and (name.endswith(".msg") or file.type == "application/vnd.ms-outlook"):
        copy = parse_msg("", file.content)
    elif file.type in _MAIL_TYPES or (name.endswith(".eml") and mail_start(file.content) is not None):
        copy = _parsed("", file.content, in_journal)
    return copy if isinstance(copy, Copy) else None


def _parsed(path: str, data: bytes, in_journal: bool = False) -> Copy | Skipped:
    try:
        data = without_utf16(data)
        root, fields, headers = parse_parts(data[mail_start(data) :])
        copy = with_body(addressed_copy(path, fields, headers), body_of(root))
        if not in_journal and len(copy.attachments) == 1 and is_journal_report(fields, copy.text):
            mail = read_attached(copy.attachments[0], in_journal=True)
            return journaled(copy, mail) if mail else copy
    except TagError as error:
        return Skipped(path, str(error))
    except Exception as error:  # `email` and lxml promise no kinds of error, and one mail must not end a run
        return Skipped(path, "damaged or unreadable", f"{type(error).__name__}: {error}"[:200])
    return copy
