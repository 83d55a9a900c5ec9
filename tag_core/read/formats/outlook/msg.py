"""Outlook .msg files: properties in an OLE compound file, laid out as [MS-OXMSG] says."""

import io
import struct
from collections.abc import Iterator
from hashlib import sha256

import olefile

from tag_core.base.errors import TagError
from tag_core.parse.settings import ParseSettings
from tag_core.read.formats.mime.eml import too_large
from tag_core.read.formats.mime.parts import MAX_DEPTH
from tag_core.read.formats.outlook.message import outlook_message
from tag_core.read.formats.outlook.properties import (
    BINARY,
    FILE_CONTENT,
    PROPERTIES,
    STRING8,
    UNICODE,
    OutlookItem,
    Properties,
)
from tag_core.read.reader import Copy, Item, Skipped, SourceFile

_UNREADABLE = "not a readable Outlook message"
_FIXED = "__properties_version1.0"
_ATTACHED_MAIL = "__substg1.0_3701000d"
_TOP_HEADER, _ATTACHED_HEADER, _RECIPIENT_HEADER = 32, 24, 8  # bytes before the fixed-size properties


def recognises(file: SourceFile) -> bool:
    return is_msg(file.head) and file.suffix not in (".doc", ".xls", ".ppt", ".db")


def is_msg(data: bytes) -> bool:
    return data.startswith(olefile.MAGIC)


def read(file: SourceFile, settings: ParseSettings) -> Iterator[Item]:
    data = file.stream.read(settings.max_message_bytes + 1)
    if len(data) > settings.max_message_bytes:
        yield too_large(file.path, settings)
        return
    message = parse_msg(file.path, data)
    if isinstance(message, Skipped) and message.reason == _UNREADABLE and file.is_source:
        raise TagError(f"{file.path} is {message.explanation}")
    yield message


def parse_msg(path: str, data: bytes) -> Copy | Skipped:
    """The message, with its whole body in `text`. Attached mail is listed, but not opened."""
    try:
        _check_header(data, len(data))
        with olefile.OleFileIO(io.BytesIO(data)) as ole:
            item = _Storages(ole, len(data)).item(ole.root, [], _TOP_HEADER)
        message = outlook_message(path, item, item.directory())
    except Exception as error:  # olefile and the RTF libraries raise all kinds on damaged input
        return Skipped(path, _UNREADABLE, str(error)[:200])
    if isinstance(message, Copy):
        message.sha256 = sha256(data).hexdigest()
    return message


def _check_header(head: bytes, size: int) -> None:
    """olefile believes the header's counts, and would loop or allocate without end on false ones."""
    shift, mini_shift = struct.unpack_from("<HH", head, 30)
    sectors = [struct.unpack_from("<I", head, offset)[0] for offset in (44, 64, 72)]
    if shift not in (9, 12) or mini_shift != 6 or max(sectors) > size >> shift:
        raise ValueError("its header is damaged")


class _Storages:
    def __init__(self, ole: olefile.OleFileIO, size: int) -> None:
        self._ole, self._left = ole, size
        if ole.root.size > size:
            raise ValueError("it is cut short")

    def item(self, storage: olefile.olefile.OleDirectoryEntry, path: list[str], header: int) -> OutlookItem:
        if len(path) > 2 * MAX_DEPTH:
            raise ValueError(f"mail is attached over {MAX_DEPTH} deep")
        recipients, attached, files = [], [], []
        for name, child in sorted(storage.kids_dict.items()):
            if name.startswith("__recip_"):
                recipients.append(self._properties(child, [*path, name], _RECIPIENT_HEADER))
            elif (inner := child.kids_dict.get(_ATTACHED_MAIL)) and _FIXED in inner.kids_dict:
                attached.append(self.item(inner, [*path, name, _ATTACHED_MAIL], _ATTACHED_HEADER))
            elif name.startswith("__attach_"):
                files.append(self._file(child, [*path, name]))
        return OutlookItem(self._properties(storage, path, header), recipients, attached, files)

    def _file(self, storage: olefile.olefile.OleDirectoryEntry, path: list[str]) -> Properties:
        """An attachment. If it is an OLE object, such as a pasted sheet, the file inside that is taken."""
        found = self._properties(storage, path, _RECIPIENT_HEADER)
        if inner := storage.kids_dict.get(_ATTACHED_MAIL):
            name = next((name for name in ("package", "contents") if name in inner.kids_dict), None)
            found[FILE_CONTENT] = BINARY, self._stream(inner, [*path, _ATTACHED_MAIL], name) if name else b""
        return found

    def _stream(self, storage: olefile.olefile.OleDirectoryEntry, path: list[str], name: str) -> bytes:
        self._left -= storage.kids_dict[name].size
        if self._left < 0:
            raise ValueError("it claims to hold more than its size")
        return self._ole.openstream([*path, name]).read()

    def _properties(
        self, storage: olefile.olefile.OleDirectoryEntry, path: list[str], header: int
    ) -> Properties:
        if _FIXED not in storage.kids_dict and not path:
            raise ValueError("it has no mail properties")
        fixed = self._stream(storage, path, _FIXED)[header:] if _FIXED in storage.kids_dict else b""
        found = {
            key: (kind, value)
            for kind, key, value in struct.iter_unpack("<HH4x8s", fixed[: len(fixed) // 16 * 16])
            if key in PROPERTIES and kind not in (UNICODE, STRING8, BINARY)
        }
        for key in PROPERTIES:
            for kind in (BINARY, STRING8, UNICODE):
                if (name := f"__substg1.0_{key:04x}{kind:04x}") in storage.kids_dict:
                    found[key] = kind, self._stream(storage, path, name)
        return found
