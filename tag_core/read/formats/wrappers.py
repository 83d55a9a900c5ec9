"""Attachments that hold the mail's own body: Outlook's winmail.dat, and S/MIME that is signed only."""

from tag_core.read.formats.mime.body import Body, body_of
from tag_core.read.formats.mime.parts import parse_parts
from tag_core.read.formats.mime.versions import fullest
from tag_core.read.formats.outlook.contents import item_body
from tag_core.read.formats.outlook.tnef import is_tnef, tnef_item
from tag_core.read.reader import Attachment, Copy

_MOST_LAYERS = 4
_SMIME = ("application/pkcs7-mime", "application/x-pkcs7-mime")


def with_body(copy: Copy, body: Body) -> Copy:
    """Give `copy` its body and attachments. What a wrapper holds takes the wrapper's place."""
    if body.attachments:
        body = _unwrapped(body, _MOST_LAYERS)
    copy.text, copy.quoted, copy.attachments = body.text, body.aside, tuple(body.attachments)
    return copy


def _unwrapped(body: Body, layers: int) -> Body:
    result = Body(body.text, body.aside)
    for file in body.attachments:
        if not (inner := _opened(file) if layers else None):
            result.attachments.append(file)
            continue
        inner = _unwrapped(inner, layers - 1)
        result.text, aside = fullest([result.text.__str__, inner.text.__str__])
        result.aside = "\n\n".join(filter(None, [result.aside, inner.aside, aside]))
        result.attachments += inner.attachments
    return result


def _opened(file: Attachment) -> Body | None:
    try:
        if is_tnef(file.content):
            return item_body(tnef_item(file.content))
        if file.type == "multipart/signed":  # how Outlook stores mail that has a signature beside it
            return body_of(parse_parts(file.content).root)
        if (file.type in _SMIME or file.name.lower() == "smime.p7m") and (signed := _signed(file.content)):
            return body_of(parse_parts(signed).root)
    except Exception:  # a damaged wrapper stays listed as the attachment that it is
        return None
    return None


def _signed(data: bytes) -> bytes | None:
    """The MIME part that was signed, or None if it is encrypted or no mail. Nothing is verified."""
    from asn1crypto.cms import ContentInfo

    if not data.startswith(b"\x30"):
        return data if data[:13].lower() == b"content-type:" else None
    info = ContentInfo.load(data)
    if info["content_type"].native != "signed_data":
        return None
    content = info["content"]["encap_content_info"]["content"].native
    return content if content and content.lstrip()[:8].lower() in (b"content-", b"mime-ver") else None
