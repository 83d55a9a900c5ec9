"""Which column of an edge table holds what."""

import re
from collections.abc import Sequence
from itertools import product

from tag_core.base.errors import TagError
from tag_core.read.formats.tables.settings import Role, TableSettings

RECIPIENTS: tuple[Role, ...] = ("to", "cc", "bcc")
Columns = dict[Role, list[int]]  # positions; only recipients may have several, as in `To`, `To 2`, `To 3`

# Best first, and without separators: `From: (Address)`, `from_address` and `fromAddress` are one name.
_PERSON = "address addresses email emails emailaddress smtp smtpaddress number id ids nodeid user - name"
_MAIL = "- email mail message"
_RECIPIENT = "to recipient recipients receiver receivers callee target targets destination dest dst"
_RECEIVED = "received datereceived receiveddate datetimereceived receiveddatetime receivedtime datercvd"


def _names(*parts: str) -> list[str]:
    """Every name made of one word from each part, where `-` is no word."""
    return ["".join(words).replace("-", "") for words in product(*map(str.split, parts))]


_USUAL: dict[Role, list[str]] = {
    "sender": _names(_MAIL, "from sender caller source src", _PERSON)
    + _names("node1 id1 user1 senderfromaddress senderauthor senderorcreatedby"),
    "to": _names(_MAIL, _RECIPIENT, _PERSON)
    + _names("node2 id2 user2 torecipients recipientsintoline recipientstatus"),
    "cc": _names(_MAIL, "cc", _PERSON) + _names("ccrecipients recipientsinccline"),
    "bcc": _names(_MAIL, "bcc", _PERSON) + _names("bccrecipients recipientsinbccline"),
    "date": _names(
        _MAIL,
        "datetime timestamp date datesent sentdate datetimesent sentdatetime sentat senton sent senttime",
        "- utc",
    )
    + _names("timestampms createdat calldate starttime ts origintimestamputc origintimestamp fieldsdatetime")
    + _names(_MAIL, _RECEIVED, "- utc")
    + _names("masterdate sortdate documentdate docdate time"),
    "time": _names("time timesent senttime calltime starttime"),
    "subject": _names(_MAIL, "subject subjectline subjecttitle") + _names("title"),
    "text": _names("text body messagetext messagebody emailbody emailtext bodytext extractedtext fulltext")
    + _names("content message msg"),
    "message_id": _names("internetmessageid messageid emailmessageid msgid"),
}  # fmt: skip


def roles(names: Sequence[str], settings: TableSettings) -> Columns:
    """The columns of each role, among names as `column_name` gives them."""
    plain = [name.replace("_", "") for name in names]
    unnumbered = [re.sub(r"\d+", "", name) for name in plain]
    found: Columns = {}
    for role in sorted(_USUAL, key=lambda role: role not in settings.columns):
        if role in settings.columns:
            wanted = ["".join(filter(str.isalnum, settings.columns[role].casefold()))]
        else:
            wanted = (
                _USUAL[role] if role != "time" else _times(plain[found["date"][0]]) if "date" in found else []
            )
        taken = {position for positions in found.values() for position in positions}
        spellings = unnumbered if role in RECIPIENTS else plain
        for name in filter(({*plain, *spellings} - {""}).__contains__, wanted):
            if fit := [n for n in range(len(plain)) if name in (plain[n], spellings[n]) and n not in taken]:
                found[role] = fit if role in RECIPIENTS else fit[:1]
                break
    return found


def _times(date: str) -> list[str]:
    """The names of a time that belongs to this date: `Time Received` is not that of `Date Sent`."""
    of_receipt = "received" in date or "rcvd" in date
    return [date.replace("date", "time"), *(["time"] if of_receipt else _USUAL["time"])]


def has_edges(names: Sequence[str], settings: TableSettings) -> bool:
    return {"sender", "to"} <= roles(names, settings).keys()


def checked_roles(names: Sequence[str], settings: TableSettings, file: str) -> Columns:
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
    for position, *_ in found.values():
        if names.count(names[position]) > 1:
            raise TagError(f"{file} has two columns named {names[position]}: rename one")
    return found


def described(names: Sequence[str], columns: Columns) -> str:
    """Which columns are used, and which are not.

    >>> described(["from", "to", "size"], {"sender": [0], "to": [1]})
    'columns used: from (as sender), to; not used: size'
    """
    used = {position: role for role, positions in columns.items() for position in positions}
    shown = [names[n] + f" (as {role})" * (names[n] != role) for n, role in sorted(used.items())]
    others = [name for n, name in enumerate(names) if name and n not in used]
    return f"columns used: {', '.join(shown)}; not used: {', '.join(others) or 'none'}"
