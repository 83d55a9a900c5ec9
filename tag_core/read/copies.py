"""Items to rows: each copy of a message, with the fingerprint by which its other copies are found."""

from hashlib import sha256

import pyarrow as pa
import pyarrow.compute as pc

from tag_core.parse.own_words.quotes import split_body
from tag_core.read.formats.mime.mail import parse_mail
from tag_core.read.reader import Copy, Events, Item, RawMail, Skipped
from tag_core.read.schema import ATTACHMENT, CONTENT, FINGERPRINT_BYTES

COPIES = pa.schema(
    [
        ("path", pa.string()),
        ("fingerprint", pa.binary(FINGERPRINT_BYTES)),  # of who wrote what to whom, but not when
        ("event", pa.bool_()),  # a row of a table
        *CONTENT,
    ]
)

_LAYOUT = b" \t\r\n\v\f>"  # what exports change when they wrap and escape lines
_DEFAULTS = {pa.string(): "", pa.list_(pa.string()): [], pa.list_(ATTACHMENT): [], pa.bool_(): False}


def to_copies(items: list[Item]) -> tuple[pa.Table, list[Skipped]]:
    """One shard's rows of COPIES, and what gave none."""
    rows, tables, skipped = [], [], []
    for item in items:
        if isinstance(item, RawMail):
            item = parse_mail(item)
        if isinstance(item, Skipped):
            skipped.append(item)
        elif isinstance(item, Events):
            tables.append(_event_rows(item.rows))
        else:
            rows.append(_row(item))
    if rows:
        tables.append(
            pa.table(
                [
                    _array(column, field.type)
                    for column, field in zip(zip(*rows, strict=True), COPIES, strict=True)
                ],
                COPIES,
            )
        )
    return pa.concat_tables([COPIES.empty_table(), *tables]), skipped


def _row(message: Copy) -> tuple[object, ...]:
    """Each recipient stands once, under the first of To, Cc and Bcc that names them."""
    to = dict.fromkeys(message.to)
    cc = dict.fromkeys(address for address in message.cc if address not in to)
    bcc = dict.fromkeys(address for address in message.bcc if address not in to and address not in cc)
    # Bcc is left out because only the sender's copy has it.
    content = "\0".join(
        [message.sender or "", *sorted(to | cc), "", message.subject, message.text + message.quoted]
    )
    fingerprint = sha256(
        content.replace("\xa0", "").encode("utf-8", "replace").translate(None, _LAYOUT)
    ).digest()
    text, quoted = message.text, message.quoted
    if message.sender is not None and not quoted:
        text, quoted = split_body(text)
    return (
        message.path, fingerprint[:FINGERPRINT_BYTES], False, message.sender, message.date, message.subject,
        text, quoted, list(to), list(cc), list(bcc),
        message.from_header, message.to_header, message.cc_header, message.bulk, None, "", False, [],
    )  # fmt: skip


def _array(values: tuple[object, ...], kind: pa.DataType) -> pa.Array:
    try:
        return pa.array(values, kind)
    except UnicodeEncodeError:  # half a UTF-16 pair, which UTF-7 can spell
        return pa.array([_storable(value) for value in values], kind)


def _storable(value: object) -> object:
    if isinstance(value, list):
        return [_storable(part) for part in value]
    return value.encode("utf-8", "replace").decode() if isinstance(value, str) else value


def _event_rows(rows: pa.Table) -> pa.Table:
    columns = {}
    for field in CONTENT:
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
    return pa.table(
        {"path": rows["path"], "fingerprint": fingerprints, "event": pa.repeat(True, len(rows)), **columns},
        COPIES,
    )
