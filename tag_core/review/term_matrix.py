"""The stored weights as a sparse matrix of messages by terms, in blocks that are mapped into memory."""

from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

import numpy as np
from scipy import sparse

from tag_core.base.errors import TagError
from tag_core.base.workers import worker_count
from tag_core.review.terms import TERMS_FILE, WORDS_FILE, matrix_of, weighted, word_columns, word_counts
from tag_core.search.mapped import read_mapped


class TermMatrix:
    def __init__(self, folder: Path) -> None:
        if not all((folder / name).is_file() for name in (TERMS_FILE, WORDS_FILE)):
            raise TagError(
                f"the index is not finished: run `dvc repro index@{folder.absolute().parent.name}`"
            )
        table, words = read_mapped(folder / TERMS_FILE), read_mapped(folder / WORDS_FILE)
        self._rarity, self._anywhere, self._own = (column.to_numpy() for column in words.columns)
        self.columns = int(words.schema.metadata[b"terms"])
        self.own_words, self.all_words = table["own_words"].to_numpy(), table["all_words"].to_numpy()
        self._blocks = [matrix_of(batch, self.columns) for batch in table.to_batches()]
        self._starts = np.cumsum([0, *(block.shape[0] for block in self._blocks)])

    def of_text(self, text: str) -> sparse.csr_array:
        """A row of unit length with these words, and no other terms."""
        width = len(self._rarity)
        row = weighted(word_counts([text], width), self._rarity, width)
        weights = row.data / np.float32(np.linalg.norm(row.data) or 1)
        return sparse.csr_array((weights, self._anywhere[row.indices], row.indptr), (1, self.columns))

    def worth(self, words: list[str], coefficients: np.ndarray) -> np.ndarray:
        """How much each of these words would add to a message's score."""
        hashed = word_columns(words, len(self._rarity))
        return (coefficients[self._anywhere[hashed]] + coefficients[self._own[hashed]]) * self._rarity[hashed]

    def take(self, rows: np.ndarray) -> sparse.csr_array:
        order = np.argsort(rows)
        parts = np.split(rows[order], np.searchsorted(rows[order], self._starts[1:-1]))
        taken = [
            block[part - start]
            for block, start, part in zip(self._blocks, self._starts, parts, strict=False)
            if len(part)
        ]
        return sparse.vstack([self._blocks[0][:0], *taken], format="csr")[np.argsort(order)]

    def times(self, coefficients: np.ndarray) -> np.ndarray:
        with ThreadPoolExecutor(worker_count()) as threads:
            return np.concatenate(list(threads.map(lambda block: block @ coefficients, self._blocks)))
