"""The members of a streamed tar archive.

`tarfile` is several times slower on small members, and takes a damaged header for the archive's end.
"""

import re
import zlib
from collections.abc import Iterator
from dataclasses import dataclass
from typing import IO

BLOCK = 512
_MAX_EXTENSION = 1 << 20  # a long name or other pax fields
_PAX_FIELD = re.compile(rb"(?:\A|\n)\d+ (path|linkpath|size)=([^\n]*)")


class Content:
    """The bytes of one member."""

    def __init__(self, archive: IO[bytes], size: int) -> None:
        self._archive, self.left = archive, size

    def read(self, size: int) -> bytes:
        size = min(size, self.left)
        data = self._archive.read(size)
        if len(data) < size:
            raise EOFError("the tar archive is cut short")
        self.left -= size
        return data


@dataclass(frozen=True, slots=True)
class Member:
    name: str
    content: Content | None  # None for a link or special file; readable until the next member is drawn
    same_as: str = ""  # for a hard link, the name of the earlier member that has its bytes


def is_header(block: bytes) -> bool:
    digits = block[148:156].strip(b" \0")
    if len(block) != BLOCK or not digits.isdigit():
        return False
    # The low half of Adler-32 is 1 plus the sum of up to 256 bytes, and far quicker than sum().
    total = sum(zlib.adler32(part) & 0xFFFF for part in (block[:148], block[156:400], block[400:])) - 3
    return digits.lstrip(b"0") == b"%o" % (total + 8 * ord(" "))


def members(archive: IO[bytes]) -> Iterator[Member]:
    """All but the folders. It reads to the very end, where a compressed stream checks its checksum."""
    fields: dict[bytes, bytes] = {}
    ended = False
    while block := archive.read(BLOCK):
        if ended := not block[0] and not block.strip(b"\0"):
            continue
        if not is_header(block):
            raise OSError("the tar archive has a damaged header or is cut short")
        kind = block[156:157]
        size = 0 if kind in b"123456" else _size(block, fields)
        content = Content(archive, size)
        if kind in b"xLKg":
            if size > _MAX_EXTENSION:
                raise OSError("the tar archive has a header of over 1 MB")
            if kind == b"x":
                fields.update(_PAX_FIELD.findall(content.read(size)))
            elif kind in b"LK":
                fields[b"path" if kind == b"L" else b"linkpath"] = content.read(size).rstrip(b"\0")
        else:
            name = fields.get(b"path") or _name(block)
            target = fields.get(b"linkpath") or block[157:257].partition(b"\0")[0] if kind == b"1" else b""
            fields = {}
            if kind != b"5" and not name.endswith(b"/"):
                yield Member(_text(name), content if kind in b"07\0" else None, _text(target))
        while content.left:
            content.read(1 << 20)
        archive.read(-size % BLOCK)
    if not ended:
        raise EOFError("the tar archive is cut short")


def _size(block: bytes, fields: dict[bytes, bytes]) -> int:
    try:
        if b"size" in fields:
            return abs(int(fields[b"size"]))
        return (
            int.from_bytes(block[125:136])
            if block[124] == 0x80
            else abs(int(block[124:136].strip(b" \0") or b"0", 8))
        )
    except ValueError:
        raise OSError("the tar archive has a damaged header") from None


def _name(block: bytes) -> bytes:
    name = block[:100].partition(b"\0")[0]
    if block[345] and block[257:263] == b"ustar\0":
        return block[345:500].partition(b"\0")[0] + b"/" + name
    return name


def _text(name: bytes) -> str:
    return name.decode("utf-8", "surrogateescape")
