"""The people whom a cell names."""

import re

from tag_core.base.addresses import parse_addresses
from tag_core.base.sheets import unguarded
from tag_core.base.spelling import EXPONENT, GROUPED, plain_id, tidy

_NOBODY = {"", "-", "n/a", "N/A", "NA", "nan", "NaN", "null", "NULL", "None"}
_SPREADSHEET_ERROR = re.compile(r"#(?:N/A|REF!|VALUE!|NAME\?|DIV/0!|NUM!|NULL!)")
_DELIVERY = re.compile(r"(?<=\w)##[A-Z][^;\n]*")  # as an Exchange trace adds it: bo@x.com##Receive, Deliver


class BadPerson(ValueError):
    """Its text completes the sentence "the cell '...' "."""


class PeopleReader:
    """It remembers what the senders of one file have shown of its style."""

    def __init__(self, separator: str | None) -> None:
        self._separator = separator
        self._commas_in_names = False

    def sender(self, cell: str) -> str | None:
        if _is_mail(cell):
            addresses = [address for address in _addresses(cell) if "@" in address]
            if len(addresses) > 1:
                raise BadPerson("names several senders: give each a row")
            return addresses[0] if addresses else _person(cell)
        self._commas_in_names |= "," in cell
        return _person(cell)

    def recipients(self, cell: str) -> list[str]:
        cell = _DELIVERY.sub("", cell)
        if listed := re.fullmatch(r"\[\s*(['\"].*['\"]|[\d,\s]*)\s*\]", cell):  # as Python or JSON prints it
            parts = ["".join(found) for found in re.findall(r"'([^']*)'|\"([^\"]*)\"|(\d+)", listed[1])]
        elif self._separator:
            parts = re.split(rf"\n|{re.escape(self._separator)}", cell)
        elif _is_mail(cell):
            parts = [re.sub(r"[|\n]", ";", cell)]
        elif re.search(r"[;|\n]", cell):
            parts = re.split(r"[;|\n]", cell)
        elif self._commas_in_names:
            if cell.count(",") > 1 and not GROUPED.fullmatch(cell):
                raise BadPerson("has commas both in and between names: separate people with ;")
            parts = [cell]
        elif "," in cell and GROUPED.fullmatch(cell):
            raise BadPerson(
                "may be one id or several: set parse.tables.recipient_separator to ',' for several, else ';'"
            )
        else:
            parts = [cell] if EXPONENT.fullmatch(cell) else cell.split(",")
        groups = (_addresses(part) if _is_mail(part) else [_person(part)] for part in parts)
        return list(dict.fromkeys(person for group in groups for person in group if person))


def _is_mail(cell: str) -> bool:
    return re.search(r"[^\s,;|'@]@\w", cell) is not None


def _person(cell: str) -> str | None:
    name = tidy(unguarded(cell))
    if name in _NOBODY or _SPREADSHEET_ERROR.fullmatch(name):
        return None
    if EXPONENT.fullmatch(person := plain_id(name)):
        raise BadPerson("is an id that a spreadsheet has rounded: format the column as text and export again")
    return person


def _addresses(cell: str) -> list[str]:
    return parse_addresses(tidy(unguarded(cell)))
