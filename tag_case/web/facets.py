"""The counts beside a search. Each is the number of matches that are left once its term is added."""

import re
from dataclasses import dataclass

import numpy as np

from tag_case.web.visit import visit
from tag_core.report.charts.activity import Activity, Calendar
from tag_core.report.counts import Count
from tag_core.search.query import term
from tag_core.search.search import Search

SHOWN = 6
FEW_MATCHES = 3000  # up to this many, the histogram may go by day
_KINDS = {
    "has:attachment": "Has an attachment",
    "is:outbound": "Left the organisation",
    "is:private": "To a private address",
    "is:bulk": "Bulk mail",
    "is:draft": "Draft",
}


@dataclass(frozen=True)
class Facets:
    base: str  # the query, in a form to which a term can be added
    dates: Activity | None
    groups: dict[str, list[tuple[str, Count]]]


def facets_of(query: str, search: Search, total: int) -> Facets:
    mail, base = visit.run.mail, f"({query})" if re.search(r"(?i)\bor\b|\|", query) else query
    base = "" if base == "*" else base

    def narrowed(words: str, added: str, count: int) -> tuple[str, Count]:
        return words, Count(f"{base} {added}".strip(), count)

    def people(field: str, counts: list[tuple[int, int]]) -> list[tuple[str, Count]]:
        return [narrowed(mail.name_of(number), mail.term(field, number), count) for number, count in counts]

    kinds = {name: count for name, count in search.by_filter().items() if count}
    groups = {
        "From": people("from", search.by_person("sender", SHOWN)),
        "People": people("person", search.by_person("party", SHOWN)),
        "Domains": [narrowed(name, term("domain", name), count) for name, count in search.by_domain(4)],
        "Kind": [narrowed(words, name, kinds[name]) for name, words in _KINDS.items() if name in kinds],
    }
    if "is:bulk" in kinds:
        groups["Kind"].append(narrowed("Not bulk", "-is:bulk", total - kinds["is:bulk"]))
    return Facets(base, _histogram(search, total), groups)


def _histogram(search: Search, total: int) -> Activity | None:
    if total <= FEW_MATCHES:
        dates = visit.run.mail.dates[search.matches().rows]
        return Calendar(dates).activity(dates)
    months, counts = zip(*search.by_month(), strict=True)
    dates = np.repeat(np.array(months, "datetime64[M]"), counts)
    return Calendar(dates).activity(dates)
