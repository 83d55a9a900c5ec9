"""RFC 822 bytes to a message. Attachments are never decoded, apart from attached mail."""

import binascii
import re
from dataclasses import dataclass, field

from tag_core.base.addresses import parse_addresses
from tag_core.base.errors import TagError
from tag_core.read.formats.mime.headers import (
    Headers,
    decode_base64,
    decode_text,
    decode_words,
    header_date,
    parameter,
    split_headers,
)
from tag_core.read.formats.mime.html_text import html_to_text
from tag_core.read.reader import Copy, RawMail, Skipped

MAX_DEPTH = 50
MAX_PARTS = 10_000

_HTML_START = re.compile(r"\s*+<(?:!doctype html|html)[\s>]", re.IGNORECASE)
_BULK_FIELDS = frozenset(["x-autoreply", "x-autorespond", "x-campaign-id", "x-campaignid"])


def parse_mail(mail: RawMail) -> Copy | Skipped:
    """The message, with its whole body in `text`."""
    headers, body = split_headers(mail.data)
    sender = sender_of(headers)
    if not sender:
        return Skipped(mail.path, "no sender")
    try:
        text = _Body().of(headers, body)
    except TagError as error:
        return Skipped(mail.path, str(error))
    return Copy(
        mail.path,
        sender,
        addresses_of(headers, "to"),
        addresses_of(headers, "cc"),
        addresses_of(headers, "bcc"),
        header_date(headers.get("date", "")),
        decode_words(headers.get("subject", "")),
        text,
        from_header=_shown(headers, "from"),
        to_header=_shown(headers, "to"),
        cc_header=_shown(headers, "cc"),
        bulk=is_bulk(headers),
    )


def sender_of(headers: Headers) -> str:
    for name in ("from", "sender", "return-path"):
        if found := addresses_of(headers, name):
            return next((address for address in found if "@" in address), ", ".join(found))
    return ""


def addresses_of(headers: Headers, name: str) -> tuple[str, ...]:
    value = headers.get(name)
    if not value:
        return ()
    if "=?" not in value:
        return tuple(parse_addresses(value))
    # Words are decoded after splitting, or a comma in a name would split it. Some programs encode it all.
    found = [decode_words(address) for address in parse_addresses(value) if "@" in address]
    return tuple(found or parse_addresses(decode_words(value)))


def is_bulk(headers: Headers) -> bool:
    """Whether a program wrote the mail. People write to discussion lists, which also say `bulk`."""
    if headers.get("auto-submitted", "no").lower() != "no" or not _BULK_FIELDS.isdisjoint(headers):
        return True
    if "list-post" in headers or "mailing-list" in headers or "x-beenthere" in headers:
        return False
    return "list-unsubscribe" in headers or headers.get("precedence", "").lower() in (
        "bulk",
        "junk",
        "auto_reply",
    )


def attached_mail(sender: str, date: str, to: str, subject: str, body: str) -> str:
    """An attached mail, written out as a mail program would forward it."""
    return (
        f"----- Forwarded message -----\nFrom: {sender}\nDate: {date}\nTo: {to}\nSubject: {subject}\n\n{body}"
    )


def _shown(headers: Headers, name: str) -> str:
    """Exports by JavaMail keep the display names in X-From, X-To and X-cc."""
    return decode_words(headers.get(f"x-{name}") or headers.get(name, ""))


@dataclass
class _Body:
    parts_seen: int = 0
    attached: list[str] = field(default_factory=list)

    def of(self, headers: Headers, body: bytes) -> str:
        text = self._text(headers, body, 0)
        return "\n\n".join([text, *self.attached])

    def _text(self, headers: Headers, body: bytes, depth: int, default: str = "text/plain") -> str:
        self.parts_seen += 1
        if depth > MAX_DEPTH or self.parts_seen > MAX_PARTS:
            raise TagError(f"MIME parts nested over {MAX_DEPTH} deep, or over {MAX_PARTS} of them")
        content_type = headers.get("content-type", "")
        kind = content_type.partition(";")[0].strip().lower()
        kind = kind if "/" in kind else default
        if kind.startswith("multipart/") and (parts := _parts(body, parameter(content_type, "boundary"))):
            return self._multipart(kind, parts, depth + 1)
        if kind in ("message/rfc822", "message/global"):
            self._attach(_decoded(headers, body), depth + 1)
            return ""
        if not kind.startswith(
            ("text/plain", "text/html", "multipart/") if depth else ("text/", "multipart/")
        ):
            return ""
        if depth and headers.get("content-disposition", "").lower().startswith("attachment"):
            return ""
        text = decode_text(_decoded(headers, body), parameter(content_type, "charset"))
        return html_to_text(text) if kind.startswith("text/html") or _HTML_START.match(text) else text

    def _multipart(self, kind: str, parts: list[bytes], depth: int) -> str:
        default = "message/rfc822" if kind == "multipart/digest" else "text/plain"
        texts = (self._text(*split_headers(part), depth, default) for part in parts)
        filled = (text for text in texts if text.strip())
        return next(filled, "") if kind == "multipart/alternative" else "\n\n".join(filled)

    def _attach(self, data: bytes, depth: int) -> None:
        headers, body = split_headers(data)
        place = len(self.attached)
        sender, date, to, subject = (
            decode_words(headers.get(name, "")) for name in ("from", "date", "to", "subject")
        )
        text = self._text(headers, body, depth)
        self.attached.insert(place, attached_mail(sender, date, to, subject, text))


def _parts(body: bytes, boundary: str) -> list[bytes]:
    if not boundary:
        return []
    parts: list[list[bytes]] = []
    delimiter = b"\n--" + boundary.encode()
    for piece in (b"\n" + body).split(delimiter, 2 * MAX_PARTS)[1:]:
        rest_of_line, _, part = piece.partition(b"\n")
        if rest_of_line.rstrip() == b"--":
            break
        if not rest_of_line.strip():
            parts.append([part])
        elif parts:  # a longer boundary that starts with this one
            parts[-1].append(piece)
    return [delimiter.join(pieces) for pieces in parts]


def _decoded(headers: Headers, body: bytes) -> bytes:
    encoding = headers.get("content-transfer-encoding", "").lower()
    if encoding.startswith("quoted-printable"):
        return binascii.a2b_qp(body)
    if encoding.startswith("base64"):
        encoded, rule, footer = body.partition(b"\n--")  # lists add their footer unencoded
        return decode_base64(encoded) + rule + footer
    return body
