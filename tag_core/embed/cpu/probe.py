"""A trial of the private calls into torch and numba that the tuned encoder makes, which may change."""

import numpy as np
import torch

from tag_core.embed.cpu.bert import TOKEN_KINDS, Dense, has_onednn, torch_attention


def floats_work() -> bool:
    """Whether the tuned linear map gives the plain one's result."""
    dense, x, kinds, expected = _example()
    try:
        return _close(dense.prepared()(x, kinds), expected)
    except Exception:  # a missing operator, other arguments, or a fault inside it
        return False


def integers_work() -> bool:
    """Likewise for the int8 map and the attention kernel. It is true on a CPU that never uses them."""
    if not has_onednn():
        return True
    dense, x, kinds, expected = _example()
    lengths = np.array([len(x)])
    try:
        from tag_core.embed.cpu.attention import lane_attention
        from tag_core.embed.cpu.int8 import Int8Linear

        return _close(Int8Linear(dense, x, kinds)(x, kinds), expected) and _close(
            lane_attention(x, lengths, 2), torch_attention(x, lengths, 2)
        )
    except Exception:
        return False


def _example() -> tuple[Dense, torch.Tensor, np.ndarray, torch.Tensor]:
    """A linear map, its input, each input row's kind of token, and the right output."""
    seeded = torch.Generator().manual_seed(0)
    weight, bias, x = (torch.randn(shape, generator=seeded) for shape in ((16, 48), (16,), (30, 48)))
    return Dense(weight, bias, False), x, np.arange(len(x)) % len(TOKEN_KINDS), x @ weight.T + bias


def _close(found: torch.Tensor, expected: torch.Tensor) -> bool:
    return bool((found - expected).norm() < 0.05 * expected.norm())
