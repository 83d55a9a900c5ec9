"""winmail.dat, in which Outlook sends a body and attachments, laid out as [MS-OXTNEF] says."""

import struct
from collections.abc import Iterator

from tag_core.read.formats.mime.parts import MAX_DEPTH
from tag_core.read.formats.outlook import properties as ids
from tag_core.read.formats.outlook.properties import OutlookItem, Properties

_SIGNATURE = b"\x78\x9f\x3e\x22"
_NEW_FILE, _MESSAGE_PROPERTIES, _RECIPIENTS, _FILE_PROPERTIES = 0x9002, 0x9003, 0x9004, 0x9005
# Attributes of the older layout, each with the property that took its place.
_OF_MESSAGE = {
    0x800C: (ids.BODY, ids.STRING8),
    0x8004: (ids.SUBJECT, ids.STRING8),
    0x9007: (ids.MESSAGE_CODE_PAGE, ids.INTEGER),
}
_OF_FILE = {0x800F: (ids.FILE_CONTENT, ids.BINARY), 0x8010: (ids.FILE_NAMES[1], ids.STRING8)}
_SIZES = {
    **dict.fromkeys([0x1, 0x2, 0x3, 0x4, 0xA, 0xB], 4),
    **dict.fromkeys([0x5, 0x6, 0x7, 0x14, 0x40], 8),
    0x48: 16,
}
_VARIABLE = (ids.STRING8, ids.UNICODE, ids.BINARY, ids.OBJECT)
_SEVERAL, _NAMED, _GUID = 0x1000, 0x8000, 16


def is_tnef(data: bytes) -> bool:
    return data.startswith(_SIGNATURE)


def tnef_item(data: bytes, depth: int = 0) -> OutlookItem:
    """Raises ValueError or struct.error if the data is damaged."""
    if depth > MAX_DEPTH:
        raise ValueError("mail is attached too deep")
    message: Properties = {}
    recipients: list[Properties] = []
    files: list[Properties] = []
    for attribute, value in _attributes(data):
        if attribute == _NEW_FILE:
            files.append({})
        elif attribute in _OF_MESSAGE:
            key, kind = _OF_MESSAGE[attribute]
            message.setdefault(key, (kind, value))
        elif attribute == _MESSAGE_PROPERTIES:
            message |= _Cursor(value).properties()
        elif attribute == _RECIPIENTS:
            cursor = _Cursor(value)
            recipients += [cursor.properties() for _ in range(cursor.number())]
        elif attribute in _OF_FILE and files:
            key, kind = _OF_FILE[attribute]
            files[-1].setdefault(key, (kind, value))
        elif attribute == _FILE_PROPERTIES and files:
            files[-1] |= _Cursor(value).properties()
    attached, documents = [], []
    for file in files:
        kind, content = file.get(ids.FILE_CONTENT, (0, b""))
        if kind == ids.OBJECT and is_tnef(content):
            attached.append(tnef_item(content, depth + 1))
        else:
            documents.append(file)
    return OutlookItem(message, recipients, attached, documents)


def _attributes(data: bytes) -> Iterator[tuple[int, bytes]]:
    cursor = _Cursor(data)
    cursor.take(6)  # the signature and a key
    while cursor.left >= 11:  # some writers end with a line break
        _, attribute, _, size = struct.unpack("<BHHI", cursor.take(9))
        yield attribute, cursor.take(size)
        cursor.take(2)  # a checksum


class _Cursor:
    def __init__(self, data: bytes) -> None:
        self._data, self.left = data, len(data)

    def take(self, size: int) -> bytes:
        if size > self.left:
            raise ValueError("it is cut short")
        start = len(self._data) - self.left
        self.left -= size
        return self._data[start : start + size]

    def number(self) -> int:
        return int.from_bytes(self.take(4), "little")

    def properties(self) -> Properties:
        found: Properties = {}
        for _ in range(self.number()):
            kind, key = struct.unpack("<HH", self.take(4))
            if key >= _NAMED:
                self.take(_GUID)
                self._padded() if self.number() else self.number()  # its name, or else its number
            several, kind = kind & _SEVERAL, kind & ~_SEVERAL
            if kind not in _VARIABLE and kind not in _SIZES:
                raise ValueError("it has a property of an unknown type")
            for _ in range(self.number() if several or kind in _VARIABLE else 1):
                value = self._padded() if kind in _VARIABLE else self.take(_SIZES[kind])
                found[key] = kind, value[_GUID:] if kind == ids.OBJECT else value
        return found

    def _padded(self) -> bytes:
        value = self.take(self.number())
        self.take(min(-len(value) % 4, self.left))
        return value
