"""Messages as a table, in the columns that every command's CSV has."""

from collections.abc import Iterable

import pyarrow as pa

from tag_core.search.messages import Message

COLUMNS = ["message", "date", "sender", "subject", "sources", "to", "cc", "bcc", "attachments", "thread"]


def message_row(message: Message) -> list[str]:
    date = f"{message.date:%Y-%m-%dT%H:%M:%SZ}" if message.date else ""
    lists = [
        message.sources,
        message.to,
        message.cc,
        message.bcc,
        [file.name for file in message.attachments],
    ]
    return [message.message, date, message.sender, message.subject, *map(";".join, lists), message.thread]


def message_table(messages: Iterable[Message]) -> pa.Table:
    records = [dict(zip(COLUMNS, message_row(message), strict=True)) for message in messages]
    return pa.Table.from_pylist(records, pa.schema((name, pa.string()) for name in COLUMNS))
