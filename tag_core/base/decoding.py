"""The one place where bytes become text.

Labels mean what they mean to a browser (`webencodings`), and unlabelled bytes go to Firefox's detector
(`chardetng`).
"""

import codecs
import io
import json
import re
from collections.abc import Iterator
from functools import lru_cache
from typing import IO

import chardetng_py
import webencodings

from tag_core.base.errors import TagError

Label = str | int | None  # a charset's name, or the number of a Windows code page

MAX_LINE = 64 << 20  # characters
_BLOCK = 1 << 20
_SAMPLE = 1 << 16
_BEYOND_ASCII = re.compile(rb"(?m)^[\0-\t\v-\x7f]*+[\x80-\xff].*\n?")  # a line that has such a byte
# Signs that the detector would take for letters, as £5 for the Polish Ł5: those that stand outside words,
# ® at the end of one, and the þ that Concordance puts around cells.
_SIGNS = re.compile(
    rb"(?m)(?<![@-\xff])[\x80-\xff](?![@-\xff])|(?<=[A-z][a-z])\xae(?![@-\xff])|\xfe\x14\xfe|^\xfe|\xfe\r?$"
)
_SAYS_NOTHING = {"", "ascii", "us-ascii", "ansi_x3.4-1968"}
_NOT_CHARSETS = {"idna", "punycode", "unicode-escape", "raw-unicode-escape", "undefined", "charmap"}
_WIDER = {"gbk": "gb18030", "euc_jp": "euc_jis_2004", "iso2022_jp": "iso2022_jp_ext"}
_CODE_PAGES = {
    1200: "utf-16le", 1201: "utf-16be", 10000: "macintosh", 10007: "x-mac-cyrillic", 12000: "utf-32le",
    20127: "ascii", 20866: "koi8-r", 20932: "euc-jp", 20936: "gbk", 21866: "koi8-u", 38598: "iso-8859-8",
    50220: "iso-2022-jp", 50221: "iso-2022-jp", 50222: "iso-2022-jp", 50225: "iso-2022-kr", 51932: "euc-jp",
    51936: "gbk", 51949: "euc-kr", 52936: "hz", 54936: "gb18030", 65000: "utf-7", 65001: "utf-8",
    **{28590 + part: f"iso-8859-{part}" for part in range(1, 16)},
}  # fmt: skip


def decode(data: bytes, label: Label = None) -> str:
    """The text of `data`. It never fails: a byte that fits nothing becomes U+FFFD.

    Programs write the labels UTF-8 and Latin-1 without looking, so those two are checked against the bytes.

    >>> decode(b"Geb\\xfchr"), decode("Gebühr".encode(), "latin1"), decode(b"\\x87@", 932)
    ('Gebühr', 'Gebühr', '①')
    """
    codec = codec_for(label)
    if codec in (None, "utf-8", "cp1252"):
        codec = _unicode_codec(data) or ("cp1252" if codec == "cp1252" else _detected(data))
    return data.decode(codec, "replace").removeprefix("\ufeff")


def decoded_lines(stream: IO[bytes], file: object) -> Iterator[str]:
    """The lines of an unlabelled stream of any length, with their ends, be they LF, CR or both."""
    block = stream.read(_BLOCK)
    wide = _wide_codec(block)
    decoder = codecs.getincrementaldecoder(wide or "utf-8")("replace")
    codec, rest = None, ""
    while block:
        if wide:
            text = decoder.decode(block)
        else:  # the first byte that tells the encoding may come late, so each block is looked at
            block += stream.readline(MAX_LINE)
            if not (known := _unicode_codec(block)):
                known = codec = codec or _detected(block)
            text = decode(block, known)
        *lines, rest = io.StringIO(rest + text, newline="").readlines() or [""]
        yield from lines
        if len(rest) > MAX_LINE:
            raise TagError(f"{file} has a line of over {MAX_LINE:,} characters")
        block = stream.read(_BLOCK)
    if rest:
        yield rest


@lru_cache(1024)
def codec_for(label: Label) -> str | None:
    """Python's codec for a label, or None if the label is unknown or only claims ASCII."""
    name = str(label or "").strip("\"' \t\r\n;").lower()
    if page := re.fullmatch(r"(?:cp|windows|win|ms)?[-_ ]?([0-9]{3,5})", name):
        name = _CODE_PAGES.get(int(page[1]), f"cp{page[1]}")
    if name in _SAYS_NOTHING or not (name.isascii() and name.isprintable()):
        return None
    web = webencodings.lookup(name)
    if web and web.name not in ("replacement", "x-user-defined") and name != "utf-16":
        name = web.codec_info.name
    try:
        codec = codecs.lookup(name.removeprefix("x-")).name
        b"TAG ".decode(codec, "replace")  # refuses codecs such as base64
    except (LookupError, UnicodeError):
        return None
    return None if codec in _NOT_CHARSETS else _WIDER.get(codec, codec)


def _wide_codec(data: bytes) -> str | None:
    """UTF-16 or UTF-32, as a byte-order mark shows, or zero bytes that come back all through the start."""
    codec = json.detect_encoding(data)
    is_marked = codec in ("utf-16", "utf-32")
    is_regular = codec[-2:] in ("le", "be") and data.count(0, 0, 64) >= max(2, min(len(data), 64) // 4)
    return codec if is_marked or is_regular else None


def _unicode_codec(data: bytes) -> str | None:
    """The codec, if the bytes are plainly Unicode. UTF-8 with a few damaged characters counts."""
    if wide := _wide_codec(data):
        return wide
    if data.isascii():
        return _WIDER["iso2022_jp"] if b"\x1b$B" in data else "utf-8"
    text = data.decode("utf-8", "ignore")
    lost, beyond_ascii = len(data) - len(text.encode()), len(text) - len(text.encode("ascii", "ignore"))
    return "utf-8" if 2 * lost <= beyond_ascii else None


def _detected(data: bytes) -> str:
    sample = _SIGNS.sub(b" ", b"".join(_BEYOND_ASCII.findall(data))[:_SAMPLE])
    detector = chardetng_py.EncodingDetector()
    detector.feed(sample, last=len(sample) < _SAMPLE)
    return codec_for(detector.guess(tld=None, allow_utf8=False)) or "cp1252"
