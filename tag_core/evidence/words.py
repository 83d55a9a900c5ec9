"""Profiles from the words of the mail, by latent semantic analysis. They need no encoder."""

from collections.abc import Iterator
from pathlib import Path

import numpy as np
from threadpoolctl import threadpool_limits

from tag_core.embed.texts import wordings
from tag_core.evidence.profiles import axes_for, pooled_profiles, unit
from tag_core.graph.network import Network, tally

MOST_MAIL = 500_000  # of more, a random sample is read
FITTED_MAIL = 20_000  # the vocabulary and the axes come from a random sample of this size
CHARACTERS, VOCABULARY = 1500, 50_000
WORD = r"[\u2e80-\ud7ff]|[^\W\d_]{2,}"  # scripts without spaces count by the letter


def word_profiles(network: Network, messages: Path) -> np.ndarray:
    """One row for each person. It has no columns if the mail has no words to compare."""
    from sklearn.feature_extraction.text import TfidfVectorizer
    from sklearn.utils.extmath import randomized_svd

    rows = network.mail["row"].to_numpy()
    order = np.random.default_rng(0).permutation(len(rows))

    def texts(mail: np.ndarray) -> Iterator[list[str]]:
        for block in wordings(messages, rows[mail]):
            yield [(text or "")[:CHARACTERS] for text in block.to_pylist()]

    sample = sorted({text for block in texts(np.sort(order[:FITTED_MAIL])) for text in block if text})
    words = TfidfVectorizer(
        token_pattern=WORD, min_df=2, max_features=VOCABULARY, sublinear_tf=True, dtype=np.float32
    )
    try:
        counts = words.fit_transform(sample)
    except ValueError:  # no word occurs in two texts
        return np.empty((len(network), 0), np.float32)
    with threadpool_limits(1):  # sums come out the same on any number of cores
        axes = randomized_svd(counts, min(axes_for(len(network)), *counts.shape), n_iter=2, random_state=0)[2]
    axes = np.ascontiguousarray(axes.T)
    centre = unit(counts @ axes).mean(0)

    def vectors(block: list[str]) -> np.ndarray:
        own = unit(words.transform(block) @ axes)
        return own - centre * own.any(axis=1, keepdims=True)

    read = np.sort(order[:MOST_MAIL])
    text_of_mail = tally(read, np.arange(len(read)), (len(rows), len(read)))
    return pooled_profiles(network, text_of_mail, map(vectors, texts(read)), len(centre))
