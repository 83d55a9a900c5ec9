"""Words, phrases and proximity, as Tantivy queries."""

from collections.abc import Iterable, Sequence

from tantivy import Occur, Query

from tag_core.search.index import MailIndex
from tag_core.search.syntax import WILDCARD, Near, Phrase

_WEIGHTS = {"subject": 2.0, "own": 1.0, "filename": 1.0, "attachment": 0.7, "quoted": 0.5}
_SCORED_FORMS = 8  # of a prefix, only the commonest words count towards the order


def any_of(queries: Iterable[Query]) -> Query:
    return Query.boolean_query([(Occur.Should, query) for query in queries])


def unscored(query: Query) -> Query:
    return Query.const_score_query(query, 0.0)


def pattern(word: str) -> str:
    """A word or an address with wildcards, as a regular expression."""
    return "".join(".*" if c == WILDCARD else c if c.isalnum() else f"\\x{{{ord(c):x}}}" for c in word)


def text_query(index: MailIndex, node: Phrase | Near) -> Query:
    def within(field: str) -> Query:
        if isinstance(node, Near):
            return _near(index, field, node)
        if len(node.words) == 1:
            return _word(index, field, node.words[0])
        return _placed(index, field, list(enumerate(node.words)))

    fields = (node.first if isinstance(node, Near) else node).fields
    return any_of(Query.boost_query(within(field), _WEIGHTS[field]) for field in fields)


def _word(index: MailIndex, field: str, word: str) -> Query:
    if WILDCARD not in word:
        return Query.term_query(index.schema, field, word, "freq")
    matches = Query.regex_query(index.schema, field, pattern(word))
    start, _, rest = word.partition(WILDCARD)
    if rest or len(start) < 3:
        return matches
    forms = index.searcher.terms_with_prefix(field, start, limit=_SCORED_FORMS)
    scored = Query.disjunction_max_query([_word(index, field, form) for form, _ in forms])
    return any_of([matches, scored])


def _placed(index: MailIndex, field: str, words: Sequence[tuple[int, str]], slop: int = 0) -> Query:
    """Words at these distances from the first."""
    if any(WILDCARD in word for _, word in words):
        patterns = [(place, pattern(word)) for place, word in words]
        return Query.regex_phrase_query(index.schema, field, list(patterns), slop)
    return Query.phrase_query(index.schema, field, list(words), slop)


def _near(index: MailIndex, field: str, near: Near) -> Query:
    """Tantivy's own slop is exact only for two different words. Otherwise each distance is a phrase."""
    first, second = near.first.words, near.second.words
    simple = len(first) == len(second) == 1 and _never_the_same(first[0], second[0])
    found = []
    for before, after in ((first, second), (second, first)):
        for gap in [0] if simple else range(near.gap + 1):
            words = [*enumerate(before), *enumerate(after, len(before) + gap)]
            found.append(_placed(index, field, words, near.gap if simple else 0))
    return Query.disjunction_max_query(found)


def _never_the_same(first: str, second: str) -> bool:
    if WILDCARD not in first + second:
        return first != second
    first, second = first.partition(WILDCARD)[0], second.partition(WILDCARD)[0]
    return not (first.startswith(second) or second.startswith(first))
