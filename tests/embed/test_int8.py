import numpy as np
import pytest
import torch
from hypothesis import given, settings
from hypothesis import strategies as st

from tag_core.embed.cpu import int8
from tag_core.embed.cpu.bert import Dense, has_onednn
from tag_core.embed.encoder import load_encoder
from tag_core.embed.settings import EmbedSettings

pytestmark = pytest.mark.skipif(not has_onednn() or torch.cuda.is_available(), reason="int8 is for x86 CPUs")
NOTE = """Dana, the revised schedule for the third quarter is attached. Legal has two worries about section
4.2, so please do not send it on to the bank until Friday. If the price stays above $31.50 we can close the
books without touching the reserve; otherwise call me at home tonight, and we will decide what to tell the
board."""
WORDS = NOTE.split()
TEXTS = [" ".join(WORDS[start : start + length]) for start in (0, 9, 31) for length in (2, 15, 40, 200)]


@settings(max_examples=20, deadline=None)
@given(st.integers(0, 2**31), st.booleans(), st.sampled_from([1e-3, 1, 50]))
def test_a_map_in_int8_is_close_to_the_exact_one(seed, gelu, scale):
    torch.manual_seed(seed)
    dense, kinds = Dense(torch.randn(24, 80) / 9, torch.randn(24), gelu), np.arange(300) % 3
    offsets, spread = 30 * torch.randn(3, 80) * (not gelu), torch.rand(80) + 0.1
    sample, x = (scale * (torch.randn(300, 80) * spread + offsets[kinds]) for _ in range(2))
    error = int8.Int8Linear(dense, sample, kinds)(x, kinds) - dense.prepared()(x, kinds)
    assert error.abs().max() < 0.05 * scale + 1e-4


def test_the_largest_bytes_and_weights_do_not_overflow():
    dense, kinds = Dense(torch.ones(16, 64), torch.zeros(16), False), np.arange(12) % 3
    sample = torch.ones(12, 64) * torch.tensor([1.0, -1.0]).repeat(6)[:, None]
    y = int8.Int8Linear(dense, sample, kinds)(torch.ones(12, 64), kinds)
    np.testing.assert_allclose(y, 64, rtol=0.01)


def test_minilm_runs_in_int8_and_a_vector_does_not_depend_on_its_batch():
    encoder = load_encoder(EmbedSettings())
    vectors, exact = encoder.encode(TEXTS).vectors, encoder.encode(TEXTS, query=True).vectors
    cosines = (vectors * exact).sum(1)
    assert 0.999 < cosines.min() < 0.99999
    np.testing.assert_allclose(encoder.encode(TEXTS[2:3]).vectors[0], vectors[2], atol=1e-6)


def test_a_model_that_int8_would_distort_keeps_its_floats(tmp_path, tiny_bert, monkeypatch):
    settings = EmbedSettings(model=str(tiny_bert(tmp_path)))
    assert load_encoder(settings).integers
    encoder = load_encoder(settings)  # past the trial of the kernels, which would also notice this fault
    monkeypatch.setattr(int8, "_restore", lambda *arguments: None)
    assert encoder.integers is None
