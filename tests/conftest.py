import os
import string
import sys
from pathlib import Path

import pytest
from hypothesis import settings

from tag_case import cli

os.environ.setdefault("OMP_WAIT_POLICY", "PASSIVE")  # spinning threads crawl while the other tests run

settings.register_profile("seeded", derandomize=True, deadline=None, max_examples=60, database=None)
settings.load_profile("seeded")


@pytest.fixture(scope="session")
def shared():
    """The real data sets, which lie beside the checkout and are no part of it."""
    folder = Path(__file__).parents[2] / "shared" / "data"
    if not folder.is_dir():
        pytest.skip("no real data beside the checkout")
    return folder


@pytest.fixture(scope="session")
def tiny_bert():
    """Writes a small sentence-transformers folder with seeded random weights."""

    def write(folder, seed=0, pooling="mean"):
        import torch
        from sentence_transformers import SentenceTransformer
        from sentence_transformers.sentence_transformer.modules import Pooling, Transformer
        from transformers import BertConfig, BertModel, BertTokenizer

        pieces = [*string.ascii_lowercase, *(f"##{letter}" for letter in string.ascii_lowercase)]
        words = ["[PAD]", "[UNK]", "[CLS]", "[SEP]", "[MASK]", *pieces]
        torch.manual_seed(seed)
        sizes = {"hidden_size": 16, "intermediate_size": 32, "num_attention_heads": 2, "num_hidden_layers": 1}
        BertModel(BertConfig(vocab_size=len(words), initializer_range=0.5, **sizes)).save_pretrained(folder)
        BertTokenizer(vocab={word: number for number, word in enumerate(words)}).save_pretrained(folder)
        modules = [Transformer(str(folder), max_seq_length=48), Pooling(16, pooling)]
        SentenceTransformer(modules=modules).save(str(folder), create_model_card=False)
        return folder

    return write


@pytest.fixture
def run_tag(capsys, monkeypatch):
    """Run a command in the current folder, and give what it printed or its error."""

    def run(*words):
        monkeypatch.setattr(sys, "argv", ["tag", *map(str, words)])
        capsys.readouterr()
        try:
            cli.main()
        except SystemExit as stop:
            return str(stop)
        return capsys.readouterr().out

    return run
