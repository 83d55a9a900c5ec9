"""Who wrote an Outlook item, to whom and when."""

from base64 import b64encode
from collections.abc import Mapping

from tag_core.read.formats.mime.envelope import addressed_copy
from tag_core.read.formats.mime.flags import message_id, references
from tag_core.read.formats.mime.parts import parse_parts
from tag_core.read.formats.outlook import properties as ids
from tag_core.read.formats.outlook.properties import OutlookItem, Properties
from tag_core.read.reader import Copy

_UNSENT = 0x8


def item_copy(path: str, item: OutlookItem, directory: Mapping[str, str]) -> Copy:
    """The copy without a body. The item's own properties count for more than the headers that it came with.

    Someone known only by an Exchange name that is not in `directory` goes by their display name.
    """
    headers = item.text(ids.HEADERS).strip()
    fields = parse_parts(headers.encode("utf-8", "replace") + b"\n\n").fields
    copy = addressed_copy("", fields, headers.replace("\r", ""))
    sender, shown = _author(item, directory)
    is_from_list = "@" in sender and sender in fields.get("from", "").lower() and copy.sender != sender
    if not is_from_list and ("@" in sender or not copy.sender):
        copy.sender, copy.from_header = sender, shown
    elif not is_from_list:
        copy.from_header = shown or copy.from_header
    if item.text(ids.AUTHOR[0]) not in ("", item.text(ids.SENDER[0])) and not headers:
        copy.sent_by = _party(item, ids.SENDER, item.properties, directory)[0]
    if item.recipients:
        rows: dict[int, list[tuple[str, str]]] = {1: [], 2: [], 3: []}
        for recipient in item.recipients:
            if (party := _party(item, ids.RECIPIENT, recipient, directory))[0]:
                rows[item.number(ids.RECIPIENT_TYPE, recipient) & 3 or 1].append(party)
        copy.to, copy.cc, blind = (tuple(address for address, _ in row) for row in rows.values())
        copy.to_header, copy.cc_header = (", ".join(entry for _, entry in rows[kind]) for kind in (1, 2))
        copy.bcc = blind + copy.bcc
    if copy.utc_offset is None:  # then the headers gave no date, or only a server's
        copy.date = item.time(ids.SUBMITTED) or copy.date or item.time(ids.DELIVERED)
    threading = {
        "message-id": item.text(ids.MESSAGE_ID),
        "references": item.text(ids.REFERENCES),
        "in-reply-to": item.text(ids.IN_REPLY_TO),
        "thread-index": b64encode(item.properties.get(ids.CONVERSATION, (0, b""))[1]).decode(),
    }
    copy.own_id = copy.own_id or message_id(threading)
    copy.references = copy.references or references(threading)
    copy.path, copy.subject = path, item.subject or copy.subject
    copy.draft = bool(item.number(ids.FLAGS) & _UNSENT) and not headers
    return copy


def _author(item: OutlookItem, directory: Mapping[str, str]) -> tuple[str, str]:
    """The person on whose behalf the item was sent. A delegate's or an editor's address is never theirs."""
    address, shown = _party(item, ids.AUTHOR, item.properties, directory)
    name = item.text(ids.AUTHOR[0]) or item.text(ids.SENDER[0])
    if "@" not in address and (not address or name == item.text(ids.SENDER[0])):
        actual, entry = _party(item, ids.SENDER, item.properties, directory)
        address, shown = actual or address, entry or shown
    if address and "@" not in address:
        is_own = not item.text(ids.HEADERS) and item.text(ids.SENDER[0]) in ("", name)
        for editor, smtp in ((item.text(key), item.text(other)) for key, other in ids.EDITORS):
            if "@" in smtp and (editor == name or (is_own and editor in ("", smtp))):
                return smtp.lower(), shown
    return address, shown


def _party(
    item: OutlookItem, keys: tuple[int, int, int], of: Properties, directory: Mapping[str, str]
) -> tuple[str, str]:
    """The address of a sender or recipient, and the entry that a header would have for them."""
    name, smtp, native = (item.text(key, of).strip("' ") for key in keys)
    smtp = smtp or (directory.get(native.lower(), "") if native.startswith("/") else native)
    name, target = name.replace('"', ""), smtp or native
    return (smtp or name or native).lower(), f'"{name}" <{target}>' if name and target else name or target
