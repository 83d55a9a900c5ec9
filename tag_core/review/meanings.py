"""The vectors of the messages that have one, for the queue."""

from pathlib import Path

import numpy as np

from tag_core.embed.vectors import stored_blocks

SHARE = 0.6  # of the likeness of two messages, beside the shares of their terms
_CENTRED_ON = 4096  # vectors


class Meanings:
    """They are measured from the average vector, which is also what a message without one counts as."""

    def __init__(self, embeddings: Path, text_rows: np.ndarray) -> None:
        """`text_rows` gives each message's row in `embeddings`, or -1."""
        self._text_rows, self._blocks = text_rows, list(stored_blocks(embeddings))
        self._starts = np.cumsum([0, *map(len, self._blocks)])
        self.size = self._blocks[0].shape[1]
        self._centre = self._vectors(
            np.arange(0, self._starts[-1], self._starts[-1] // _CENTRED_ON + 1)
        ).mean(0)

    def take(self, rows: np.ndarray) -> np.ndarray:
        texts, taken = self._text_rows[rows], np.zeros((len(rows), self.size), np.float32)
        taken[texts >= 0] = (self._vectors(texts[texts >= 0]) - self._centre) * np.float32(SHARE**0.5)
        return taken

    def _vectors(self, texts: np.ndarray) -> np.ndarray:
        order, found = np.argsort(texts), np.empty((len(texts), self.size), np.float32)
        parts = np.split(order, np.searchsorted(texts[order], self._starts[1:-1]))
        for block, start, part in zip(self._blocks, self._starts, parts, strict=False):
            found[part] = block[texts[part] - start]
        return found
