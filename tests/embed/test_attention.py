import numpy as np
import torch
from hypothesis import example, given, settings
from hypothesis import strategies as st

from tag_core.embed.cpu.attention import lane_attention
from tag_core.embed.cpu.bert import torch_attention


@settings(max_examples=60, deadline=None)
@given(
    seed=st.integers(0, 2**31),
    lengths=st.lists(st.integers(1, 70), min_size=1, max_size=5),
    heads=st.integers(1, 3),
    width=st.sampled_from([1, 7, 26, 32, 64]),
    scale=st.sampled_from([0.01, 1, 8]),  # the largest gives scores whose exponentials would overflow
)
@example(seed=0, lengths=[512, 512, 2], heads=12, width=32, scale=2)
def test_attention_in_lanes_is_that_of_torch(seed, lengths, heads, width, scale):
    torch.manual_seed(seed)
    inputs = scale * torch.randn(sum(lengths), 3 * heads * width), np.array(lengths), heads
    np.testing.assert_allclose(lane_attention(*inputs), torch_attention(*inputs), atol=3e-4 * scale)


def test_a_text_does_not_see_its_neighbours():
    packed = torch.randn(5 + 21 + 3, 3 * 2 * 6, generator=torch.Generator().manual_seed(0))
    alone = lane_attention(packed[5:26], np.array([21]), 2)
    packed[:5] = packed[26:] = torch.nan
    assert torch.equal(lane_attention(packed, np.array([5, 21, 3]), 2)[5:26], alone)
