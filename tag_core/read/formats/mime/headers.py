"""Header fields: finding where they end, mending them for `email`, and decoding their words."""

import re
from email.errors import HeaderParseError
from email.header import decode_header

from tag_core.base.decoding import decode

Fields = dict[str, str]  # by lower-case name; values are unfolded, and their words still encoded

_BLANK_LINE = re.compile(rb"\n\r?\n")
_SOUND = re.compile(rb"(?:[!-9;-~]++:[^\n]*+(?:\n[ \t][^\n]*+)*+(?:\n|\Z))*+")
_FIELD = re.compile(rb"([!-9;-~]++)[ \t]*+:")
_CORE = frozenset([b"from", b"to", b"date", b"subject"])
_NEVER_TYPED = frozenset([b"message-id", b"mime-version", b"content-type", b"received"])
_WRAPPED = frozenset([b"to", b"cc", b"bcc", b"subject", b"content-type"])
_MOST_GAPS = 5
_FOLD = re.compile(r"\n[ \t]++")
_REPEATABLE = frozenset(["to", "cc", "bcc", "resent-to", "resent-cc", "resent-bcc"])
_WORD = r"=\?[^?\s]{1,40}\?[bBqQ]\?[^?]*+\?="
_ENCODED_RUN = re.compile(rf"{_WORD}(?:\s*+{_WORD}){{0,500}}")
_LANGUAGE = re.compile(r"\*.*")


def with_line_feeds(data: bytes) -> bytes:
    """A mail whose first line ends in CR alone, as on classic Mac OS, or in CR CR LF, with LF instead."""
    first = data.find(b"\r", 0, 1000)
    if first < 0 or data.startswith(b"\r\n", first) or data.find(b"\n", 0, first) >= 0:
        return data
    if data.startswith(b"\r\r\n", first):
        return data.replace(b"\r\r\n", b"\r\n")
    if data.find(b"\r\r", 0, gap.start() if (gap := _BLANK_LINE.search(data)) else len(data)) < 0 and gap:
        return data  # only a stray CR inside a field
    return data.replace(b"\r\n", b"\n").replace(b"\r", b"\n")


def split_headers(data: bytes) -> tuple[bytes, bytes, bytes]:
    """The header lines as they were written, the same lines as `email` needs them, and the body.

    `email` ends the headers at the first line that is blank or no field, and would lose those below it.
    """
    if data.startswith((b"\n", b"\r\n")):
        return b"", b"", data.partition(b"\n")[2]
    written, body = _paragraph(data)
    for _ in range(_MOST_GAPS):
        if not _FIELD.match(body, 0, 100):
            break
        more, rest = _paragraph(body)
        if not _continues(written, more):
            break
        written, body = written + b"\n\n" + more, rest
    if _SOUND.fullmatch(written):
        return written, written, body
    lines, left_over = _mended(written.split(b"\n"))
    return written, b"\n".join(lines), b"\n".join([*left_over, b"", body]).strip(b"\n") if left_over else body


def _paragraph(data: bytes) -> tuple[bytes, bytes]:
    gap = _BLANK_LINE.search(data)
    block, rest = (data[: gap.start()], data[gap.end() :]) if gap else (data.rstrip(), b"")
    return block.replace(b"\r", b""), rest


def _names(block: bytes) -> set[bytes]:
    return {field[1].lower() for field in map(_FIELD.match, block.split(b"\n")) if field}


def _continues(above: bytes, below: bytes) -> bool:
    """Whether the lines below a blank line are more of the same headers, and not the body."""
    if not _SOUND.fullmatch(below) or (more := _names(below)).isdisjoint(_CORE | _NEVER_TYPED):
        return False
    had = _names(above)
    if had & more & _CORE or (had & _NEVER_TYPED & more) - {b"received"}:
        return False
    if b"from" not in had:
        return b"content-type" not in had
    return bool(more & _CORE) and (bool(more & _NEVER_TYPED) or not had & {b"subject", b"date"})


def _mended(lines: list[bytes]) -> tuple[list[bytes], list[bytes]]:
    """The lines of the fields, and those after the last field, which start the body.

    A stray line continues a field that programs are known to wrap without indenting, or else is left out.
    """
    kept: list[bytes] = []
    stray: list[bytes] = []
    name = b""
    for line in lines:
        if field := _FIELD.match(line):
            kept += [b" " + piece for piece in stray if piece and name in _WRAPPED]
            name, stray = field[1].lower(), []
            kept.append(field[1] + b":" + line[field.end() :])
        elif kept and not stray and line.strip() and (line[:1] in b" \t" or kept[-1].rstrip()[-1:] in b",;"):
            kept.append(b" " + line)
        else:
            stray.append(line)
    return kept, stray


def fields_of(lines: str) -> Fields:
    """The first value of each field in mended header lines, and all the values of a recipient field."""
    pairs = [line.partition(":") for line in _FOLD.sub(" ", lines).split("\n")]
    found = {name.lower(): value.strip() for name, _, value in reversed(pairs)}
    if len(found) < len(pairs):
        names = [name.lower() for name, _, _ in pairs]
        for key in _REPEATABLE.intersection(found):
            if names.count(key) > 1:
                found[key] = ", ".join(
                    pair[2].strip() for name, pair in zip(names, pairs, strict=True) if name == key
                )
    return found


def every_value(lines: str, name: str) -> list[str]:
    return re.findall(rf"(?mi)^{name}:(.*)", _FOLD.sub(" ", lines))


def header_text(data: bytes, charset: str = "") -> str:
    """Headers have no charset of their own. They are in UTF-8 or, in older mail, in that of the body."""
    if data.isascii() and b"\x1b" not in data:
        return data.decode()
    is_utf8 = data.decode("utf-8", "ignore").encode() == data
    return decode(data, "utf-8" if is_utf8 or charset.startswith(("utf", "ucs", "unicode")) else charset)


def decode_words(value: str) -> str:
    """A field with its RFC 2047 words decoded."""
    return _ENCODED_RUN.sub(_decode_run, value) if "=?" in value else value


def _decode_run(run: re.Match[str]) -> str:
    try:
        words = decode_header(run[0])
    except (HeaderParseError, UnicodeError):
        return run[0]
    return "".join(
        decode(data, _LANGUAGE.sub("", charset or "")) if isinstance(data, bytes) else data
        for data, charset in words
    )
