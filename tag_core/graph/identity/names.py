"""People's names in headers, and whether an address is spelled from one."""

import re
import unicodedata
from functools import lru_cache
from typing import NamedTuple

from tag_core.graph.identity.vocabulary import (
    FULL_FIRST_NAME,
    GENERATIONS,
    PUBLIC_PROVIDERS,
    REGISTRY_LEVELS,
    ROLE_WORDS,
    TITLES,
)

_LETTERS = re.compile(r"[^\W\d_]+")
_ASIDE = re.compile(r"\([^()]*\)?|\[[^\[\]]*\]?|/.*|@.*")
_JOINERS = re.compile(r"['\u2019-]")
_NOT_IN_A_NAME = re.compile(r"[\d&+]")
_SPELLED_OUT = re.compile(r"[^\W\d_]{2,}[._]([^\W\d_][._]+)?[^\W\d_]{2,}")
_LONGEST_NAME = 100


class Name(NamedTuple):
    first: str
    last: str
    middle: str = ""  # an initial
    generation: str = ""  # jr, iii


def _plain(text: str) -> str:
    if text.isascii():
        return text.lower()
    return "".join(c for c in unicodedata.normalize("NFKD", text.casefold()) if not unicodedata.combining(c))


def shown_name(display: str) -> str:
    """A display name without remarks in brackets or a Lotus Notes path."""
    return " ".join(_ASIDE.sub(" ", display[:_LONGEST_NAME]).split()).strip("'\" ,")


def first_name_first(display: str) -> str:
    """A person's name in the order in which it is spoken. Anything else stays as it is.

    >>> first_name_first("Roe Jr., Ann B."), first_name_first("Roe, Ann, PhD"), first_name_first("Acme, Inc.")
    ('Ann B. Roe Jr.', 'Ann Roe, PhD', 'Acme, Inc.')
    """
    name, dash, remark = display.partition(" - ")
    if dash and "," in name:
        return first_name_first(name) + dash + remark
    if "," not in display or not personal_name(display):
        return display
    parts = [part.strip() for part in display.split(",") if part.strip()]
    added = [part for part in parts if (TITLES | GENERATIONS).issuperset(_LETTERS.findall(part.lower()))]
    return ", ".join([" ".join(part for part in reversed(parts) if part not in added), *added])


@lru_cache(maxsize=1 << 18)
def personal_name(display: str) -> Name | None:
    """The name of one person, or None for a team, a single word or anything else.

    >>> personal_name("Roe Jr., Dr. Ann B. (Legal)")
    Name(first='ann', last='roe', middle='b', generation='jr')
    """
    text = _JOINERS.sub("", _plain(shown_name(display)))
    if _NOT_IN_A_NAME.search(text):
        return None
    parts = [[word for word in _LETTERS.findall(part) if word not in TITLES] for part in text.split(",")]
    generation = "".join(word for part in parts for word in part if word in GENERATIONS)
    parts = [kept for part in parts if (kept := [word for word in part if word not in GENERATIONS])]
    words = [word for part in reversed(parts) for word in part]
    if len(parts) > 2 or not 2 <= len(words) <= 4 or len(words[-1]) < 2 or ROLE_WORDS.intersection(words):
        return None
    if len(words[0]) == 1 and len(words) > 2 and len(words[1]) > 1:  # J. Ann Roe goes by Ann
        words[:2] = words[1], words[0]
    return Name(words[0], words[-1], words[1][0] if len(words) > 2 else "", generation)


def name_in(address: str) -> Name | None:
    """The name that an address such as ann.b.roe@ spells out in full."""
    local = address.rpartition("@")[0]
    if _SPELLED_OUT.fullmatch(local):
        return personal_name(local)
    return None


@lru_cache(maxsize=1 << 16)
def spells(address: str, name: Name) -> bool:
    """Whether the address is made from the surname, whole or cut short, and the rest of the name."""
    *before, end = _LETTERS.findall(re.sub(r"['-]", "", _plain(address.rpartition("@")[0] or address))) or [
        ""
    ]
    letters = "".join(before) + end
    for kept in range(len(name.last), min(len(name.last), 4) - 1, -1):
        head, found, tail = letters.rpartition(name.last[:kept])
        if found:
            given = head + tail
            initials = (name.first[0], in_full(name.first)[0], name.middle)
            return not given or given[0] in initials or name.first in given
    return False


def in_full(first: str) -> str:
    return FULL_FIRST_NAME.get(first, first)


@lru_cache(maxsize=1 << 16)
def _registered(domain: str) -> str:
    labels = domain.split(".")
    under_registry = len(labels) > 2 and len(labels[-1]) == 2 and labels[-2] in REGISTRY_LEVELS
    own = labels[-3:] if under_registry else labels[-2:]
    return "" if own[0] in PUBLIC_PROVIDERS else ".".join(own)


def is_mail_address(address: str) -> bool:
    """Whether it is neither a name nor an Exchange entry, which servers also dress up as IMCEAEX-...@."""
    return "@" in address and not address.startswith(("/o=", "imceaex-"))


def organisation(address: str) -> str:
    """The registered domain, or "" where there is none or anyone can get an address in it."""
    return _registered(address.rpartition("@")[2]) if "@" in address else ""
