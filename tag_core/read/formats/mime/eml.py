"""One mail in one file: .eml, Apple's .emlx, and the files of a maildir."""

import re
from codecs import BOM_UTF16_BE, BOM_UTF16_LE
from collections.abc import Iterator

from tag_core.base.decoding import decode
from tag_core.parse.settings import ParseSettings
from tag_core.read.reader import HEAD_BYTES, Item, RawMail, Skipped, SourceFile

_FIRST_FIELD = re.compile(
    rb"(?:\xef\xbb\xbf)?\s*+(?:(From [^\r\n]*+)[\r\n]++|(\d{1,10}+) *+\r?\n|([^\r\n:]{1,200}+)[\r\n]++)?"
    rb"([A-Za-z][\w.-]*+[ \t]?:)"
)
_MAIL_FIELD = re.compile(
    rb"(?:[^\r\n]++(?:\r*+\n|\r))*?(?:from|received|message-id|return-path|subject)[ \t]?:", re.IGNORECASE
)
_FIELDS = re.compile(rb"[\r\n](from|date|received|message-id|mime-version):", re.IGNORECASE)
_TABLES = (".csv", ".tsv")  # whose title may look like a field


def recognises(file: SourceFile) -> bool:
    head = without_utf16(file.head)
    first = _FIRST_FIELD.match(head)
    if not first or file.name.endswith(_TABLES):
        return False
    if (first[1] and not file.name.endswith(".eml")) or (first[2] and not file.name.endswith(".emlx")):
        return False
    # A note may have a title above a pasted mail, so a line above the headers takes more evidence.
    if first[3] and not file.name.endswith(".eml") and len(set(_FIELDS.findall(head))) < 3:
        return False
    return mail_start(head) is not None


def read(file: SourceFile, settings: ParseSettings) -> Iterator[Item]:
    data = file.head if len(file.head) < HEAD_BYTES else file.stream.read(settings.max_message_bytes + 1)
    if len(data) > settings.max_message_bytes:
        yield too_large(file.path, settings)
    elif (first := _FIRST_FIELD.match(data)) and first[2]:  # .emlx starts with the length of the mail
        yield RawMail(file.path, data[first.start(4) : first.start(4) + int(first[2])])
    else:
        yield RawMail(file.path, data)


def mail_start(data: bytes) -> int | None:
    """Where the header fields begin, if `data` starts as a mail does."""
    first = _FIRST_FIELD.match(data)
    return first.start(4) if first and _MAIL_FIELD.match(data, first.start(4)) else None


def without_utf16(data: bytes) -> bytes:
    """Notepad and PowerShell save a whole mail in UTF-16, headers and all."""
    return decode(data).encode() if data.startswith((BOM_UTF16_LE, BOM_UTF16_BE)) else data


def too_large(path: str, settings: ParseSettings) -> Skipped:
    return Skipped(path, f"larger than parse.max_message_mb ({settings.max_message_mb})")
