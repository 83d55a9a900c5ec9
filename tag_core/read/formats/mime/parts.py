"""The tree of MIME parts, as the standard library's `email` parses it."""

import binascii
import re
from email.message import Message
from email.parser import BytesParser
from email.utils import unquote
from typing import Any, NamedTuple

from tag_core.base.decoding import decode
from tag_core.base.errors import TagError
from tag_core.read.formats.mime.headers import (
    Fields,
    decode_words,
    fields_of,
    header_text,
    split_headers,
    with_line_feeds,
)

MAX_DEPTH = 50
MAX_PARTS = 10_000

_LONGEST_TYPE = 4000  # characters of Content-Type or Content-Disposition that are read
_TYPE = re.compile(r"\s*+([\w.+-]++/[\w.+-]++)")
_PLAIN_TYPE = re.compile(r'[\w/.+-]++(?:;\s*+charset="?([\w.:-]++)"?)?;?\s*+', re.IGNORECASE)
_NO_SEMICOLON = re.compile(r"(?<![;\s])\s++(?=(?:boundary|charset|name|filename)=)", re.IGNORECASE)
_NOT_BASE64 = bytes(
    set(range(256)) - set(b"ABCDEFGHIJKLMNOPQRSTUVWXYZabcdefghijklmnopqrstuvwxyz0123456789+/=")
)
_PADDED_BREAK = re.compile(rb"=[ \t]++(?=\r?\n)")
_MORE_FIELDS = re.compile(r"(?:[^\r\n]++\r?\n){1,5}?Content-T")
_CONTENT_FIELDS = ("content-type", "content-transfer-encoding", "content-disposition")
_UUENCODE = ("x-uuencode", "uuencode", "uue", "x-uue")


class Part(Message):
    """A part that keeps the bytes of an attached mail as they are, and refuses trees past the limits."""

    def __init__(self, **options: Any) -> None:
        super().__init__(**options)
        self._depth, self._tree_size = 0, [1]
        self._fields: Fields = {}
        self._kind = ""

    def attach(self, payload: Any) -> None:
        payload._depth, payload._tree_size = self._depth + 1, self._tree_size
        self._tree_size[0] += 1
        if payload._depth > MAX_DEPTH or self._tree_size[0] > MAX_PARTS:
            raise TagError(f"MIME parts nested over {MAX_DEPTH} deep, or over {MAX_PARTS:,} of them")
        super().attach(payload)

    def set_raw(self, name: str, value: str) -> None:
        """Only the fields that describe the content are kept, and a missing semicolon is put in."""
        if (name := name.lower()) in _CONTENT_FIELDS and name not in self._fields:
            value = value[:_LONGEST_TYPE].replace("\r", "").rstrip()
            if value.count(" ") > value.count("; ") or "\t" in value:
                value = _NO_SEMICOLON.sub("; ", value)
            self._fields[name] = value
            if name == "content-type" and (found := _TYPE.match(value)):
                self._kind = found[1].lower()
            super().set_raw(name, value)

    def field(self, name: str) -> str:
        return self._fields.get(name, "")

    @property
    def kind(self) -> str:
        return self._kind or self.get_default_type()

    def get_content_type(self) -> str:
        """The parser would take an attached mail apart, so it is told that there is none."""
        return "application/octet-stream" if (kind := self.kind).startswith("message/") else kind

    def parameter(self, name: str, field: str = "content-type") -> str:
        written = self.field(field)
        if name not in written.lower():
            return ""
        if name == "charset" and (plain := _PLAIN_TYPE.fullmatch(written)):
            return plain[1] or ""
        holder = Message()  # for bytes beyond ASCII, `self` would give question marks
        holder[field] = written.encode("ascii", "surrogateescape").decode("latin-1").replace("\n", "")
        value = holder.get_param(name, "", field)
        if isinstance(value, tuple):
            return decode(unquote(value[2]).encode("latin-1", "replace"), value[0])
        return decode_words(header_text(value.encode("latin-1", "replace")))

    @property
    def name(self) -> str:
        return (self.parameter("filename", "content-disposition") or self.parameter("name")).strip()

    def mended(self) -> "Part":
        """The part as it was meant, if a stray line made the parser end its headers too soon."""
        payload = self._payload  # type: ignore[attr-defined]
        if not self.defects or not isinstance(payload, str) or self.kind.startswith("multipart/"):
            return self
        head = "".join(f"{name}: {value}\n" for name, value in self._fields.items())
        if not (head.endswith(";\n") or _MORE_FIELDS.match(payload)):
            return self
        return parse_parts((head + payload).encode("ascii", "surrogateescape")).root

    def content(self) -> bytes:
        encoding = self.field("content-transfer-encoding").strip('" ').lower()
        if encoding in _UUENCODE:
            return self.get_payload(decode=True)  # type: ignore[return-value]
        data = self._payload  # type: ignore[attr-defined]
        data = data.encode("ascii", "surrogateescape") if isinstance(data, str) else data or b""
        if encoding.startswith("quoted-printable"):
            return binascii.a2b_qp(_PADDED_BREAK.sub(b"=", data))
        if encoding.startswith("base64"):
            encoded, rule, footer = data.partition(b"\n--")  # lists add their footer unencoded
            return _from_base64(encoded) + (rule + footer if self.kind.startswith("text/") else b"")
        return data


class Entity(NamedTuple):
    root: Part
    fields: Fields
    headers: str  # as they were written


_PARSER = BytesParser(Part)


def parse_parts(data: bytes) -> Entity:
    """A mail, or a MIME part by itself.

    The parser goes line by line, which would take longer than all other reading together. So it is given only
    what has a structure: the body of a multipart mail.
    """
    written, sound, body = split_headers(with_line_feeds(data))
    lines = sound.decode("ascii", "surrogateescape")
    fields, root = fields_of(lines), Part()
    for name in _CONTENT_FIELDS:
        if name in fields:
            root.set_raw(name, fields[name])
    root._payload = body  # type: ignore[attr-defined]
    if root.kind.startswith("multipart/"):
        head = f"Content-Type: {root.field('content-type')}\n\n".encode("ascii", "surrogateescape")
        if (tree := _PARSER.parsebytes(head + body)).is_multipart():
            root = tree
    if written.isascii() and b"\x1b" not in written:
        return Entity(root, fields, lines if sound is written else written.decode())
    charset = next(filter(None, (part.parameter("charset") for part in root.walk())), "").lower()
    return Entity(root, fields_of(header_text(sound, charset)), header_text(written, charset))


def _from_base64(data: bytes) -> bytes:
    """`email` stops at padding in the middle, and gives up on text that was cut short. This reads on."""
    pieces = data.translate(None, _NOT_BASE64).split(b"=")
    return b"".join(
        binascii.a2b_base64(piece[: len(piece) - (len(piece) % 4 == 1)] + b"==") for piece in pieces
    )
