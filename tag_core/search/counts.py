"""How many of a query's matches have each month, person, domain or filter. The commonest come first."""

from typing import Literal

import numpy as np
import pyarrow.compute as pc
from tantivy import Query

from tag_core.search.index import MailIndex

Role = Literal["party", "sender"]
MOST_VALUES = 60_000  # Tantivy refuses to list more than 65,000
_FOR_TIES = 200


def tally(index: MailIndex, query: Query, fields: list[str], limit: int) -> dict[str, list[tuple]]:
    """It takes one pass over the matches, however many fields are counted."""
    # Every segment reports all of its values, or the counts would be estimates.
    sizes = {"size": limit + _FOR_TIES, "segment_size": 2**31 - 1}
    found = index.searcher.aggregate(query, {name: {"terms": {"field": name, **sizes}} for name in fields})

    def pair(bucket: dict) -> tuple:
        return bucket["key"] if isinstance(bucket["key"], str) else int(bucket["key"]), bucket["doc_count"]

    return {n: sorted(map(pair, found[n]["buckets"]), key=lambda p: (-p[1], p[0]))[:limit] for n in fields}


def every_person(index: MailIndex, rows: np.ndarray, role: Role) -> list[tuple[int, int]]:
    people = index.facts["sender"].take(rows).to_numpy()
    if role == "party":
        people = np.append(people, pc.list_flatten(index.facts["recipients"].take(rows)).to_numpy())
    numbers, counts = np.unique(people[people >= 0], return_counts=True)
    order = np.argsort(-counts, kind="stable")
    return list(zip(numbers[order].tolist(), counts[order].tolist(), strict=True))
