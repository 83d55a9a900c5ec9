"""One spelling for a person's name or id, however a table's cell gives it."""

import re
import unicodedata
from decimal import Decimal

GROUPED = re.compile(r"[1-9]\d{0,2}([, ])\d{3}(?:\1\d{3})*")  # a number with thousands separators
EXPONENT = re.compile(r"(\d(?:[.,]\d+)?)e\+(\d\d?)", re.IGNORECASE)
_WHOLE = re.compile(r"(\d+)\.0+")


def tidy(cell: str) -> str:
    """Without invisible characters, compatibility forms or extra white space."""
    if not cell.isascii() or not cell.isprintable():
        shown = (c for c in cell if c.isspace() or unicodedata.category(c) not in ("Cc", "Cf"))
        cell = unicodedata.normalize("NFKC", "".join(shown))
    return " ".join(cell.split())


def plain_id(name: str) -> str:
    """A tidy name in lower case, and a whole number as its digits, if a number format has kept them all.

    >>> [plain_id(name) for name in ("Ann", "12,345", "12345.0", "1.2345E+04", "1.23E+04")]
    ['ann', '12345', '12345', '12345', '1.23e+04']
    """
    if GROUPED.fullmatch(name):
        return re.sub("[, ]", "", name)
    if whole := _WHOLE.fullmatch(name):
        return whole[1]
    if (power := EXPONENT.fullmatch(name)) and len(power[1][2:]) >= int(power[2]):
        number = Decimal(name.replace(",", "."))
        if number == int(number):
            return str(int(number))
    return name.lower()
