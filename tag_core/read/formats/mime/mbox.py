"""Mbox files, Gmail Takeout among them."""

import re
from collections.abc import Iterator
from typing import IO

from tag_core.parse.settings import ParseSettings
from tag_core.read.formats.mime.eml import too_large
from tag_core.read.reader import Item, RawMail, SourceFile

_START = re.compile(rb"(?:\xef\xbb\xbf)?\s*+From [^\n]*+\n(?:>?[!-9;-~]++[ :]|\r?\n)")
# Not every writer escapes `From ` in a body, so a separator also has a time or one word, then a field.
_SEPARATOR = re.compile(
    rb"\nFrom (?:(?=[^\n]{0,300}\d:\d\d)[^\n]{0,400}+|\S{0,300}+ ?\r?)(?=\n(?:>From |[!-9;-~]{1,80}+:))"
)
_ESCAPED = re.compile(rb"\n>(>*+From )")
_BLOCK = 1 << 20
_LOOK_AHEAD = 1 << 10  # more than a separator can span


def recognises(file: SourceFile) -> bool:
    return bool(_START.match(file.head))


def read(file: SourceFile, settings: ParseSettings) -> Iterator[Item]:
    for number, data in enumerate(_entries(file.stream, settings.max_message_bytes), 1):
        path = f"{file.path}#{number}"
        if data is None:
            yield too_large(path, settings)
        else:
            yield RawMail(path, _ESCAPED.sub(rb"\n\1", data.lstrip().partition(b"\n")[2]))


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
            end = separator.start()
            if end >= settled:
                break
            yield b"".join([*pieces, window[start:end]]) if size + end - start <= limit else None
            pieces, size, start = [], 0, end
        size += settled - start
        if size <= limit:
            pieces.append(window[start:settled])
        window = window[settled:] + block
    yield b"".join(pieces) if size <= limit else None
