"""The kind of a file, going by its content. Names and declared types are often wrong in mail."""

import io
import re
import zipfile

import olefile

from tag_core.base.decoding import decode
from tag_core.read.archives.unpack import in_memory, packing
from tag_core.read.formats.mime import eml, mbox

_SIGNATURES = {
    "rtf": rb"\s*\{\\rt",
    "image": rb"\xff\xd8\xff|\x89PNG|GIF8[79]a|II\*\0|MM\0\*|BM....\0\0\0\0|RIFF....WEBP"
    rb"|\x0a[\0-\5]\x01[\1-\x08]",
    "pst": rb"!BDN",
    "7z": rb"7z\xbc\xaf",
    "rar": rb"Rar!\x1a",
    "pgp": rb"\s*-----BEGIN PGP MESSAGE",
}
_BY_STREAM = {  # of an OLE compound file
    "encryptedpackage": "encrypted office",
    "worddocument": "doc",
    "workbook": "xls",
    "book": "xls",
    "powerpoint document": "ppt",
    "__properties_version1.0": "msg",
}
_BY_FOLDER = {
    "word/document": "docx",
    "xl/workbook.bin": "xlsb",
    "xl/workbook": "xlsx",
    "ppt/presentation": "pptx",
}
_OPEN_DOCUMENT = {b"text": "odt", b"spreadsheet": "ods", b"presentation": "odp", b"graphics": "odg"}
_PDF = re.compile(
    rb".{0,1024}?%PDF-\d\.\d.{0,2048}?\d obj|%PDF", re.DOTALL
)  # some have junk before the start
_MAIL = re.compile(rb"(?im)^(?:from:.*@|received:|message-id:|mime-version:|content-type:)")  # and not a memo
_HTML = re.compile(r"(?is)\s*(?=<).*?<(?:!doctype html|html|head|body|div|table|font|span|br|p|a|b)[\s/>]")
_CONTROL = re.compile(r"[\0-\x08\x0e-\x13\x15-\x19\x1c-\x1f\ufffd]|ÿÿ")
_HEAD = 1 << 12


def kind_of(content: bytes) -> str:
    if content.startswith(olefile.MAGIC):
        return _ole_kind(content)
    file = in_memory(content)
    if packed := packing(file.head):
        return _zip_kind(content) if packed == "zip" else packed
    for kind, signature in _SIGNATURES.items():
        if re.match(signature, content, re.DOTALL):
            return kind
    if mbox.recognises(file):
        return "mbox"
    if eml.recognises(file) and _MAIL.search(file.head):
        return "mail"
    if _PDF.match(content):
        return "pdf"
    start = decode(content[:_HEAD]).rstrip("\0")
    if len(_CONTROL.findall(start)) > 1 + len(start) // 50:
        return "unknown"
    return "html" if _HTML.match(start) else "text"


def _ole_kind(content: bytes) -> str:
    with olefile.OleFileIO(io.BytesIO(content)) as file:
        return next((kind for name, kind in _BY_STREAM.items() if name in file.root.kids_dict), "unknown")


def _zip_kind(content: bytes) -> str:
    with zipfile.ZipFile(io.BytesIO(content)) as archive:
        names = archive.namelist()
        if "mimetype" in names and "content.xml" in names:
            with archive.open("mimetype") as stream:
                declared = stream.read(100)
            return next((kind for word, kind in _OPEN_DOCUMENT.items() if word in declared), "odt")
    if "[Content_Types].xml" in names:
        for start, kind in _BY_FOLDER.items():
            if any(name.startswith(start) for name in names):
                return kind
    return "zip"
