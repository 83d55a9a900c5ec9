"""Which parts of a mail are its body, and which are attachments."""

import mimetypes
import re
from dataclasses import dataclass, field
from typing import cast

from tag_core.base.decoding import decode
from tag_core.read.formats.mime.html_text import decode_html, html_to_text
from tag_core.read.formats.mime.parts import Part
from tag_core.read.formats.mime.plain_text import unflowed, without_uuencoded
from tag_core.read.formats.mime.versions import Version, fullest
from tag_core.read.formats.outlook.rtf import rtf_text
from tag_core.read.reader import Attachment

_HTML_START = re.compile(r"\s*+<(?:!doctype html|html)[\s>]", re.IGNORECASE)
_RTF = ("application/rtf", "text/rtf")
_RTF_BODY = "rtf-body.rtf"  # the name under which readpst attaches a body
_BODY_KINDS = (
    "text/plain",
    "text/html",
    "text/enriched",
    "text/richtext",
    "text/x-amp-html",
    "text/watch-html",
)
_SIGNATURES = ("application/pkcs7-signature", "application/x-pkcs7-signature", "application/pgp-signature")
_TYPES = mimetypes.MimeTypes()  # without this machine's own table, so that every machine stores the same


@dataclass
class Body:
    text: str = ""
    aside: str = ""  # versions of the text that say something else, such as "please use another mail program"
    attachments: list[Attachment] = field(default_factory=list)


def body_of(root: Part) -> Body:
    body = Body()
    body.text = _version(root, body, outermost=True)()
    return body


def named_file(name: str, kind: str, content: bytes) -> Attachment:
    """An attachment whose name or type, if the mail gives only one of them, is made up from the other."""
    suffix = ".ics" if kind == "text/calendar" else _TYPES.guess_extension(kind) or ""
    kind = kind or _TYPES.guess_type("/" + name)[0] or "application/octet-stream"
    return Attachment(name or "unnamed" + suffix, kind, content)


def _version(part: Part, body: Body, outermost: bool = False) -> Version:
    """What gives the text of a part. Its attachments are added to `body` at once."""
    if part.is_multipart():
        return _of_several(part, body)
    kind, name = part.kind, part.name
    if kind in _SIGNATURES or _is_rtf_body(part):
        return lambda: rtf_text(part.content()) if kind in _RTF else ""
    is_text = kind in _BODY_KINDS or kind.startswith(("text/", "multipart/") if outermost else "multipart/")
    is_attached = part.field("content-disposition").lower().startswith("attachment")
    if (name or is_attached or not is_text) and ((content := part.content()) or name):
        body.attachments.append(named_file(name, kind, content))
    if not is_text or (is_attached and not outermost):
        return str
    if kind != "text/plain" and kind in _BODY_KINDS:
        return lambda: html_to_text(decode_html(part.content(), part.parameter("charset")))
    return lambda: _plain(part, body)


def _is_rtf_body(part: Part) -> bool:
    return part.kind in _RTF and (
        part.name == _RTF_BODY or not (part.name or part.field("content-disposition"))
    )


def _of_several(part: Part, body: Body) -> Version:
    children = [child.mended() for child in cast(list[Part], part.get_payload())]
    if part.kind == "multipart/alternative":
        children = sorted(children, key=lambda child: child.kind != "text/plain")
    versions = [(_version(child, body), _is_rtf_body(child)) for child in children]

    def chosen() -> str:
        text, aside = fullest([version for version, _ in versions])
        body.aside = "\n\n".join(filter(None, [body.aside, aside]))
        return text

    def joined() -> str:
        """A body in RTF repeats the other parts, if there are any."""
        texts = (version() for version, is_rtf in versions if not is_rtf)
        text = "\n\n".join(text for text in texts if text.strip())
        return fullest([lambda: text, *(version for version, is_rtf in versions if is_rtf)])[0]

    return chosen if part.kind == "multipart/alternative" else joined


def _plain(part: Part, body: Body) -> str:
    data, files = without_uuencoded(part.content())
    body.attachments += [named_file(name, "", content) for name, content in files]
    text = decode(data, part.parameter("charset"))
    if _HTML_START.match(text):
        return html_to_text(text)
    if text.startswith("{\\rtf1"):
        return rtf_text(data)
    if part.parameter("format").lower() == "flowed":
        return unflowed(text, delete_space=part.parameter("delsp").lower() == "yes")
    return text
