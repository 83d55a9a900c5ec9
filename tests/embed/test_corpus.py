import numpy as np
import pyarrow as pa
import pytest

from tag_core.base.store import table_writer, write_table
from tag_core.embed import corpus
from tag_core.embed.hashed import HashedEncoder
from tag_core.embed.memory import remember
from tag_core.embed.settings import EmbedSettings
from tag_core.embed.vectors import Encoded, vector_blocks

TEXTS = [f"word{number} deal{number % 7}" for number in range(600)]


@pytest.fixture
def embed(tmp_path, monkeypatch):
    monkeypatch.setattr(corpus, "SHARD_TEXTS", 100)

    def run(texts, memory="memory"):
        write_table(tmp_path / "texts.parquet", pa.table({"text": pa.array(texts, pa.string())}))
        output, settings = tmp_path / "out.parquet", EmbedSettings(model="hashed")
        counts = corpus.embed_corpus(tmp_path / "texts.parquet", output, settings, tmp_path / memory)
        vectors = np.vstack(list(vector_blocks(output)))
        np.testing.assert_allclose(vectors, HashedEncoder().encode(texts).vectors, atol=1e-3)
        return counts

    return run


def test_only_new_texts_are_embedded(embed):
    assert embed(TEXTS[::2]) == (300, 0)
    assert embed(TEXTS) == (300, 300)
    assert embed(TEXTS[::-1]) == (0, 600)


def test_the_texts_are_never_all_in_memory(tmp_path, monkeypatch):
    rng, schema, held = np.random.default_rng(0), pa.schema({"text": pa.string()}), []
    with table_writer(texts := tmp_path / "texts.parquet", schema) as writer:
        for _ in range(40):
            writer.write_table(pa.table([[rng.bytes(500).hex() for _ in range(500)]], schema))

    def encode(self, some):
        held.append(pa.total_allocated_bytes())
        return Encoded(np.ones((len(some), 1)), np.zeros(len(some), bool))

    monkeypatch.setattr(HashedEncoder, "encode", encode)
    before = pa.total_allocated_bytes()
    corpus.embed_corpus(texts, tmp_path / "out.parquet", EmbedSettings(model="hashed"), tmp_path)
    assert max(held) - before < 0.8 * texts.stat().st_size


def test_a_colleagues_file_serves_as_memory(embed, tmp_path):
    embed(TEXTS[:590])
    remember(tmp_path / "mine", tmp_path / "out.parquet")
    assert embed(TEXTS, "mine") == (10, 590)


def test_rounded_vectors_never_stand_in_for_exact_ones(tmp_path, tiny_bert):
    model = str(tiny_bert(tmp_path / "tiny"))

    def computed(count, precision, memory="memory"):
        write_table(tmp_path / "texts.parquet", pa.table({"text": TEXTS[:count]}))
        settings = EmbedSettings(model=model, precision=precision)
        return corpus.embed_corpus(tmp_path / "texts.parquet", output, settings, tmp_path / memory)[0]

    output = tmp_path / "out.parquet"
    assert [computed(10, "auto"), computed(20, "fp32"), computed(30, "auto")] == [10, 20, 10]
    remember(tmp_path / "mine", output)
    assert [computed(30, "auto", "mine"), computed(30, "fp32", "mine")] == [0, 30]


def test_an_interrupted_run_leaves_no_output_and_resumes(embed, tmp_path, monkeypatch):
    encode = HashedEncoder.encode

    def interrupted(self, texts):
        if TEXTS[250] in texts:
            raise KeyboardInterrupt
        return encode(self, texts)

    with monkeypatch.context() as patch, pytest.raises(KeyboardInterrupt):
        patch.setattr(HashedEncoder, "encode", interrupted)
        embed(TEXTS)
    assert not list(tmp_path.glob("*out.parquet*"))
    assert embed(TEXTS) == (400, 200)


@pytest.mark.parametrize("where", [0.1, 0.5, None])
def test_a_damaged_shard_is_embedded_again(embed, tmp_path, where):
    embed(TEXTS)
    shard = min((tmp_path / "memory").rglob("*.parquet"))
    data = bytearray(shard.read_bytes())
    if where:
        data[int(where * (len(data) - int.from_bytes(data[-8:-4], "little")))] ^= 0xFF
    shard.write_bytes(data if where else data[:200])
    assert embed(TEXTS) == (100, 500)
