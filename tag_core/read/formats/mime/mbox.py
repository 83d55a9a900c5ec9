"""Mbox files, Gmail Takeout among them."""

import re
from collections.abc import Iterator
from typing import IO

from tag_core.parse.settings import ParseSettings
from tag_core.read.formats.mime.eml import too_large
from tag_core.read.reader import Item, RawMail, SourceFile

_START = re.compile(rb"(?:\xef\xbb\xbf)?\s*+From [^\r\n]*+(?:\r*+\n|\r)(?:>?[!-9;-~]++[ :]|[\r\n])")
# Not every writer escapes `From ` in a body. So a separator also has a time or just one word, and then a
# field. Unless its date has the usual form, one of the fields must be one that mail has.
_SEPARATOR = re.compile(
    rb"From (?<=[\r\n]From )"
    rb"(?:(?=[^\r\n]{0,300}\d:\d\d)[^\r\n]{0,400}+"
    rb"|\S{0,300}+ ?)(?=(?:\r{0,2}\n|\r)(?:>From |[!-9;-~]{1,80}+:))"
)
_MAIL_FIELD = re.compile(
    rb"(?:[^\r\n]++(?:\r*+\n|\r))+?(?:(?:from|received|return-path|message-id|date|subject|status|delivered-to)"
    rb"[ \t]?:|x-|content-|mime-|arc-|dkim-)",
    re.IGNORECASE,
)
_ASCTIME = re.compile(
    rb"From .{0,300}\b[A-Z][a-z]{2},? (?:[A-Z][a-z]{2} [ \d]?\d|\d\d? [A-Z][a-z]{2} \d+) \d\d:\d\d"
)
_FIRST_LINE = re.compile(rb"\s*+[^\r\n]*+(?:\r*+\n|\r)?")
_ESCAPED = re.compile(rb">(?<=[\r\n]>)(?=>*+From )")
_BLOCK = 1 << 20
_LOOK_AHEAD = 1 << 12  # more than a separator and the first fields can span


def recognises(file: SourceFile) -> bool:
    return bool(_START.match(file.head))


def read(file: SourceFile, settings: ParseSettings) -> Iterator[Item]:
    for number, data in enumerate(_entries(file.stream, settings.max_message_bytes), 1):
        path = f"{file.path}#{number}"
        if data is None:
            yield too_large(path, settings)
        else:
            yield RawMail(path, _unescaped(_FIRST_LINE.sub(b"", data, 1)))


def _unescaped(data: bytes) -> bytes:
    return _ESCAPED.sub(b"", data) if b">From " in data else data


def _entries(stream: IO[bytes], limit: int) -> Iterator[bytes | None]:
    """Each entry with its separator line, or None for one that is over the limit."""
    pieces: list[bytes] = []
    size = 0
    window = stream.read(_BLOCK).removeprefix(b"\xef\xbb\xbf").lstrip()
    while window:
        block = stream.read(_BLOCK)
        settled = max(0, len(window) - _LOOK_AHEAD) if block else len(window)
        start = 0
        for separator in _SEPARATOR.finditer(window):
            end = separator.start() - 1
            if end >= settled:
                break
            if not (_ASCTIME.match(separator[0]) or _MAIL_FIELD.match(window, end + 1, end + _LOOK_AHEAD)):
                continue
            yield b"".join([*pieces, window[start:end]]) if size + end - start <= limit else None
            pieces, size, start = [], 0, end
        size += settled - start
        if size <= limit:
            pieces.append(window[start:settled])
        window = window[settled:] + block
    yield b"".join(pieces) if size <= limit else None
