"""Finding the messages whose own words, or the start of one of whose documents, are nearest in meaning."""

from dataclasses import dataclass
from itertools import chain, islice
from pathlib import Path

import numpy as np
import pyarrow.compute as pc

from tag_core.embed.vectors import vector_blocks
from tag_core.search.highlight import snippet
from tag_core.search.search import Hit, Search


@dataclass(frozen=True)
class Embedded:
    """A file of vectors, and which of them belongs to each message or document: -1 for none."""

    path: Path
    rows: np.ndarray

    def vector(self, row: int) -> np.ndarray:
        return next(islice(chain.from_iterable(vector_blocks(self.path)), self.rows[row], None))

    def likeness(self, query: np.ndarray) -> np.ndarray:
        """That of each vector to a unit vector."""
        return np.concatenate([np.empty(0), *(block @ query for block in vector_blocks(self.path))])


@dataclass(frozen=True)
class Nearest:
    """Messages, nearest first. Of several with the same text or document, only one is listed."""

    rows: np.ndarray
    likeness: np.ndarray
    documents: np.ndarray  # the row of the document that is nearest, or -1 where the message's own words are


def nearest(among: Search, query: np.ndarray, mail: Embedded, files: Embedded, without: int = -1) -> Nearest:
    """The matches of `among` that have a vector, other than the message at the row `without`."""
    lists = among.index.facts["documents"]
    allowed = np.full(len(lists), not among.whole_query)
    if among.whole_query:
        allowed[among.matches().rows] = True
    allowed &= np.arange(len(lists)) != without
    holders, documents = pc.list_parent_indices(lists).to_numpy(), pc.list_flatten(lists).to_numpy()
    own, own_likeness = _one_for_each_vector(np.where(allowed, mail.rows, -1), mail, query)
    held, likeness = _one_for_each_vector(np.where(allowed[holders], files.rows[documents], -1), files, query)
    rows, likeness = np.append(own, holders[held]), np.append(own_likeness, likeness)
    order = np.argsort(-likeness, kind="stable")
    order = order[np.sort(np.unique(rows[order], return_index=True)[1])]
    return Nearest(rows[order], likeness[order], np.append(np.full(len(own), -1), documents[held])[order])


def nearest_hits(among: Search, found: Nearest, part: slice) -> list[Hit]:
    hits = []
    for hit, likeness, row in zip(
        among.hits(found.rows[part]), found.likeness[part], found.documents[part], strict=True
    ):
        place, text = hit.place, hit.snippet
        if row >= 0:
            file = next(file for file in among.index.documents(hit.message) if file.row == row)
            place, text = f"attachment {file.name}", snippet(file.text, [])
        hits.append(Hit(hit.row, hit.message, place, text, float(likeness)))
    return hits


def _one_for_each_vector(
    vectors: np.ndarray, embedded: Embedded, query: np.ndarray
) -> tuple[np.ndarray, np.ndarray]:
    """The first place in `vectors` of each vector that is there, and its likeness."""
    distinct, first = np.unique(vectors, return_index=True)
    return first[distinct >= 0], embedded.likeness(query)[distinct[distinct >= 0]]
