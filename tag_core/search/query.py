"""The query language. NEAR binds tightest, then NOT, then AND (which a space implies), then OR."""

import re
from dataclasses import replace

from tag_core.search.ranges import range_of
from tag_core.search.syntax import (
    DEFAULT_GAP,
    FILTERS,
    MARKS,
    MAX_DEPTH,
    MAX_GAP,
    RANGE_FIELDS,
    TEXT_FIELDS,
    WILDCARD,
    And,
    Fact,
    Near,
    Node,
    Not,
    Or,
    Phrase,
    QueryError,
)
from tag_core.search.tokens import Token, tokens
from tag_core.search.words import spaced, words

_STARTS_A_TERM = ("word", "quoted", "field", "open", "NOT")


def parse(query: str) -> Node:
    """An empty query matches all mail."""
    return _Parser(query).whole()


def term(field: str, value: str) -> str:
    """A piece of a query in which `value` stays a value, whatever it holds.

    >>> term("from", "ann@example.com"), term("", 'say "OR"')
    ('from:ann@example.com', '"say ""OR""\"')
    """
    plain = field and re.fullmatch(r"\w[\w@.:+-]*", value)
    return f"{field}{':' * bool(field)}" + (value if plain else '"' + value.replace('"', '""') + '"')


def wild_words(text: str) -> tuple[str, ...]:
    """The words of a term, with their wildcards. One that touches no letter or digit is left out."""
    found = WILDCARD.join(map(spaced, text.split(WILDCARD))).split()
    return tuple(re.sub(r"\*+", WILDCARD, word) for word in found if word.strip(WILDCARD))


class _Parser:
    def __init__(self, query: str) -> None:
        self.query, self.depth = query, 0
        self.left = self._tidied(tokens(query))[::-1]

    def whole(self) -> Node:
        if not self.query.strip() or self.query.strip() == WILDCARD:
            return And(())
        node = self._any("")
        if self.left[-1].kind == "close":
            raise self._fault("this bracket was never opened", self.left[-1])
        return node

    def _tidied(self, found: list[Token]) -> list[Token]:
        """Without stray punctuation, and with operators that were typed in lower case."""
        kept: list[Token] = []
        for token, following in zip(found, [*found[1:], found[-1]], strict=True):
            last, name = kept[-1].kind if kept else "", token.text.upper()
            if token.kind == "word" and last != "field":
                follows_term = last in ("word", "quoted", "close")
                if not words(token.text) and (follows_term or following.kind in _STARTS_A_TERM):
                    continue
                if following.kind in _STARTS_A_TERM:
                    if (name in ("AND", "OR") and follows_term) or (name == "NOT" and last in ("AND", "OR")):
                        token = replace(token, kind=name)
                    elif name == "NOT":
                        raise self._fault('write NOT to leave mail out, or "not" to find the word', token)
            kept.append(token)
        return kept

    def _any(self, field: str) -> Node:
        parts = [self._all(field)]
        while self._take("OR"):
            parts.append(self._all(field))
        return parts[0] if len(parts) == 1 else Or(tuple(parts))

    def _all(self, field: str) -> Node:
        parts = [self._negated(field)]
        while self._take("AND") or self.left[-1].kind in _STARTS_A_TERM:
            parts.append(self._negated(field))
        return parts[0] if len(parts) == 1 else And(tuple(parts))

    def _negated(self, field: str) -> Node:
        self.depth += 1
        if self.depth > MAX_DEPTH:
            raise self._fault(f"brackets and NOT nest at most {MAX_DEPTH} deep", self.left[-1])
        node = Not(self._negated(field)) if self._take("NOT") else self._term(field)
        if near := self._take("NEAR"):
            node = self._near(node, self._term(field), near)
            if self.left[-1].kind == "NEAR":
                raise self._fault("NEAR joins two terms: write a NEAR b AND b NEAR c", self.left[-1])
        self.depth -= 1
        return node

    def _near(self, first: Node, second: Node, token: Token) -> Node:
        gap = DEFAULT_GAP if token.gap is None else token.gap
        if gap > MAX_GAP:
            raise self._fault(f"words can be sought at most {MAX_GAP} apart", token)
        if isinstance(first, Or):
            return Or(tuple(self._near(part, second, token) for part in first.parts))
        if isinstance(second, Or):
            return Or(tuple(self._near(first, part, token) for part in second.parts))
        if not (isinstance(first, Phrase) and isinstance(second, Phrase)):
            raise self._fault("each side of NEAR takes a word, a phrase, or several joined by OR", token)
        if not (fields := tuple(name for name in first.fields if name in second.fields)):
            raise self._fault("the two sides of NEAR are in different fields", token)
        return Near(replace(first, fields=fields), replace(second, fields=fields), gap)

    def _term(self, field: str) -> Node:
        if named := self._take("field"):
            field = named.text
            if self.left[-1].kind not in ("word", "quoted", "open"):
                raise self._fault(f"{field}: needs a value", named)
        if opened := self._take("open"):
            node = self._any(field)
            if not self._take("close"):
                raise self._fault("this bracket is never closed", opened)
            return node
        if not (token := self._take("word") or self._take("quoted")):
            token = self.left[-1]
            place = "at the end" if token.kind == "end" else f"before {token.text}"
            raise self._fault(f"a word is missing {place}", token)
        return self._text(field, token) if field in ("", *TEXT_FIELDS) else self._fact(field, token)

    def _text(self, field: str, token: Token) -> Node:
        pieces = [token.text] if token.gap is None else token.text.split()
        found = [Phrase(wild_words(p), (field,) if field else TEXT_FIELDS, token.position) for p in pieces]
        if not found or not all(phrase.words for phrase in found):
            raise self._fault("there is no letter or digit to search for", token)
        if token.kind == "word" and re.search(r"~\d*$", token.text):
            raise self._fault("there is no search by similar spelling: use a wildcard, as in rapt*", token)
        if (field, token.kind) == ("filename", "word") and WILDCARD in token.text and found[0].words[1:]:
            return Fact(field, " ".join(found[0].words), token.position)  # here a wildcard spans words
        if token.gap is not None and len(found) != 2:
            raise self._fault('~ goes after two words: for more, write "a b" NEAR/5 c', token)
        return found[0] if token.gap is None else self._near(found[0], found[1], token)

    def _fact(self, field: str, token: Token) -> Node:
        value, lower = token.text.strip(), token.text.strip().lower()
        if not value and field != "mailbox":  # one that is a whole source has no name
            raise self._fault(f"{field}: needs a value", token)
        if field in RANGE_FIELDS:
            try:
                return range_of(field, value)
            except ValueError as error:
                raise self._fault(str(error), token) from None
        if (field, lower) == ("is", "marked"):
            return Fact("marked", "any", token.position)
        if field not in ("is", "has", "marked"):
            return Fact(field, value, token.position)
        known = [*FILTERS, "is:marked", *(f"marked:{mark}" for mark in (*MARKS, "any"))]
        if f"{field}:{lower}" not in known:
            raise self._fault(f"there is no such filter: choose from {', '.join(known)}", token)
        return Fact(field, lower, token.position)

    def _take(self, kind: str) -> Token | None:
        return self.left.pop() if self.left[-1].kind == kind else None

    def _fault(self, fault: str, token: Token) -> QueryError:
        return QueryError(fault, self.query, token.position)
