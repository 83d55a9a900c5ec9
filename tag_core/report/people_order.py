"""The orders in which a list of people can be shown."""

import numpy as np
import pyarrow.compute as pc

from tag_core.report.findings import Findings

_COLUMNS = {"Verdict and notes": "verdict", "Score": "score"}


def in_order(findings: Findings, numbers: np.ndarray, heading: str, descending: bool) -> np.ndarray:
    """By the column under `heading`. With any other heading they keep their order, or it is reversed."""
    people = findings.people
    if heading == "Person":
        names = pc.if_else(pc.equal(people["name"].fill_null(""), ""), people["person"], people["name"])
        keys = pc.utf8_lower(pc.utf8_normalize(names.take(numbers), "NFKD"))
    elif heading == "Messages":
        keys = findings.mail.volume[numbers]
    elif heading in _COLUMNS:
        keys = people[_COLUMNS[heading]].take(numbers)
    else:
        return numbers[::-1] if descending else numbers
    return numbers[pc.array_sort_indices(keys, "descending" if descending else "ascending").to_numpy()]
