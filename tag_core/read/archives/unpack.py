"""Files within files: compression, tar and zip. All is streamed, and no member's name is ever opened."""

import bz2
import gzip
import io
import lzma
import re
import stat
import zipfile
import zlib
from collections.abc import Callable, Iterator
from contextlib import nullcontext
from dataclasses import dataclass
from pathlib import Path
from typing import IO, Any, cast

from tag_core.read.archives import deflate64, tar
from tag_core.read.reader import HEAD_BYTES, Skipped, SourceFile

DAMAGE = (OSError, EOFError, zlib.error, lzma.LZMAError, zipfile.BadZipFile)
_ZIP_DAMAGE = (NotImplementedError, ValueError, OverflowError)  # what zipfile raises beside BadZipFile
MEMBER_COST = 512  # bytes, so that endless empty members count as expansion too

ENCRYPTED = "encrypted: unpack the archive with its password"

_PACKINGS = {b"\x1f\x8b\x08": "gz", b"BZh": "bz2", b"\xfd7z": "xz", b"PK\x03": "zip", b"PK\x05": "zip"}
_COMPRESSION: dict[str, Callable[[IO[bytes]], Any]] = {"gz": gzip.open, "bz2": bz2.open, "xz": lzma.open}
_COMPRESSED_NAME = re.compile(r"\.(?:gz|bz2|xz)$")
_ZIPPED_DOCUMENTS = (".docx", ".xlsx", ".xlsm", ".xlsb", ".pptx", ".odt", ".ods", ".odp", ".jar", ".epub")
_NOT_A_FILE = "a link or special file in an archive"


class ExpansionError(Exception):
    """A file unpacks to more than is allowed. Unlike a malformed member, this ends the whole file."""


@dataclass
class Allowance:
    """The bytes that one file on disk may still unpack to."""

    left: int

    def spend(self, size: int) -> None:
        self.left -= size
        if self.left < 0:
            raise ExpansionError


@dataclass(frozen=True)
class HardLink:
    """A second name for a file that came earlier in a tar archive, and whose bytes have gone by."""

    path: str
    target: str


class _Rejoined(io.RawIOBase):
    """A stream whose head has been read, whole again."""

    def __init__(self, head: bytes, rest: IO[bytes], allowance: Allowance) -> None:
        self._head, self._rest, self._allowance = io.BytesIO(head), rest, allowance

    def readable(self) -> bool:
        return True

    def readinto(self, buffer: Any) -> int:
        if size := self._head.readinto(buffer):
            return size
        data = self._rest.read(len(buffer))
        self._allowance.spend(len(data))
        buffer[: len(data)] = data
        return len(data)


def source_file(
    path: str,
    name: str,
    stream: IO[bytes],
    allowance: Allowance,
    is_source: bool = False,
    location: Path | None = None,
) -> SourceFile:
    head = stream.read(HEAD_BYTES)
    allowance.spend(max(len(head), MEMBER_COST))
    whole = (
        io.BytesIO(head)
        if len(head) < HEAD_BYTES
        else io.BufferedReader(_Rejoined(head, stream, allowance), HEAD_BYTES)
    )
    return SourceFile(path, name.lower(), head, whole, is_source, location)


def in_memory(content: bytes) -> SourceFile:
    """Bytes with no name as a file. The paths of its members are theirs alone."""
    return SourceFile("", "", content[:HEAD_BYTES], io.BytesIO(content), is_source=True)


def packing(head: bytes) -> str | None:
    """The kind of archive or compression that a file starts as: tar, zip, gz, bz2 or xz."""
    return "tar" if tar.is_header(head[: tar.BLOCK]) else _PACKINGS.get(head[:3])


def contents(file: SourceFile, allowance: Allowance) -> Iterator[SourceFile | HardLink | Skipped] | None:
    """What lies directly within `file`, or None if it is neither an archive nor compressed."""
    kind = packing(file.head)
    if kind == "tar":
        return _tar_members(file, allowance)
    if kind in _COMPRESSION:
        return _decompressed(file, kind, allowance)
    if kind == "zip" and file.suffix not in _ZIPPED_DOCUMENTS:
        return _zip_members(file, allowance)
    return None


def storable_name(path: str) -> str:
    """A file name, or a message that quotes one, as it can be stored, whatever bytes it was made of."""
    try:
        return path.encode("utf-8", "surrogateescape").decode("utf-8", "backslashreplace")
    except UnicodeEncodeError:  # half a UTF-16 pair
        return path.encode("utf-8", "backslashreplace").decode()


def _decompressed(file: SourceFile, kind: str, allowance: Allowance) -> Iterator[SourceFile]:
    with _COMPRESSION[kind](file.stream) as stream:
        yield source_file(file.path, _COMPRESSED_NAME.sub("", file.name), stream, allowance, file.is_source)


def _tar_members(file: SourceFile, allowance: Allowance) -> Iterator[SourceFile | HardLink | Skipped]:
    for member in tar.members(file.stream):
        path = _member_path(file, member.name)
        if member.content:
            yield source_file(path, path.rpartition("/")[2], cast(IO[bytes], member.content), allowance)
        elif member.same_as:
            yield HardLink(path, _member_path(file, member.same_as))
        else:
            yield Skipped(path, _NOT_A_FILE)


def _zip_members(file: SourceFile, allowance: Allowance) -> Iterator[SourceFile | Skipped]:
    whole = nullcontext(file.stream) if file.stream.seekable() else file.on_disk()
    with whole as place, _open_zip(place) as archive:
        members = [member for member in archive.infolist() if not member.filename.endswith("/")]
        if sum(member.file_size for member in members) > allowance.left:
            raise ExpansionError
        for member in members:
            path = _member_path(file, member.filename)
            if member.flag_bits & 1:
                yield Skipped(path, ENCRYPTED)
            elif stat.S_ISLNK(member.external_attr >> 16):
                yield Skipped(path, _NOT_A_FILE)
            else:
                try:
                    with deflate64.open_member(archive, member) as stream:
                        yield source_file(path, path.rpartition("/")[2], stream, allowance)
                except (*DAMAGE, *_ZIP_DAMAGE) as error:
                    yield Skipped(path, "damaged or unreadable", str(error))


def _open_zip(place: Path | IO[bytes]) -> zipfile.ZipFile:
    try:
        return zipfile.ZipFile(place)
    except _ZIP_DAMAGE as error:
        raise zipfile.BadZipFile(error) from None


def _member_path(archive: SourceFile, name: str) -> str:
    parts = [
        part for part in storable_name(name.replace("\\", "/")).split("/") if part not in ("", ".", "..")
    ]
    return "/".join(parts if archive.is_source else [archive.path, *parts])
