"""All the mail of a dataset, as a review needs it. One collection serves every matter."""

import hashlib
from collections.abc import Callable, Sequence
from functools import cached_property, lru_cache

import numpy as np
import pyarrow as pa

from tag_core.review.matters import Matter
from tag_core.review.meanings import Meanings
from tag_core.review.term_matrix import TermMatrix
from tag_core.search.index import MailIndex
from tag_core.search.search import Page, Search


class Collection:
    def __init__(
        self, index: MailIndex, load_meanings: Callable[[], Meanings | None] | None = None, final: bool = True
    ) -> None:
        """Vectors are loaded only when the queue first needs them. `final` is off while they are awaited."""
        self.index, self.features = index, TermMatrix(index.folder)
        self._load_meanings, self.final = load_meanings, final
        self.matches = lru_cache(32)(self._matches)

    def __len__(self) -> int:
        return len(self.index)

    @cached_property
    def meanings(self) -> Meanings | None:
        return self._load_meanings() if self._load_meanings else None

    @cached_property
    def dates(self) -> np.ndarray:
        return self.index.facts["date"].to_numpy().astype("datetime64[ms]")

    def ids_of(self, rows: Sequence[int] | np.ndarray) -> list[str]:
        return self.index.facts["message"].take(np.asarray(rows, np.int64)).to_pylist()

    def find(self, typed: Sequence[str]) -> list[int]:
        """The row of each id, start of an id or source path. Whole ids are looked up all at once."""
        rows = self.index.rows_of(name.encode(errors="replace").decode() for name in typed).tolist()
        return [row if row >= 0 else self.index.find(name) for row, name in zip(rows, typed, strict=True)]

    def _matches(self, query: str, limit: int | None) -> Page:
        return Search(self.index, query).page("best", limit)

    def within(self, matter: Matter) -> np.ndarray:
        """A mask of the mail in a matter's dates. Undated mail might be, so it is kept."""
        days = self.dates.astype("datetime64[D]")
        return ~(days < np.datetime64(matter.since or "NaT")) & ~(days > np.datetime64(matter.until or "NaT"))

    def digest(self, mask: np.ndarray) -> str:
        """It changes whenever a message is added to these, or removed. Rows are in the order of their ids."""
        digest = hashlib.sha256()
        for ids in self.index.facts["message"].filter(pa.array(mask)).chunks:
            digest.update("".join(ids.to_pylist()).encode())
        return digest.hexdigest()
