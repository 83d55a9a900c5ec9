"""The body and attachments of an Outlook item."""

from base64 import encodebytes
from collections.abc import Mapping
from email.header import Header
from email.utils import format_datetime, formataddr, quote
from urllib.parse import quote as percent_encoded

from compressed_rtf import decompress

from tag_core.base.addresses import parse_mailboxes
from tag_core.read.formats.mime.body import Body, named_file
from tag_core.read.formats.mime.html_text import decode_html, html_to_text
from tag_core.read.formats.mime.versions import fullest
from tag_core.read.formats.outlook import properties as ids
from tag_core.read.formats.outlook.envelope import item_copy
from tag_core.read.formats.outlook.properties import OutlookItem
from tag_core.read.formats.outlook.rtf import rtf_text
from tag_core.read.reader import Attachment, Copy


def item_body(item: OutlookItem, directory: Mapping[str, str] | None = None) -> Body:
    text, aside = fullest([lambda: item.text(ids.BODY), lambda: _html(item)])
    if not text.strip() and ids.RTF in item.properties:
        text = rtf_text(decompress(item.properties[ids.RTF][1]))
    body = Body(text, aside)
    for file in item.files:
        name = next(filter(None, (item.text(key, file) for key in ids.FILE_NAMES)), "")
        content = file.get(ids.FILE_CONTENT, (0, b""))[1]
        body.attachments.append(named_file(name, item.text(ids.FILE_TYPE, file).lower(), content))
    for inner in item.attached:
        known = {**(directory or {}), **inner.directory()}
        mail = item_copy("", inner, known)
        content = _written_out(mail, item_body(inner, known))
        body.attachments.append(Attachment(f"{mail.subject or 'unnamed'}.eml", "message/rfc822", content))
    return body


def _html(item: OutlookItem) -> str:
    kind, data = item.properties.get(ids.HTML, (ids.UNICODE, b""))
    if kind == ids.UNICODE:
        return html_to_text(item.text(ids.HTML))
    return html_to_text(decode_html(data, item.number(ids.INTERNET_CODE_PAGE)))


def _written_out(mail: Copy, body: Body) -> bytes:
    """An attached Outlook item has no bytes of its own, so it is stored as an .eml file, always the same."""
    fields = {
        "From": _address_list(mail.from_header),
        "To": _address_list(mail.to_header),
        "Cc": _address_list(mail.cc_header),
        "Date": format_datetime(mail.date) if mail.date else "",
        "Subject": _encoded(mail.subject),
        "MIME-Version": "1.0",
        "Content-Type": 'multipart/mixed; boundary="=_"',
    }
    text = "\n\n".join(filter(None, [body.text, body.aside])).encode("utf-8", "replace")
    parts = [("text/plain; charset=utf-8", text)]
    for file in body.attachments:
        disposition = f"Content-Disposition: attachment; filename*=utf-8''{percent_encoded(file.name, '')}"
        parts.append((f"{''.join(file.type.split())}\n{disposition}", file.content))
    pieces = ["".join(f"{name}: {value}\n" for name, value in fields.items() if value).encode()]
    for kind, content in parts:
        head = f"\n--=_\nContent-Type: {kind}\nContent-Transfer-Encoding: base64\n\n"
        pieces += [head.encode(), encodebytes(content)]
    return b"".join([*pieces, b"\n--=_--\n"])


def _address_list(header: str) -> str:
    entries = parse_mailboxes(" ".join(header.split()))
    return ", ".join(
        formataddr((name, address))
        if address.isascii() and address != name.lower()
        else f'"{quote(name or address)}"'
        for name, address in entries
    )


def _encoded(subject: str) -> str:
    subject = " ".join(subject.split())
    return subject if subject.isascii() else Header(subject, "utf-8").encode()
