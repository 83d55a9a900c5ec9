"""An encoder with no model: a hashed bag of words.

It is not fitted to the corpus, so a text's vector stays valid when more mail arrives.
"""

from collections.abc import Sequence

import numpy as np
from sklearn.feature_extraction.text import HashingVectorizer
from sklearn.preprocessing import normalize

from tag_core.embed.vectors import Encoded

DIMENSIONS = 512


class HashedEncoder:
    parameters, shareable = 0, True

    def __init__(self) -> None:
        self._words = HashingVectorizer(
            n_features=DIMENSIONS, stop_words="english", norm=None, dtype=np.float32
        )

    def encode(self, texts: Sequence[str], query: bool = False) -> Encoded:
        counts = self._words.transform(texts)
        counts.data = np.sign(counts.data) * np.log1p(np.abs(counts.data))
        return Encoded(normalize(counts).toarray(), np.zeros(len(texts), bool))
