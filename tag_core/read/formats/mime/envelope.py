"""A copy of a message as far as its headers tell it."""

from tag_core.read.formats.mime.dates import mail_date
from tag_core.read.formats.mime.flags import is_bulk, is_draft, message_id, references
from tag_core.read.formats.mime.headers import Fields, decode_words
from tag_core.read.formats.mime.parties import addresses_of, author_of, delegate_of, shown, unnamed_recipients
from tag_core.read.reader import Copy


def addressed_copy(path: str, fields: Fields, headers: str) -> Copy:
    """The copy without a body."""
    sender, from_header = author_of(fields)
    date, utc_offset = mail_date(fields, headers)
    return Copy(
        path,
        sender,
        addresses_of(fields, "to"),
        addresses_of(fields, "cc"),
        unnamed_recipients(fields),
        date,
        decode_words(fields.get("subject", "")),
        from_header=from_header,
        to_header=shown(fields, "to"),
        cc_header=shown(fields, "cc"),
        bulk=is_bulk(fields),
        sent_by=delegate_of(fields, sender),
        utc_offset=utc_offset,
        headers=headers,
        draft=is_draft(fields, path),
        own_id=message_id(fields),
        references=references(fields),
    )
