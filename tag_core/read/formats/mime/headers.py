"""Header fields: splitting them off, and decoding words, parameters and dates."""

import binascii
import codecs
import re
from datetime import UTC, datetime, timedelta
from email.utils import parsedate_tz
from functools import lru_cache

Headers = dict[str, str]  # by lower-case name; values are unfolded and still encoded

FIRST_YEAR = 1981  # earlier dates are clocks that were never set: 1601, 1970, 1980
LAST_YEAR = 2037

_BLANK_LINE = re.compile(rb"\n\r?\n")
_FIELD = re.compile(r"^([!-9;-~]++)[ \t]*+:[ \t]*+(.*+)", re.MULTILINE)
_FOLD = re.compile(r"\n[ \t]+")
_REPEATABLE = frozenset(["to", "cc", "bcc"])
_WORD = r"=\?([^?\s]{1,40})\?([bBqQ])\?([^?]*+)\?="
_ENCODED_WORD = re.compile(_WORD)
_ENCODED_RUN = re.compile(rf"{_WORD}(?:\s*+{_WORD})*")
_NOT_BASE64 = re.compile(rb"[^A-Za-z0-9+/=]+")
_ANCIENT_YEAR = re.compile(r"[a-z] 0\d\d\d ")
_ISO_DATE = re.compile(r"\d{4}-\d\d-\d\d")
# Mail that names the first charset is written in the second, which includes it.
_WIDER = {"ascii": "utf-8", "iso8859-1": "cp1252", "gb2312": "gb18030", "gbk": "gb18030", "euc_kr": "cp949"}
_NOT_CHARSETS = frozenset(["idna", "punycode", "unicode-escape", "raw-unicode-escape", "undefined"])


def split_headers(data: bytes) -> tuple[Headers, bytes]:
    """The fields and the body of a mail or a MIME part."""
    if data.startswith((b"\n", b"\r\n")):
        return {}, data.partition(b"\n")[2]
    gap = _BLANK_LINE.search(data)
    block, body = (data[: gap.start()], data[gap.end() :]) if gap else (data, b"")
    text = _FOLD.sub(" ", block.decode("utf-8-sig", "replace").replace("\r", ""))
    fields = _FIELD.findall(text)
    headers = {name.lower(): value.rstrip() for name, value in reversed(fields)}
    if len(headers) < len(fields):
        for key in _REPEATABLE.intersection(headers):
            headers[key] = ", ".join(value.rstrip() for name, value in fields if name.lower() == key)
    if not gap and len(fields) <= text.rstrip().count("\n"):  # no blank line before the body
        body = _FIELD.sub("", text).strip().encode()
    return headers, body


def parameter(value: str, name: str) -> str:
    """A parameter of a field such as Content-Type, or an empty string."""
    found = re.search(rf'[;\s]{name}\s*+=\s*+(?:"([^"]*+)"|([^\s;"]++))', value, re.IGNORECASE)
    return (found[1] or found[2] or "") if found else ""


@lru_cache(maxsize=256)
def _codec(charset: str) -> str:
    try:
        name = codecs.lookup(charset).name
        "".encode(name)  # refuses codecs that are not for text, such as zlib
    except (LookupError, ValueError):
        return "utf-8"
    return "utf-8" if name in _NOT_CHARSETS else _WIDER.get(name, name)


def decode_text(data: bytes, charset: str) -> str:
    """Bytes in the charset that they declare. With none, or an unknown one, that is UTF-8."""
    return data.decode(_codec(charset), "replace")


def decode_base64(data: bytes) -> bytes:
    """What can be read of base64 that may be cut short, wrongly padded or padded on each line."""
    pieces = _NOT_BASE64.sub(b"", data).split(b"=")
    return b"".join(
        binascii.a2b_base64(piece[: len(piece) - (len(piece) % 4 == 1)] + b"==") for piece in pieces
    )


def decode_words(value: str) -> str:
    """A field with its RFC 2047 words decoded."""
    return _ENCODED_RUN.sub(_decode_run, value) if "=?" in value else value


def _decode_run(run: re.Match[str]) -> str:
    pieces: list[tuple[str, bytearray]] = []  # a character may be split over two words
    for charset, encoding, text in _ENCODED_WORD.findall(run[0]):
        charset = charset.partition("*")[0].lower()
        if not pieces or pieces[-1][0] != charset:
            pieces.append((charset, bytearray()))
        data = text.encode()
        pieces[-1][1].extend(decode_base64(data) if encoding in "bB" else binascii.a2b_qp(data, header=True))
    return "".join(decode_text(bytes(data), charset) for charset, data in pieces)


def header_date(value: str) -> datetime | None:
    """The moment that a Date field names, in UTC if it names no zone. None if it is impossible."""
    value = value[:100]
    try:
        if _ISO_DATE.match(value):
            return plausible(datetime.fromisoformat(value))
        if _ANCIENT_YEAR.search(value) or not (parts := parsedate_tz(value)):
            return None
        year, month, day, hour, minute, second = parts[:6]
        return plausible(
            datetime(year, month, day, hour, minute, min(second, 59)) - timedelta(0, parts[9] or 0)
        )
    except (ValueError, OverflowError, IndexError):
        return None


def plausible(date: datetime | None) -> datetime | None:
    """The date with a time zone, or None if no mail can have been sent then."""
    if date is None or not FIRST_YEAR <= date.year <= LAST_YEAR:
        return None
    return date if date.tzinfo else date.replace(tzinfo=UTC)
