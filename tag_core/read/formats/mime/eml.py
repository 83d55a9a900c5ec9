"""One mail in one file: .eml, Apple's .emlx, and the files of a maildir."""

import re
from collections.abc import Iterator

from tag_core.parse.settings import ParseSettings
from tag_core.read.reader import HEAD_BYTES, Item, RawMail, Skipped, SourceFile

_FIRST_FIELD = re.compile(
    rb"(?:\xef\xbb\xbf)?\s*+(?:(From [^\n]*+\n)|(\d{1,10}+) *+\n)?([A-Za-z][\w.-]*+[ \t]?:)"
)
_MAIL_FIELD = re.compile(
    rb"(?:[^\r\n][^\n]*+\n)*?(?:from|received|message-id|return-path|subject)[ \t]?:", re.IGNORECASE
)
_TABLES = (".csv", ".tsv")  # whose title may look like a field


def recognises(file: SourceFile) -> bool:
    first = _FIRST_FIELD.match(file.head)
    if not first or file.name.endswith(_TABLES):
        return False
    if (first[1] and not file.name.endswith(".eml")) or (first[2] and not file.name.endswith(".emlx")):
        return False
    return bool(_MAIL_FIELD.match(file.head, first.start(3)))


def read(file: SourceFile, settings: ParseSettings) -> Iterator[Item]:
    data = file.head if len(file.head) < HEAD_BYTES else file.stream.read(settings.max_message_bytes + 1)
    if len(data) > settings.max_message_bytes:
        yield too_large(file.path, settings)
    elif first := _FIRST_FIELD.match(data):
        end = first.start(3) + int(first[2]) if first[2] else len(data)  # .emlx starts with the length
        yield RawMail(file.path, data[first.start(3) : end])


def too_large(path: str, settings: ParseSettings) -> Skipped:
    return Skipped(path, f"larger than parse.max_message_mb ({settings.max_message_mb})")
