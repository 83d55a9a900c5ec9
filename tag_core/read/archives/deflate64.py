"""Zip members in Deflate64, which Windows writes for large files and `zipfile` does not unpack."""

import copy
import io
import zipfile
import zlib
from collections.abc import Iterator
from contextlib import contextmanager
from typing import IO, Any

from stream_inflate import stream_inflate64

_METHOD = 9
_CHUNK = 1 << 16


@contextmanager
def open_member(archive: zipfile.ZipFile, member: zipfile.ZipInfo) -> Iterator[IO[bytes]]:
    """As `archive.open`, for any method of compression."""
    if member.compress_type != _METHOD:
        with archive.open(member) as stream:
            yield stream
        return
    stored = copy.copy(member)  # as which `zipfile` hands over the packed bytes
    stored.compress_type, stored.file_size = zipfile.ZIP_STORED, member.compress_size
    del stored.CRC
    with archive.open(stored) as packed:
        yield io.BufferedReader(_Chunks(_inflated(packed, member)), _CHUNK)


def _inflated(packed: IO[bytes], member: zipfile.ZipInfo) -> Iterator[bytes]:
    inflate, _, _ = stream_inflate64(_CHUNK)
    checksum = 0
    try:
        for chunk in inflate(iter(lambda: packed.read(_CHUNK), b"")):
            checksum = zlib.crc32(chunk, checksum)
            yield chunk
    except Exception as error:
        raise zipfile.BadZipFile(f"its Deflate64 data is damaged ({error!r})") from None
    if checksum != member.CRC:
        raise zipfile.BadZipFile(f"Bad CRC-32 for file {member.filename!r}")


class _Chunks(io.RawIOBase):
    def __init__(self, chunks: Iterator[bytes]) -> None:
        self._chunks, self._held = filter(None, chunks), io.BytesIO()

    def readable(self) -> bool:
        return True

    def readinto(self, buffer: Any) -> int:
        if size := self._held.readinto(buffer):
            return size
        self._held = io.BytesIO(next(self._chunks, b""))
        return self._held.readinto(buffer)
