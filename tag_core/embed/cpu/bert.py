"""BERT with mean pooling, over texts laid end to end so that no padding is computed."""

from collections.abc import Callable, Mapping
from dataclasses import dataclass
from itertools import chain, groupby
from typing import Any, Protocol

import numpy as np
import torch
from torch import Tensor
from torch.nn import functional

from tag_core.embed.precision import cpu_has

BATCH_TOKENS = 1024  # small enough for a core's cache
INNER, FIRST, LAST = TOKEN_KINDS = range(3)  # where in its text a token stands


class Linear(Protocol):
    def __call__(self, x: Tensor, kinds: np.ndarray) -> Tensor:
        """One row of output for each token. `kinds` holds each token's kind."""


def torch_attention(packed: Tensor, lengths: np.ndarray, heads: int) -> Tensor:
    """Self-attention within each text. A row of `packed` holds a token's query, key and value."""
    attended = []
    for texts in _runs(packed, lengths):
        query, key, value = texts.unflatten(2, (3, heads, -1)).permute(2, 0, 3, 1, 4)
        parts = functional.scaled_dot_product_attention(query, key, value)
        attended.append(parts.transpose(1, 2).flatten(2).flatten(0, 1))
    return torch.cat(attended)


def _runs(x: Tensor, lengths: np.ndarray) -> list[Tensor]:
    """The rows of each run of equally long texts, by text and token."""
    shapes = [(len(list(run)), length) for length, run in groupby(lengths.tolist())]
    parts = x.split([count * length for count, length in shapes])
    return [part.unflatten(0, shape) for part, shape in zip(parts, shapes, strict=True)]


@dataclass(frozen=True)
class Kernels:
    """How a `Bert` is computed."""

    linears: list[Linear]  # one for each of its `dense`
    attention: Callable[[Tensor, np.ndarray, int], Tensor] = torch_attention


@dataclass(frozen=True)
class Dense:
    """x @ weight.T + bias, then GELU if `gelu`."""

    weight: Tensor
    bias: Tensor
    gelu: bool

    def prepared(self) -> Linear:
        """With the weight laid out once for the kernel that multiplies by it."""
        weight, bias = self.weight, self.bias
        if has_onednn() and (weight.dtype == torch.float32 or torch.ops.mkldnn._is_mkldnn_bf16_supported()):
            packed = torch.ops.mkldnn._reorder_linear_weight(weight, BATCH_TOKENS)
            return lambda x, kinds: self._finish(
                torch.ops.mkldnn._linear_pointwise(x, packed, bias, "none", [], "")
            )
        return lambda x, kinds: self._finish(functional.linear(x, weight, bias))

    def _finish(self, y: Tensor) -> Tensor:
        return torch.ops.aten.gelu_(y) if self.gelu else y


def has_onednn() -> bool:
    return torch.backends.mkldnn.is_available() and cpu_has("avx2")


class Bert:
    """`dense` lists the linear maps, four to a layer. The caller chooses how each is computed."""

    def __init__(self, weights: Mapping[str, Tensor], config: Mapping[str, Any]) -> None:
        def dense(*names: str, gelu: bool = False) -> Dense:
            weight, bias = (torch.cat([weights[f"{n}.{part}"] for n in names]) for part in ("weight", "bias"))
            return Dense(weight, bias, gelu)

        def norm(name: str) -> Callable[[Tensor], Tensor]:
            scale, shift = weights[f"{name}.LayerNorm.weight"], weights[f"{name}.LayerNorm.bias"]
            return lambda x: functional.layer_norm(x, scale.shape, scale, shift, config["layer_norm_eps"])

        self._heads = config["num_attention_heads"]
        self._words = weights["embeddings.word_embeddings.weight"]
        self._places = (
            weights["embeddings.position_embeddings.weight"]
            + weights["embeddings.token_type_embeddings.weight"][0]
        )
        self.longest, self.dimensions = self._places.shape
        self._norms = [norm("embeddings")]
        self.dense: list[Dense] = []
        for layer in (f"encoder.layer.{number}" for number in range(config["num_hidden_layers"])):
            self._norms += [norm(f"{layer}.attention.output"), norm(f"{layer}.output")]
            self.dense += [
                dense(*(f"{layer}.attention.self.{part}" for part in ("query", "key", "value"))),
                dense(f"{layer}.attention.output.dense"),
                dense(f"{layer}.intermediate.dense", gelu=True),
                dense(f"{layer}.output.dense"),
            ]

    @torch.inference_mode()
    def __call__(self, tokens: list[list[int]], kernels: Kernels) -> Tensor:
        """A unit vector for each text."""
        lengths = np.array([len(ids) for ids in tokens])
        places = np.concatenate([np.arange(length) for length in lengths])
        kinds = np.select([places == 0, np.roll(places, -1) == 0], [FIRST, LAST], INNER)
        ids = torch.tensor(list(chain.from_iterable(tokens)))
        norms, maps = iter(self._norms), iter(kernels.linears)
        x = next(norms)(self._words[ids] + self._places[places])
        for query_key_value, attention_out, expand, contract in zip(maps, maps, maps, maps, strict=True):
            attended = kernels.attention(query_key_value(x, kinds), lengths, self._heads)
            x = next(norms)(attention_out(attended, kinds).add_(x))
            x = next(norms)(contract(expand(x, kinds), kinds).add_(x))
        return functional.normalize(torch.cat([texts.mean(1) for texts in _runs(x.float(), lengths)]))
