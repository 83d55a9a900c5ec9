"""Outlook .msg files: properties in an OLE compound file, laid out as [MS-OXMSG] says."""

import struct
from collections.abc import Iterator

import olefile

from tag_core.base.errors import TagError
from tag_core.parse.settings import ParseSettings
from tag_core.read.formats.mime.eml import too_large
from tag_core.read.formats.mime.mail import MAX_DEPTH
from tag_core.read.formats.outlook.properties import (
    BINARY,
    PROPERTIES,
    STRING8,
    UNICODE,
    OutlookItem,
    Properties,
    outlook_message,
)
from tag_core.read.reader import Item, SourceFile

_FIXED = "__properties_version1.0"
_ATTACHED_MAIL = "__substg1.0_3701000d"
_TOP_HEADER, _ATTACHED_HEADER, _RECIPIENT_HEADER = 32, 24, 8  # bytes before the fixed-size properties


def recognises(file: SourceFile) -> bool:
    return file.head.startswith(olefile.MAGIC) and file.suffix not in (".doc", ".xls", ".ppt", ".db")


def read(file: SourceFile, settings: ParseSettings) -> Iterator[Item]:
    with file.on_disk() as path:
        size = path.stat().st_size
        if size > settings.max_message_bytes:
            yield too_large(file.path, settings)
            return
        try:
            _check_header(file.head, size)
            with olefile.OleFileIO(str(path)) as ole:
                item = _Storages(ole, size).item(ole.root, [], _TOP_HEADER)
            message = outlook_message(file.path, item, item.directory())
        except Exception as error:  # olefile and the RTF libraries raise all kinds on damaged input
            raise TagError(f"{file.path} is not a readable Outlook message: {error}") from None
    yield message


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
        recipients, attached = [], []
        for name, child in sorted(storage.kids_dict.items()):
            if name.startswith("__recip_"):
                recipients.append(self._properties(child, [*path, name], _RECIPIENT_HEADER))
            elif (inner := child.kids_dict.get(_ATTACHED_MAIL)) and _FIXED in inner.kids_dict:
                attached.append(self.item(inner, [*path, name, _ATTACHED_MAIL], _ATTACHED_HEADER))
        return OutlookItem(self._properties(storage, path, header), recipients, attached)

    def _properties(
        self, storage: olefile.olefile.OleDirectoryEntry, path: list[str], header: int
    ) -> Properties:
        def stream(name: str) -> bytes:
            self._left -= storage.kids_dict[name].size
            if self._left < 0:
                raise ValueError("it claims to hold more than its size")
            return self._ole.openstream([*path, name]).read()

        if _FIXED not in storage.kids_dict:
            raise ValueError("it has no mail properties")
        fixed = stream(_FIXED)[header:]
        found = {
            key: (kind, value)
            for kind, key, value in struct.iter_unpack("<HH4x8s", fixed[: len(fixed) // 16 * 16])
            if key in PROPERTIES and kind not in (UNICODE, STRING8, BINARY)
        }
        for key in PROPERTIES:
            for kind in (BINARY, STRING8, UNICODE):
                if (name := f"__substg1.0_{key:04x}{kind:04x}") in storage.kids_dict:
                    found[key] = kind, stream(name)
        return found
