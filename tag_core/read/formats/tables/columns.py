"""Which column of an edge table holds what."""

from collections.abc import Sequence

from tag_core.base.errors import TagError
from tag_core.read.formats.tables.settings import Role, TableSettings

# Best first, and without separators: `From: (Address)`, `from_address` and `fromAddress` are one name.
_PERSON = ("address", "addresses", "email", "emails", "number", "id", "ids", "nodeid", "user", "", "name")


def _person(*words: str) -> list[str]:
    return [word + ending for word in words for ending in _PERSON]


_USUAL: dict[Role, list[str]] = {
    "sender": [*_person("from", "sender", "caller", "source", "src"), "node1", "id1", "user1"],
    "to": [
        *_person("to", "recipient", "recipients", "receiver", "receivers", "callee", "target", "targets"),
        *_person("destination", "dest", "dst"),
        *["node2", "id2", "user2"],
    ],
    "cc": _person("cc"),
    "bcc": _person("bcc"),
    "date": [
        *["datetime", "timestamp", "date", "datesent", "sentdate", "sentat", "senton", "sent", "senttime"],
        *["dateutc", "timestamputc", "timestampms", "createdat", "calldate", "starttime", "ts", "time"],
    ],
    "time": ["time", "senttime", "calltime", "starttime"],
    "subject": ["subject", "title"],
    "text": ["text", "body", "messagetext", "messagebody", "content", "message", "msg"],
}


def roles(names: Sequence[str], settings: TableSettings) -> dict[Role, int]:
    """The position of each role's column, among names as `sheets.column_name` gives them."""
    plain = [name.replace("_", "") for name in names]
    found: dict[Role, int] = {}
    for role in sorted(_USUAL, key=lambda role: role not in settings.columns):
        if role in settings.columns:
            wanted = ["".join(filter(str.isalnum, settings.columns[role].casefold()))]
        else:
            wanted = [] if role == "time" and "date" not in found else _USUAL[role]
        free = (plain.index(name) for name in wanted if name and name in plain)
        if (position := next((p for p in free if p not in found.values()), None)) is not None:
            found[role] = position
    return found


def has_edges(names: Sequence[str], settings: TableSettings) -> bool:
    return {"sender", "to"} <= roles(names, settings).keys()


def checked_roles(names: Sequence[str], settings: TableSettings, file: str) -> dict[Role, int]:
    found = roles(names, settings)
    listed = ", ".join(filter(None, names))[:200]
    for role, name in settings.columns.items():
        if name and role not in found:
            raise TagError(f"{file} has no column {name!r} (parse.tables.columns.{role}), only: {listed}")
    if not has_edges(names, settings):
        raise TagError(
            f"{file} has no columns for sender and recipient, such as `from` and `to`, among: {listed}. "
            "Name them in parse.tables.columns, as in {sender: caller, to: called}"
        )
    for position in found.values():
        if names.count(names[position]) > 1:
            raise TagError(f"{file} has two columns named {names[position]}: rename one")
    return found
