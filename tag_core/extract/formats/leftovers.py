"""Text that the Office library leaves out, and that an investigator wants all the more."""

import io
import struct
import zipfile
from collections.abc import Iterator

import olefile
from defusedxml.ElementTree import fromstring

_TEXT_RECORDS = {0x0FA0: "utf-16-le", 0x0FA8: "latin-1"}  # TextCharsAtom and TextBytesAtom of [MS-PPT]
_SHAPE_PROPERTIES, _WORD_ART = 0xF00B, 0xC0  # [MS-ODRAW]
_SLIDES = ("PP97_DUALSTORAGE/PowerPoint Document", "PowerPoint Document")


def deleted_and_hidden(package: zipfile.ZipFile) -> Iterator[str]:
    """Of a Word document: what tracked changes have deleted, and what is formatted as hidden."""
    for name in package.namelist():
        is_text = name.startswith("word/") and name.endswith(".xml")
        if not is_text or (b"delText" not in (part := package.read(name)) and b"vanish" not in part):
            continue
        for paragraph in fromstring(part).iterfind(".//{*}p"):
            deleted = paragraph.findall(".//{*}delText")
            hidden = paragraph.findall(".//{*}rPr/{*}vanish/../../{*}t")
            for what, pieces in (("Deleted", deleted), ("Hidden", hidden)):
                if text := "".join(piece.text or "" for piece in pieces).strip():
                    yield f"[{what}: {text}]"


def notes_and_word_art(content: bytes, shown: str) -> Iterator[str]:
    """Of a PowerPoint 97-2003 file: each text that is not in `shown`, such as the speaker's notes."""
    with olefile.OleFileIO(io.BytesIO(content)) as file:
        records = file.openstream(next(filter(file.exists, _SLIDES))).read()
    known = " ".join(shown.split())
    for text in dict.fromkeys(_texts(records)):
        if len(text) > 1 and not text.startswith("Click to edit") and " ".join(text.split()) not in known:
            yield text


def _texts(records: bytes) -> Iterator[str]:
    place = 0
    while place + 8 <= len(records):
        flags, kind, size = struct.unpack_from("<HHI", records, place)
        place += 8
        if flags & 15 == 15:  # it holds other records, which come next
            continue
        if kind in _TEXT_RECORDS:
            yield records[place : place + size].decode(_TEXT_RECORDS[kind], "replace")
        elif kind == _SHAPE_PROPERTIES and (start := place + 6 * (flags >> 4)) <= len(records):
            for key, length in struct.iter_unpack("<HI", records[place:start]):
                if key & 0xBFFF == 0x8000 | _WORD_ART:
                    yield records[start : start + length].decode("utf-16-le", "replace").rstrip("\0")
                start += length * (key >> 15)  # the long values follow the table, in its order
        place += size
