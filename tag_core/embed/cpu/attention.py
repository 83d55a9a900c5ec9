"""Self-attention within each of many short texts, which takes 16 queries at a time, one in each lane."""

import numpy as np
import torch
from numpy import uint64  # as an index, it spares numba the test for a negative one
from torch import Tensor

from tag_core.embed.cpu.lanes import LANES, greater, kernel, load, multiply_add, spread, store

_ROWS = 4  # of a product at a time: with AVX2, their sums fill half of the registers


def lane_attention(packed: Tensor, lengths: np.ndarray, heads: int) -> Tensor:
    """As `bert.torch_attention`, for fp32."""
    return torch.from_numpy(_attend(packed.view(len(packed), 3, heads, -1).numpy(), lengths)).flatten(1)


@kernel
def _attend(packed: np.ndarray, lengths: np.ndarray) -> np.ndarray:
    tokens, _, heads, width = packed.shape
    out, scale = np.empty((tokens, heads, width), np.float32), np.float32(width**-0.5)
    room = max(lengths.max(), width) + _ROWS
    keys, values = np.zeros(room * width, np.float32), np.zeros(room * width, np.float32)
    queries, scores = np.zeros(room * LANES, np.float32), np.zeros(room * LANES, np.float32)
    sums, totals = np.zeros(room * LANES, np.float32), np.zeros(LANES, np.float32)
    start = 0
    for length in lengths:
        for head in range(heads):
            for j in range(length):
                for d in range(width):
                    keys[uint64(j * width + d)] = packed[uint64(start + j), 1, head, d]
                    values[uint64(j * width + d)] = packed[uint64(start + j), 2, head, d]
            for first in range(start, start + length, LANES):
                count = min(LANES, start + length - first)
                for i in range(count):
                    for d in range(width):
                        queries[uint64(d * LANES + i)] = packed[uint64(first + i), 0, head, d] * scale
                _multiply(keys, (length, width), (width, 1), queries, scores)
                _exponentiate(scores, length, totals)
                _multiply(values, (width, length), (1, width), scores, sums)
                for i in range(count):
                    share = np.float32(1) / totals[i]
                    for d in range(width):
                        out[uint64(first + i), head, d] = sums[uint64(d * LANES + i)] * share
        start += length
    return out


@kernel
def _multiply(
    a: np.ndarray, shape: tuple[int, int], steps: tuple[int, int], b: np.ndarray, out: np.ndarray
) -> None:
    """out = a @ b, where a row of b or out is LANES long. a and out need room for _ROWS spare rows."""
    down, across = steps
    for row in range(0, shape[0], _ROWS):
        first = second = third = fourth = spread(0)
        for column in range(shape[1]):
            at, given = row * down + column * across, load(b, column)
            first = multiply_add(spread(a[uint64(at)]), given, first)
            second = multiply_add(spread(a[uint64(at + down)]), given, second)
            third = multiply_add(spread(a[uint64(at + 2 * down)]), given, third)
            fourth = multiply_add(spread(a[uint64(at + 3 * down)]), given, fourth)
        for below, total in enumerate((first, second, third, fourth)):
            store(out, row + below, total)


@kernel
def _exponentiate(scores: np.ndarray, rows: int, totals: np.ndarray) -> None:
    """In place and lane by lane, exp(score - the top score), within 1e-5. `totals` gets their sums."""
    top, total = load(scores, 0), spread(0)
    for row in range(rows):
        top = greater(top, load(scores, row))
    for row in range(rows):
        x = greater(multiply_add(top, spread(-1), load(scores, row)), spread(-20))
        y = spread(1 / 24 / 32**4)
        for term in (1 / 6 / 32**3, 1 / 2 / 32**2, 1 / 32, 1.0):  # the series of exp(x / 32)
            y = multiply_add(y, x, spread(term))
        for _ in range(5):
            y = multiply_add(y, y, spread(-0.0))
        store(scores, row, y)
        total = multiply_add(y, spread(1), total)
    store(totals, 0, total)
