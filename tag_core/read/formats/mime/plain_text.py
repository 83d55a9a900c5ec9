"""What plain text can hide: lines that were wrapped for the journey, and uuencoded files."""

import binascii
import re

from tag_core.read.formats.mime.headers import header_text

# It looks back for the start of the line, because a pattern that starts with a fixed string is found sooner.
_UUENCODED = re.compile(
    rb"begin (?<![^\n]begin )[0-7]{3,4} ([^\r\n]++)\r?\n((?:[ -M`][ -`]*+\r?\n)++)\s*+end\b"
)


def unflowed(text: str, delete_space: bool) -> str:
    """Text in `format=flowed` (RFC 3676), where a line that ends in a space runs on in the next."""
    lines: list[list[str]] = []
    open_depth = None  # the quote marks of the line above, if that one runs on
    for line in text.replace("\r\n", "\n").split("\n"):
        words = line.lstrip(">")
        depth, words = len(line) - len(words), words.removeprefix(" ")
        is_rule = words == "-- "
        if depth != open_depth or is_rule or not words:
            lines.append([">" * depth + " " if depth else ""])
        open_depth = depth if words.endswith(" ") and words.strip() and not is_rule else None
        lines[-1].append(words[:-1] if delete_space and open_depth is not None else words)
    return "\n".join(map("".join, lines))


def without_uuencoded(data: bytes) -> tuple[bytes, list[tuple[str, bytes]]]:
    """A body without its uuencoded files, and the name and content of each."""
    files: list[tuple[str, bytes]] = []

    def take(found: re.Match[bytes]) -> bytes:
        lines = found[
            2
        ].splitlines()  # some encoders add a character or two past the length that a line states
        content = b"".join(
            binascii.a2b_uu(line[: (((line[0] - 32) & 63) * 4 + 5) // 3].ljust(1)) for line in lines
        )
        files.append((header_text(found[1]).strip(), content))
        return b""

    try:
        return (_UUENCODED.sub(take, data) if b"begin " in data else data), files
    except binascii.Error:
        return data, []
