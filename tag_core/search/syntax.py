"""The parts of a query, once it is parsed."""

from dataclasses import dataclass

from tag_core.base.errors import TagError
from tag_core.base.wording import one_line

TEXT_FIELDS = ("subject", "own", "quoted", "attachment", "filename")
ROLES = {"from": ("from",), "to": ("to", "cc", "bcc"), "cc": ("cc",), "bcc": ("bcc",)}
ROLES["person"] = ("from", "to", "cc", "bcc")
RANGE_FIELDS = ("date", "hour", "recipients")
FIELDS = (*TEXT_FIELDS, *ROLES, "domain", *RANGE_FIELDS, "mailbox", "thread", "id", "is", "has", "marked")
# Each filter, and the fact about a message that it asks for.
FILTERS = {
    "is:bulk": "bulk",
    "has:attachment": "attached",
    "is:outbound": "outbound",
    "is:private": "private",
}
FILTERS["is:draft"] = "draft"
MARKS = ("hot", "relevant", "irrelevant", "privileged")
WILDCARD = "*"

MAX_QUERY = 10_000  # characters
MAX_DEPTH = 40  # of brackets and NOT
MAX_GAP = 100  # words
DEFAULT_GAP = 10


class QueryError(TagError):
    """A fault in a query, at a position counted from 0."""

    def __init__(self, fault: str, query: str, position: int) -> None:
        super().__init__(fault, query, position)
        self.fault, self.query, self.position = fault, query, position

    def __str__(self) -> str:
        before, after = self.query[: self.position], self.query[self.position :]
        place = one_line(f"{'…' * (len(before) > 30)}{before[-30:]}>>>{after[:30]}{'…' * (len(after) > 30)}")
        return f"{self.fault} (character {self.position + 1} of the query: {place})"


@dataclass(frozen=True)
class Phrase:
    """One word, or several in a row, in any of `fields`. A word may hold wildcards."""

    words: tuple[str, ...]
    fields: tuple[str, ...]
    position: int


@dataclass(frozen=True)
class Near:
    """Two phrases in one field, in either order, with at most `gap` words between them."""

    first: Phrase
    second: Phrase
    gap: int


@dataclass(frozen=True)
class Fact:
    """A field that is not text, such as `from` or `is`, with its value as it was typed."""

    field: str
    value: str
    position: int


@dataclass(frozen=True)
class Range:
    """One of RANGE_FIELDS between two values, both included. A date is in milliseconds since 1970."""

    field: str
    first: int
    last: int


@dataclass(frozen=True)
class Not:
    part: "Node"


@dataclass(frozen=True)
class And:
    parts: tuple["Node", ...]  # with none, it matches all mail


@dataclass(frozen=True)
class Or:
    parts: tuple["Node", ...]


Node = Phrase | Near | Fact | Range | Not | And | Or


def sought(node: Node, wanted: bool = True) -> list[Phrase | Near]:
    """The words that speak for a match, which are all but those under NOT."""
    if isinstance(node, Not):
        return sought(node.part, not wanted)
    if isinstance(node, And | Or):
        return [found for part in node.parts for found in sought(part, wanted)]
    return [node] if wanted and isinstance(node, Phrase | Near) else []
