"""Everyone in order, best lead first."""

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from tag_core.rank.detectors import VIEWS

_FIRST = ["person", "addresses", "score", "verdict", "broker_score", "broker", "name", "label"]
_LAST = ["messages", "in_degree", "out_degree", "pagerank", "betweenness", "community"]
MARKS = ["mailbox_owner", "automated", "role_account"]


def side_by_side(*tables: pa.Table) -> pa.Table:
    """Tables that have one row per person, as one. Of columns with the same name the first stays."""
    columns: dict[str, pa.ChunkedArray] = {}
    for table in tables:
        columns |= {name: table[name] for name in table.column_names if name not in columns}
    return pa.table(columns).combine_chunks()


def views_of(people: pa.Table) -> list[str]:
    return [view for view in VIEWS if f"{view}_score" in people.column_names]


def best_first(people: pa.Table) -> np.ndarray:
    """Person numbers by falling score. People are stored sorted by `person`, which so breaks ties."""
    return np.argsort(-people["score"].to_numpy(), kind="stable")


def ranked(people: pa.Table) -> pa.Table:
    """The rows and columns of people.csv, from the network's people beside each step's results."""
    names = [*_FIRST, "role", "p_value", *(f"{view}_score" for view in views_of(people)), *_LAST, *MARKS]
    table = people.select([name for name in names if name in people.column_names]).take(best_first(people))
    table = table.set_column(1, "addresses", pc.binary_join(table["addresses"], ";"))
    return table.add_column(0, "rank", pa.array(np.arange(1, len(table) + 1)))
