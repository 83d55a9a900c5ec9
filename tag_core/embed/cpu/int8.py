"""A linear map in 8-bit integers, which a CPU multiplies twice to four times as fast as fp32.

Plain rounding leaves MiniLM at a cosine of 0.96 to its exact vectors. Four things bring it above 0.999:
each token has its own scale; the mean input of each kind of token is mapped exactly, and only the rest is
rounded; large inputs are scaled down and their weights up (Xiao et al., SmoothQuant, 2023); and each weight's
rounding error is made up for by the weights after it (Frantar et al., GPTQ, 2023).
"""

from collections.abc import Callable

import numpy as np
import torch
from torch import Tensor

from tag_core.embed.cpu.bert import BATCH_TOKENS, TOKEN_KINDS, Dense
from tag_core.embed.cpu.lanes import kernel

_DAMPING = 0.2  # how far the inputs' covariance is shrunk towards independence
_BLOCK = 64


class Int8Linear:
    def __init__(self, dense: Dense, sample: Tensor, kinds: np.ndarray) -> None:
        """`sample` holds inputs that the map has seen, from tokens of every kind."""
        means = torch.stack([sample[kinds == kind].mean(0) for kind in TOKEN_KINDS])
        sample = sample - means[kinds]
        reach = sample.abs().amax(0)
        smoothing = (dense.weight.abs().amax(0) / reach.clamp_min(reach.median() / 2)).sqrt().clamp_min(1e-6)
        whole, steps = _rounded(dense.weight / smoothing, sample * smoothing)
        self._means, self._smoothing, self._gelu = means.numpy(), smoothing.numpy(), dense.gelu
        self._biases = torch.addmm(dense.bias, means, dense.weight.T).numpy()
        self._sums = (whole.sum(1) * steps).numpy()
        self._multiply = byte_product(whole.to(torch.int8), steps)

    def __call__(self, x: Tensor, kinds: np.ndarray) -> Tensor:
        whole, steps, lows = _to_bytes(x.numpy(), kinds, self._means, self._smoothing)
        y = self._multiply(torch.from_numpy(whole))
        _restore(y.numpy(), kinds, steps, lows, self._sums, self._biases, self._gelu)
        return y


def byte_product(weight: Tensor, steps: Tensor) -> Callable[[Tensor], Tensor]:
    """From unsigned bytes x to x @ weight.T * steps, in fp32."""
    packed = torch.ops.onednn.qlinear_prepack(weight, [BATCH_TOKENS, weight.shape[1]])
    zeros = torch.zeros(len(steps), dtype=torch.int64)
    return lambda x: torch.ops.onednn.qlinear_pointwise(
        x, 1.0, 0, packed, steps, zeros, None, 1.0, 0, torch.float32, "none", [], ""
    )


def _rounded(weight: Tensor, sample: Tensor) -> tuple[Tensor, Tensor]:
    """Whole numbers, and for each row the step that turns them back into weights."""
    # Without VNNI, two neighbouring products are added in 16 bits: 255 times their weights must fit.
    pairs = weight.unflatten(1, (-1, 2)).sum(2)
    steps = (torch.cat([weight, pairs], 1).abs().amax(1) / 126).clamp_min(1e-12)
    covariance = sample.T @ sample
    covariance.diagonal().add_(_DAMPING * covariance.diagonal().mean())
    # With covariance = R R^T and R upper triangular, weight j takes on R[i, j] / R[j, j] of error i.
    root = torch.linalg.cholesky_ex(covariance.flip(0, 1)).L.flip(0, 1)
    shares = (root / root.diagonal()).T.contiguous()
    exact = (weight / steps[:, None]).T.contiguous()
    whole, errors = torch.empty_like(exact), torch.empty_like(exact)
    for start in range(0, len(exact), _BLOCK):
        block = slice(start, start + _BLOCK)
        wanted = torch.addmm(exact[block], shares[block, :start], errors[:start])
        for j, row in enumerate(wanted, start):
            whole[j] = row.addmv_(errors[start:j].T, shares[j, start:j]).round_().clamp_(-127, 127)
            errors[j] = exact[j] - row
    return whole.T.contiguous(), steps


@kernel
def _to_bytes(
    x: np.ndarray, kinds: np.ndarray, means: np.ndarray, smoothing: np.ndarray
) -> tuple[np.ndarray, np.ndarray, np.ndarray]:
    """Bytes, and for each token the step and low such that its smoothed input is byte * step + low."""
    tokens, size = x.shape
    whole, row = np.empty(x.shape, np.uint8), np.empty(size, np.float32)
    steps, lows = np.empty(tokens, np.float32), np.empty(tokens, np.float32)
    for token in range(tokens):
        given, mean, out = x[token], means[kinds[token]], whole[token]
        for i in range(size):
            row[i] = (given[i] - mean[i]) * smoothing[i]
        low, high = _span(row)
        step = max(high - low, np.float32(1e-20)) / np.float32(255)
        inverse = np.float32(1) / step
        for i in range(size):
            out[i] = np.int32((row[i] - low) * inverse + np.float32(0.5))
        steps[token], lows[token] = step, low
    return whole, steps, lows


@kernel
def _span(row: np.ndarray) -> tuple[np.float32, np.float32]:
    """The least and greatest of the row and zero. Their bits are compared, since that vectorises."""
    signed, unsigned = row.view(np.int32), row.view(np.uint32)
    low, high = np.uint32(1 << 31), np.int32(0)
    for i in range(len(row)):
        low, high = max(low, unsigned[i]), max(high, signed[i])
    return np.uint32(low).view(np.float32), np.int32(high).view(np.float32)


@kernel
def _restore(
    y: np.ndarray,
    kinds: np.ndarray,
    steps: np.ndarray,
    lows: np.ndarray,
    sums: np.ndarray,
    biases: np.ndarray,
    gelu: bool,
) -> None:
    """Turn the products of bytes into the map's output, in place."""
    for token in range(len(y)):
        row, bias, step, low = y[token], biases[kinds[token]], steps[token], lows[token]
        for i in range(len(row)):
            row[i] = row[i] * step + low * sums[i] + bias[i]
        if gelu:
            for i in range(len(row)):
                row[i] = _gelu(row[i])


@kernel
def _gelu(x: np.float32) -> np.float32:
    """Within 5e-5, by a formula that vectorises (Abramowitz and Stegun, 26.2.19, for the normal tail)."""
    size = min(abs(x), np.float32(10))
    t = np.float32(0)
    for term in (5.383e-6, 4.88906e-5, 3.80036e-5, 3.2776263e-3, 2.11410061e-2, 4.98673470e-2, 1.0):
        t = t * size + np.float32(term)
    for _ in range(4):
        t *= t
    return max(x, np.float32(0)) - np.float32(0.5) * size / t
