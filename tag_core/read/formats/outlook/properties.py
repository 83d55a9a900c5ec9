"""Outlook's properties, which .msg, PST and winmail.dat files share. Ids are those of [MS-OXPROPS]."""

import re
from collections.abc import Sequence
from dataclasses import dataclass
from datetime import UTC, datetime, timedelta
from functools import cached_property

from tag_core.base.decoding import decode
from tag_core.read.formats.mime.dates import plausible

UNICODE, STRING8, BINARY, OBJECT, INTEGER = 0x001F, 0x001E, 0x0102, 0x000D, 0x0003

CLASS, SUBJECT, HEADERS, FLAGS = 0x001A, 0x0037, 0x007D, 0x0E07
SUBMITTED, DELIVERED = 0x0039, 0x0E06
BODY, RTF, HTML = 0x1000, 0x1009, 0x1013
MESSAGE_ID, REFERENCES, IN_REPLY_TO, CONVERSATION = 0x1035, 0x1039, 0x1042, 0x0071
INTERNET_CODE_PAGE, MESSAGE_CODE_PAGE, LOCALE = 0x3FDE, 0x3FFD, 0x3FF1
RECIPIENT_TYPE = 0x0C15
FILE_CONTENT, FILE_TYPE, FILE_NAMES = 0x3701, 0x370E, (0x3707, 0x3704, 0x3001)
# Each party has a name, an SMTP address, and an address that is either SMTP or an Exchange name.
AUTHOR, SENDER, RECIPIENT = (0x0042, 0x5D02, 0x0065), (0x0C1A, 0x5D01, 0x0C1F), (0x3001, 0x39FE, 0x3003)
RECEIVER, REPRESENTED = (0x0040, 0x5D07, 0x0076), (0x0044, 0x5D08, 0x0078)
# Whoever made the item and whoever last changed it: a name and an SMTP address.
EDITORS = ((0x3FF8, 0x5D0A), (0x3FFA, 0x5D0B))

PARTY_PROPERTIES = frozenset([*AUTHOR, *SENDER, *RECIPIENT, *RECEIVER, *REPRESENTED])
PROPERTIES = PARTY_PROPERTIES | {
    CLASS, SUBJECT, HEADERS, FLAGS, SUBMITTED, DELIVERED, BODY, RTF, HTML,
    MESSAGE_ID, REFERENCES, IN_REPLY_TO, CONVERSATION, INTERNET_CODE_PAGE, MESSAGE_CODE_PAGE, LOCALE,
    RECIPIENT_TYPE, FILE_CONTENT, FILE_TYPE, *FILE_NAMES, *EDITORS[0], *EDITORS[1],
}  # fmt: skip

# Strings are in the code page of Windows, even where the item names only the one that it was sent in.
_WINDOWS_PAGE = {
    **dict.fromkeys([50220, 50221, 50222, 51932, 20932], 932),
    **dict.fromkeys([52936, 54936], 936),
    **dict.fromkeys([50225, 51949], 949),
    **dict.fromkeys([20866, 21866, 28595], 1251),
    **{
        28592: 1250,
        28597: 1253,
        28599: 1254,
        28598: 1255,
        38598: 1255,
        28596: 1256,
        28594: 1257,
        28603: 1257,
    },
    **dict.fromkeys([28591, 28605], 1252),
    **dict.fromkeys([20127, 65000, 65001, 1200], 0),
}
_LOCALE_PAGE = {0x0411: 932, 0x0804: 936, 0x1004: 936, 0x0412: 949, 0x0404: 950, 0x0C04: 950, 0x0419: 1251}
_PREFIX_LENGTH = re.compile("^\x01.", re.DOTALL)  # how a PST marks the length of `Re: `

Properties = dict[int, tuple[int, bytes]]  # by id: the type and the stored bytes


@dataclass(frozen=True)
class OutlookItem:
    properties: Properties
    recipients: Sequence[Properties] = ()
    attached: Sequence["OutlookItem"] = ()  # mail
    files: Sequence[Properties] = ()

    def text(self, key: int, of: Properties | None = None) -> str:
        kind, data = (self.properties if of is None else of).get(key, (UNICODE, b""))
        if kind == UNICODE:
            return data.decode("utf-16-le", "replace").rstrip("\0")
        return decode(data.rstrip(b"\0"), self._code_page)

    def number(self, key: int, of: Properties | None = None) -> int:
        return int.from_bytes((self.properties if of is None else of).get(key, (0, b""))[1][:4], "little")

    def time(self, key: int) -> datetime | None:
        """Times count tenths of a microsecond from 1601. Those before year 10000 fit in 61 bits."""
        ticks = int.from_bytes(self.properties.get(key, (0, b""))[1], "little")
        return (
            None
            if ticks >> 61
            else plausible(datetime(1601, 1, 1, tzinfo=UTC) + timedelta(0, ticks // 10**7))
        )

    @property
    def subject(self) -> str:
        return _PREFIX_LENGTH.sub("", self.text(SUBJECT))

    def directory(self) -> dict[str, str]:
        """The SMTP address of each Exchange name for which this item gives both."""
        parties = [(keys, self.properties) for keys in (AUTHOR, SENDER, RECEIVER, REPRESENTED)]
        parties += [(RECIPIENT, recipient) for recipient in self.recipients]
        pairs = ((self.text(native, of).lower(), self.text(smtp, of)) for (_, smtp, native), of in parties)
        return {native: smtp for native, smtp in pairs if native.startswith("/") and "@" in smtp}

    @cached_property
    def _code_page(self) -> int:
        sent_in = self.number(INTERNET_CODE_PAGE)
        own = self.number(MESSAGE_CODE_PAGE)
        return own or _WINDOWS_PAGE.get(sent_in, sent_in) or _LOCALE_PAGE.get(self.number(LOCALE), 0)
