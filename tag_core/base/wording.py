"""Mail text made harmless to show, and numbers put into words."""

import re

# Control characters other than tab and line feed, those that reorder text, and those that XML forbids.
UNSAFE = "[\x00-\x08\x0b-\x1f\x7f-\x9f\u2028-\u202e\u2066-\u2069\ufffe\uffff]"
STAND_IN = "\ufffd"

_UNSAFE = re.compile(UNSAFE)
_BREAK = re.compile("\r\n?|[\v\f\u2028\u2029]")
_BLANK_LINES = re.compile(r"\n(?:[ \t]*\n){2,}")


def visible(text: str) -> str:
    """Text that can neither drive a terminal nor reorder what stands around it."""
    return _UNSAFE.sub(STAND_IN, text.replace("\r\n", "\n"))


def one_line(text: str, most: int = 300) -> str:
    line = visible(" ".join(text.split()))
    return line if len(line) <= most else line[: most - 1] + "…"


def tidy_body(text: str) -> str:
    """A body with plain line ends, and without its runs of blank lines."""
    return _BLANK_LINES.sub("\n\n", visible(_BREAK.sub("\n", text))).strip()


def counted(count: int, one: str, many: str = "") -> str:
    """
    >>> counted(1, "message"), counted(1200, "person", "people")
    ('1 message', '1,200 people')
    """
    return f"{count:,} {one if count == 1 else many or one + 's'}"


def some(names: list[str], most: int) -> str:
    """
    >>> some(["a", "b", "c"], 2)
    'a, b and 1 more'
    """
    return ", ".join(names[:most]) + (f" and {len(names) - most:,} more" if len(names) > most else "")
