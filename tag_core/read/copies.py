"""Items to rows: each copy of a message, with the fingerprints by which its other copies are found."""

from hashlib import sha256
from typing import NamedTuple

import pyarrow as pa
import pyarrow.compute as pc

from tag_core.base.short_hash import short_hash
from tag_core.read.attached_mail import open_attached_mail
from tag_core.read.formats.mime.mail import parse_mail
from tag_core.read.reader import Attachment, Copy, Events, Item, RawMail, Skipped
from tag_core.read.schema import ATTACHMENT, COPIES, FILES, FINGERPRINT_BYTES

_LAYOUT = b" \t\r\n\v\f>"  # what exports change when they wrap and escape lines
_DEFAULTS = {
    pa.string(): "",
    pa.bool_(): False,
    **{pa.list_(kind): [] for kind in (pa.string(), pa.int64(), ATTACHMENT)},
}


class Shard(NamedTuple):
    copies: pa.Table  # of COPIES
    files: pa.Table  # of FILES
    skipped: list[Skipped]


def to_copies(items: list[Item]) -> Shard:
    rows, tables, skipped = [], [], []
    files: dict[str, Attachment] = {}
    for item in items:
        if isinstance(item, RawMail):
            item = parse_mail(item)
        if isinstance(item, Skipped):
            skipped.append(item)
        elif isinstance(item, Events):
            tables.append(_event_rows(item.rows))
        elif isinstance(item, Copy):
            rows.append(_row(item, files))
    return Shard(
        pa.concat_tables([*tables, _table(rows, COPIES)]),
        _table([(key, file.name, file.type, file.content) for key, file in files.items()], FILES),
        skipped,
    )


def _row(message: Copy, files: dict[str, Attachment]) -> tuple[object, ...]:
    """A row of COPIES. Its attachments are added to `files`.

    Each recipient stands once, under the first of To, Cc and Bcc that names them.
    """
    to = dict.fromkeys(message.to)
    cc = dict.fromkeys(address for address in message.cc if address not in to)
    bcc = dict.fromkeys(address for address in message.bcc if address not in to and address not in cc)
    listed, quoted, files_print = [], message.quoted, 0
    if message.attachments:
        for file in message.attachments:
            key = sha256(file.content).hexdigest()
            files.setdefault(key, file)
            listed.append((file.name, file.type, len(file.content), key))
        forwards, documents = open_attached_mail(message.attachments)
        quoted, files_print = "\n\n".join(filter(None, [quoted, *forwards])), _files_print(documents)
    # Bcc is left out because only the sender's copy has it.
    content = "\0".join([message.sender or "", *sorted(to | cc), "", message.subject, message.text + quoted])
    fingerprint = sha256(content.replace("\xa0", "").encode("utf-8", "replace").translate(None, _LAYOUT))
    return (
        message.path, message.sha256, fingerprint.digest()[:FINGERPRINT_BYTES], files_print, False,
        short_hash(message.own_id) if message.own_id else None, list(map(short_hash, message.references)),
        message.sender, message.date, message.subject, message.text, quoted, list(to), list(cc), list(bcc),
        message.from_header, message.to_header, message.cc_header, message.bulk,
        message.sent_by, message.utc_offset, message.headers, message.draft, listed,
    )  # fmt: skip


def _files_print(documents: list[Attachment]) -> int:
    """Exports rename and reorder attachments, and change the line ends of those that are text."""
    contents = (file.content for file in documents)
    hashes = {sha256(data if b"\0" in data else data.translate(None, _LAYOUT)).digest() for data in contents}
    return short_hash(b"".join(sorted(hashes))) if hashes else 0


def _table(rows: list[tuple[object, ...]], schema: pa.Schema) -> pa.Table:
    if not rows:
        return schema.empty_table()
    return pa.table(list(map(_array, zip(*rows, strict=True), schema.types)), schema)


def _array(values: tuple[object, ...], kind: pa.DataType) -> pa.Array:
    try:
        return pa.array(values, kind)
    except UnicodeEncodeError:  # half a UTF-16 pair, which UTF-7 can spell
        return pa.array(_storable(values), kind)


def _storable(value: object) -> object:
    if isinstance(value, list | tuple):
        return type(value)(map(_storable, value))
    return value.encode("utf-8", "replace").decode() if isinstance(value, str) else value


def _event_rows(rows: pa.Table) -> pa.Table:
    columns = {}
    for field in COPIES:
        default = pa.scalar(_DEFAULTS.get(field.type), field.type)
        given = field.name in rows.column_names
        columns[field.name] = (
            rows[field.name].cast(field.type).fill_null(default) if given else pa.repeat(default, len(rows))
        )
    lists = [pc.binary_join(columns[name], "\n") for name in ("to", "cc", "bcc")]
    content = pc.binary_join_element_wise(
        columns["sender"], *lists, columns["subject"], columns["text"], "\0"
    )
    fingerprints = [sha256(row).digest()[:FINGERPRINT_BYTES] for row in content.cast(pa.binary()).to_pylist()]
    columns |= {"event": pa.repeat(True, len(rows)), "files_print": pa.repeat(0, len(rows))}
    return pa.table({**columns, "fingerprint": fingerprints}, COPIES)
