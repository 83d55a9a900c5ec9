"""A message from Outlook's properties, which .msg and PST files share. Ids are those of [MS-OXPROPS]."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from datetime import UTC, datetime, timedelta

from compressed_rtf import decompress
from striprtf.striprtf import rtf_to_text

from tag_core.read.formats.mime.headers import decode_text, header_date, plausible, split_headers
from tag_core.read.formats.mime.html_text import html_to_text
from tag_core.read.formats.mime.mail import addresses_of, attached_mail, is_bulk, sender_of
from tag_core.read.reader import Copy, Skipped

UNICODE, STRING8, BINARY = 0x001F, 0x001E, 0x0102

_CLASS, _SUBJECT, _HEADERS = 0x001A, 0x0037, 0x007D
_SUBMITTED, _DELIVERED = 0x0039, 0x0E06
_BODY, _RTF, _HTML = 0x1000, 0x1009, 0x1013
_INTERNET_CODE_PAGE, _MESSAGE_CODE_PAGE = 0x3FDE, 0x3FFD
_RECIPIENT_TYPE = 0x0C15
# Each party has a name, an SMTP address, and an address that is either SMTP or an Exchange name.
_AUTHOR, _SENDER, _RECIPIENT = (0x0042, 0x5D02, 0x0065), (0x0C1A, 0x5D01, 0x0C1F), (0x3001, 0x39FE, 0x3003)

PARTY_PROPERTIES = frozenset([*_AUTHOR, *_SENDER, *_RECIPIENT])
PROPERTIES = PARTY_PROPERTIES | {
    _CLASS, _SUBJECT, _HEADERS, _SUBMITTED, _DELIVERED, _BODY, _RTF, _HTML,
    _INTERNET_CODE_PAGE, _MESSAGE_CODE_PAGE, _RECIPIENT_TYPE,
}  # fmt: skip

_MAIL_CLASSES = ("ipm.note", "ipm.schedule.meeting", "ipm.post", "report.")
_CHARSETS = {
    1200: "utf-16-le",
    20127: "cp1252",
    20866: "koi8-r",
    21866: "koi8-u",
    50220: "iso2022_jp",
    51932: "euc_jp",
    51949: "cp949",
    54936: "gb18030",
    65001: "utf-8",
}

Properties = dict[int, tuple[int, bytes]]  # by id: the type and the stored bytes


@dataclass(frozen=True)
class OutlookItem:
    properties: Properties
    recipients: Sequence[Properties] = ()
    attached: Sequence["OutlookItem"] = ()

    def text(self, key: int, of: Properties | None = None) -> str:
        kind, data = (self.properties if of is None else of).get(key, (UNICODE, b""))
        if kind == UNICODE:
            return data.decode("utf-16-le", "replace").rstrip("\0")
        pages = (_INTERNET_CODE_PAGE,) if key == _HTML else (_MESSAGE_CODE_PAGE, _INTERNET_CODE_PAGE)
        page = next(filter(None, (_number(self.properties, page) for page in pages)), 1252)
        charset = f"iso8859-{page - 28590}" if 28590 < page < 28607 else _CHARSETS.get(page, f"cp{page}")
        return decode_text(data, charset).rstrip("\0")

    def directory(self) -> dict[str, str]:
        """The SMTP address of each Exchange name for which this item gives both."""
        parties = [(_AUTHOR, self.properties), (_SENDER, self.properties)]
        parties += [(_RECIPIENT, recipient) for recipient in self.recipients]
        pairs = ((self.text(native, of).lower(), self.text(smtp, of)) for (_, smtp, native), of in parties)
        return {native: smtp for native, smtp in pairs if native.startswith("/") and "@" in smtp}


def outlook_message(path: str, item: OutlookItem, directory: Mapping[str, str]) -> Copy | Skipped:
    """Someone known only by an Exchange name that is not in `directory` goes by their display name."""
    if not (kind := item.text(_CLASS) or "IPM.Note").lower().startswith(_MAIL_CLASSES):
        return Skipped(path, "an Outlook item that is not mail", kind)
    headers, _ = split_headers(item.text(_HEADERS).lstrip().encode() + b"\n\n")
    sender, from_header = _party(item, _AUTHOR, item.properties, directory)
    if "@" not in sender:
        actual, shown = _party(item, _SENDER, item.properties, directory)
        if not sender or item.text(_AUTHOR[0]) == item.text(_SENDER[0]):
            sender, from_header = actual or sender, shown or from_header
    if "@" not in sender:
        sender = sender_of(headers) or sender
    rows: dict[int, list[tuple[str, str]]] = {1: [], 2: [], 3: []}
    for recipient in item.recipients:
        if (party := _party(item, _RECIPIENT, recipient, directory))[0]:
            rows[_number(recipient, _RECIPIENT_TYPE) & 3 or 1].append(party)
    to, cc, bcc = (
        tuple(address for address, _ in rows[number]) if item.recipients else addresses_of(headers, name)
        for number, name in enumerate(("to", "cc", "bcc"), 1)
    )
    to_header, cc_header = (", ".join(shown for _, shown in rows[number]) for number in (1, 2))
    date = header_date(headers.get("date", "")) or _time(item, _SUBMITTED) or _time(item, _DELIVERED)
    subject = item.text(_SUBJECT)
    subject = subject[2:] if subject.startswith("\x01") else subject  # PST marks the length of `Re: `
    inner = (outlook_message(path, attached, directory) for attached in item.attached)
    forwards = [
        attached_mail(mail.from_header, str(mail.date or ""), mail.to_header, mail.subject, mail.text)
        for mail in inner
        if isinstance(mail, Copy)
    ]
    text = "\n\n".join([_body(item), *forwards])
    return Copy(
        path,
        sender,
        to,
        cc,
        bcc,
        date,
        subject,
        text,
        "",
        from_header,
        to_header,
        cc_header,
        is_bulk(headers),
    )


def _party(
    item: OutlookItem, keys: tuple[int, int, int], of: Properties, directory: Mapping[str, str]
) -> tuple[str, str]:
    """The address of a sender or recipient, and the entry that a header would have for them."""
    name, smtp, native = (item.text(key, of).strip("' ") for key in keys)
    smtp = smtp or (directory.get(native.lower(), "") if native.startswith("/") else native)
    name, target = name.replace('"', ""), smtp or native
    return (smtp or name or native).lower(), f'"{name}" <{target}>' if name and target else name or target


def _body(item: OutlookItem) -> str:
    if (text := item.text(_BODY)).strip():
        return text
    if html := item.text(_HTML):
        return html_to_text(html)
    if _RTF in item.properties:
        return rtf_to_text(
            decompress(item.properties[_RTF][1]).decode("cp1252", "replace"), errors="replace"
        ).strip("\0")
    return ""


def _number(properties: Properties, key: int) -> int:
    return int.from_bytes(properties.get(key, (0, b""))[1][:4], "little")


def _time(item: OutlookItem, key: int) -> datetime | None:
    """Times count tenths of a microsecond from 1601. Those before year 10000 fit in 61 bits."""
    ticks = int.from_bytes(item.properties.get(key, (0, b""))[1], "little")
    return None if ticks >> 61 else plausible(datetime(1601, 1, 1, tzinfo=UTC) + timedelta(0, ticks // 10**7))
