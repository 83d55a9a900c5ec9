"""From a parsed query to Tantivy's. Only words count towards a message's score."""

from collections.abc import Callable, Iterable, Mapping

import numpy as np
from tantivy import FieldType, Occur, Query

from tag_core.base.errors import TagError
from tag_core.base.wording import some
from tag_core.search.domains import is_ending
from tag_core.search.index import MailIndex
from tag_core.search.lookup import spellings
from tag_core.search.syntax import ROLES, WILDCARD, And, Fact, Near, Node, Not, Or, Phrase, QueryError, Range
from tag_core.search.text_queries import any_of, pattern, text_query, unscored

MarkedIds = Mapping[str, Iterable[str]]  # the ids of the messages that bear each of syntax.MARKS
Marked = MarkedIds | Callable[[], MarkedIds]
_FEW = 16  # up to this many values are found sooner one by one than as a set


def rows_query(index: MailIndex, rows: np.ndarray) -> Query:
    return unscored(_one_of(index, "row", rows.tolist()))


def _one_of(index: MailIndex, field: str, values: list) -> Query:
    if len(values) > _FEW:
        return Query.term_set_query(index.schema, field, values)
    return any_of(Query.term_query(index.schema, field, value, "basic") for value in values)


class Translation:
    def __init__(self, index: MailIndex, text: str, marked: Marked | None) -> None:
        self._index, self._text, self._marked = index, text, marked
        self.people: dict[str, np.ndarray] = {}  # whom each name or address in the query was taken for

    def query(self, node: Node) -> Query:
        match node:
            case Or(parts):
                return any_of(map(self.query, parts))
            case And(parts):
                wanted = [self.query(part) for part in parts if not isinstance(part, Not)]
                clauses = [(Occur.Must, query) for query in wanted or [unscored(Query.all_query())]]
                clauses += [(Occur.MustNot, self.query(part.part)) for part in parts if isinstance(part, Not)]
                return Query.boolean_query(clauses)
            case Not(Not(part)):
                return self.query(part)
            case Not():
                return self.query(And((node,)))
            case Range(field, first, last):
                return unscored(Query.range_query(self._index.schema, field, FieldType.Integer, first, last))
            case _:
                return self._term(node)

    def _term(self, node: Phrase | Near | Fact) -> Query:
        position = (node.first if isinstance(node, Near) else node).position
        try:
            return unscored(self._fact(node)) if isinstance(node, Fact) else text_query(self._index, node)
        except TagError as error:
            raise QueryError(str(error), self._text, position) from None
        except ValueError:  # Tantivy limits the size of a regular expression
            raise QueryError("this is too long to hold a wildcard", self._text, position) from None

    def _fact(self, fact: Fact) -> Query:
        index, field, value = self._index, fact.field, fact.value
        if field in ROLES:
            return self._party(ROLES[field], value)
        if field == "domain":
            if WILDCARD in (name := _domain(value)) or is_ending(name):
                return Query.regex_query(index.schema, field, rf"(.*\.)?{pattern(name)}")
            return _one_of(index, field, [name])
        if field == "filename":
            return Query.regex_query(index.schema, "whole_filename", f"(.* )?{pattern(value)}( .*)?")
        if field == "mailbox":
            return self._mailbox(value)
        if field == "marked":
            marked = (self._marked() if callable(self._marked) else self._marked) or {}
            ids = [name for mark, names in marked.items() if value in (mark, "any") for name in names]
            return rows_query(index, index.rows_of(ids))
        if field in ("thread", "id"):
            row = index.find(value)
            return rows_query(index, index.thread(row) if field == "thread" else np.array([row]))
        return _one_of(index, "filter", [f"{field}:{value}"])

    def _mailbox(self, typed: str) -> Query:
        """Those with this name or, failing that, with this as a whole part of their path."""
        names = [name for name, _ in self._index.searcher.terms_with_prefix("mailbox", "")]
        part = f"/{typed.strip('/')}/".lower()
        if not (found := [typed] if typed in names else [n for n in names if part in f"/{n}/".lower()]):
            raise TagError(f"there is no such mailbox, among: {some(sorted(names), 5) or 'none'}")
        return _one_of(self._index, "mailbox", found)

    def _party(self, roles: tuple[str, ...], typed: str) -> Query:
        index, people = self._index, self._index.people

        def among(addresses: list[str]) -> Query:
            return any_of(_one_of(index, role, addresses) for role in roles)

        def fitting(expression: str) -> Query:
            return any_of(Query.regex_query(index.schema, role, expression) for role in roles)

        if not len(people.with_address(typed)):
            if WILDCARD in typed:
                return fitting(pattern(typed.lower()) + "(@.*)?")
            if typed.startswith("@") or (self._occurs(["domain"], [typed.lower()]) and "." in typed):
                return fitting(rf".*@(.*\.)?{pattern(_domain(typed))}")
            if self._occurs(ROLES["person"], spellings(typed)):  # as in a draft, which links nobody
                return among(spellings(typed))
        if not len(found := people.matching(typed)):
            people.find(typed)  # which offers any near miss
            raise TagError(f"{typed[:80]!r} is nobody's name, and no address in the mail")
        self.people[typed] = found
        return among(people.addresses(found))

    def _occurs(self, fields: Iterable[str], values: list[str]) -> bool:
        return any(self._index.searcher.doc_freq(field, value) for field in fields for value in values)


def _domain(typed: str) -> str:
    return typed.lower().rpartition("@")[2].removeprefix("*.").strip(".")
