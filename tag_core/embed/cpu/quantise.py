"""Fitting a model's int8 form to made-up text, so that a vector never depends on the rest of the mail."""

import string

import numpy as np
from tokenizers import Tokenizer
from torch import Tensor

from tag_core.embed.cpu.attention import lane_attention
from tag_core.embed.cpu.bert import Bert, Dense, Kernels, Linear
from tag_core.embed.cpu.int8 import Int8Linear

LEAST_COSINE = 0.999
_FITTED_WORDS = [2, 4, 8, 16, 32, 64, 128] * 8  # in each text
_CHECKED_WORDS = [24] * 16


def quantised(bert: Bert, floats: Kernels, tokenizer: Tokenizer) -> Kernels | None:
    """The maps in int8, or None if on this CPU they stray from `floats` on other made-up text."""
    integers = Kernels([], lane_attention)

    def fitting(dense: Dense, exact: Linear) -> Linear:
        def linear(x: Tensor, kinds: np.ndarray) -> Tensor:
            integers.linears.append(Int8Linear(dense, x, kinds))
            return exact(x, kinds)

        return linear

    texts = _babble(tokenizer, _FITTED_WORDS + _CHECKED_WORDS)
    fitted, checked = texts[: len(_FITTED_WORDS)], texts[len(_FITTED_WORDS) :]
    bert(fitted, Kernels(list(map(fitting, bert.dense, floats.linears))))
    cosine = (bert(checked, integers) * bert(checked, floats)).sum(1).mean()
    return integers if cosine >= LEAST_COSINE else None


def _babble(tokenizer: Tokenizer, lengths: list[int]) -> list[list[int]]:
    """Words by Zipf's law, since a vocabulary lists the commonest first, mixed with digits and marks."""
    vocabulary = tokenizer.get_vocab(with_added_tokens=False)
    words = ["a", *(w for w in sorted(vocabulary, key=vocabulary.__getitem__) if w[1:].lstrip("#").isalnum())]
    marks, rng = string.punctuation + string.digits, np.random.RandomState(0)  # a stream that never changes

    def word() -> str:
        return (
            marks[rng.randint(len(marks))] if rng.rand() < 0.2 else words[int(len(words) ** rng.rand()) - 1]
        )

    texts = [" ".join(word() for _ in range(length)).replace(" ##", "") for length in lengths]
    return [encoding.ids for encoding in tokenizer.encode_batch_fast(texts)]
