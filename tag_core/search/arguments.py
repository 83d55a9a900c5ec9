"""From a command's arguments to a query. The shell has removed the quotes around a phrase by then."""

import re
from collections.abc import Callable, Sequence
from contextlib import suppress

from tag_core.search.query import parse, term
from tag_core.search.syntax import FIELDS, ROLES, Or, QueryError
from tag_core.search.tokens import QUOTED, QUOTES

_FIELD = rf"(?i:{'|'.join(FIELDS)})"
_SYNTAX = re.compile(
    rf"""[{QUOTES}*] | (?<![^\s(]) (?: (?:AND|OR|NOT|NEAR|\|\|?|&&|(?i:near|w)/\d+)(?![^\s(])
    | -[^\W\d] | {_FIELD}:\S | [A-Za-z]+:[^\W\d] )""",
    re.VERBOSE,
)
_ONE_FIELD = re.compile(rf"(?P<before>\(*-?)(?P<field>{_FIELD}):(?P<value>[^\s(][^()]*)(?P<after>\)*)")
_NOT = r"(?:NOT\s+|-)?"
_ONE_FILTER = rf"{_NOT}(?:{_FIELD}:(?:{QUOTED}|\([^()]*\)|\S+)|\({_NOT}{_FIELD}:(?:[^()]|\([^()]*\))*+\))"
_FILTER = re.compile(rf"(?<!\S){_ONE_FILTER}(?:\s+(?i:AND|OR)\s+{_ONE_FILTER})*")


def from_arguments(arguments: Sequence[str], is_person: Callable[[str], bool] = lambda name: False) -> str:
    """An argument of several words is a phrase, unless it holds an operator, a field, a quote or a wildcard.

    >>> from_arguments(["off the books", "OR", "subject:side deal"])
    '"off the books" OR subject:"side deal"'
    >>> from_arguments(["from:ann raptor"])
    'from:ann raptor'
    """
    given = [argument.strip() for argument in arguments if argument.strip()]

    def piece(argument: str) -> str:
        if len(argument.split()) == 1:
            return argument
        if (one := _ONE_FIELD.fullmatch(argument)) and not _SYNTAX.search(one["value"]):
            # Alone, `from:ann raptor` may be a whole query, or from:"ann raptor" without its quotes.
            field = one["field"].lower()
            if is_person(one["value"]) if field in ROLES else len(given) > 1:
                return one["before"] + term(field, one["value"]) + one["after"]
        if not _SYNTAX.search(argument):
            return term("", argument)
        return _enclosed(argument) if len(given) > 1 else argument

    return " ".join(map(piece, given))


def without_filters(query: str) -> tuple[str, str]:
    """The free text of a search by meaning, and the fields and filters that stood in it.

    >>> without_filters("hiding (big) losses from:ann OR from:bob -is:bulk")
    ('hiding (big) losses', '(from:ann OR from:bob) -is:bulk')
    """
    text = re.sub(f"[{QUOTES}]", " ", _FILTER.sub(" ", query))
    return " ".join(text.split()), " ".join(map(_enclosed, _FILTER.findall(query)))


def _enclosed(piece: str) -> str:
    """In brackets, if it is a whole query whose OR would otherwise take in what stands beside it."""
    with suppress(QueryError):
        if isinstance(parse(piece), Or):
            return f"({piece})"
    return piece
