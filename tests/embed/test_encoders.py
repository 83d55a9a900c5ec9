import numpy as np
import pytest
import torch
from sentence_transformers import SentenceTransformer
from transformers import AutoModel, AutoTokenizer, LlamaConfig, LlamaForCausalLM

from tag_core.base.errors import TagError
from tag_core.embed.cpu.bert import has_onednn
from tag_core.embed.cpu.packed_bert import PackedBert
from tag_core.embed.encoder import load_encoder
from tag_core.embed.model_config import beyond_the_files
from tag_core.embed.model_files import fingerprint
from tag_core.embed.settings import EmbedSettings
from tag_core.embed.stock import StockEncoder

PLEA = "Move the loss off the books before Friday, and tell nobody at the auditor (call 555-0100)."
TEXTS = ["Lunch?", PLEA, "Grüße, 你好 ☃", "Dinner?", "price " * 400]


@pytest.mark.parametrize(("precision", "floor"), [("fp32", 0.99999), ("bf16", 0.999), ("auto", 0.999)])
def test_the_tuned_path_gives_the_stock_vectors(precision, floor):
    settings = EmbedSettings(precision=precision)
    encoded, stock = load_encoder(settings).encode(TEXTS), SentenceTransformer(settings.model)
    stock.max_seq_length = settings.max_tokens
    assert (encoded.vectors * stock.encode(TEXTS)).sum(1).min() > floor
    assert encoded.cut.tolist() == [False, False, False, False, True]


@pytest.mark.skipif(torch.cuda.is_available(), reason="a GPU takes the stock path")
@pytest.mark.parametrize(("pooling", "kind"), [("mean", PackedBert), ("cls", StockEncoder)])
def test_a_local_folder_keeps_its_own_pooling_and_limit(tmp_path, tiny_bert, pooling, kind):
    folder = str(tiny_bert(tmp_path, pooling=pooling))
    encoder = load_encoder(EmbedSettings(model=folder, prompt="mail: ", precision="fp32"))
    expected = SentenceTransformer(folder).encode(TEXTS, prompt="mail: ", normalize_embeddings=True)
    assert isinstance(encoder, kind)
    np.testing.assert_allclose(encoder.encode(TEXTS).vectors, expected, atol=1e-4)


def saved_with(folder, **options):
    SentenceTransformer(str(folder), **options).save(str(folder), create_model_card=False)
    return SentenceTransformer(str(folder))


@pytest.mark.parametrize("pooling", ["mean", "cls"])
@pytest.mark.parametrize(
    ("declared", "settings", "before_mail", "before_query"),
    [
        ({"prompts": {"document": "passage: ", "query": "query: "}}, {}, "passage: ", "query: "),
        ({"prompts": {"passage": "mail: ", "query": "ask: "}}, {}, "mail: ", "ask: "),
        ({"prompts": {"any": "text: "}, "default_prompt_name": "any"}, {}, "text: ", "text: "),
        ({}, {"prompt": "passage: "}, "passage: ", "query: "),
        ({}, {"prompt": "mail: "}, "mail: ", ""),
        ({"prompts": {"document": "d: ", "query": "q: "}}, {"prompt": "", "query_prompt": "x "}, "", "x "),
    ],
)
def test_mail_and_queries_each_get_their_prompt(
    tmp_path, tiny_bert, pooling, declared, settings, before_mail, before_query
):
    model = saved_with(tiny_bert(tmp_path, pooling=pooling), **declared)
    encoder = load_encoder(EmbedSettings(model=str(tmp_path), precision="fp32", **settings))
    for query, prompt in ((False, before_mail), (True, before_query)):
        expected = model.encode([prompt + "lunch"], prompt="", normalize_embeddings=True)
        np.testing.assert_allclose(encoder.encode(["lunch"], query).vectors, expected, atol=1e-4)


def test_a_model_that_shortens_its_vectors_runs_through_the_library(tmp_path, tiny_bert):
    expected = saved_with(tiny_bert(tmp_path), truncate_dim=8).encode(TEXTS, normalize_embeddings=True)
    vectors = load_encoder(EmbedSettings(model=str(tmp_path), precision="fp32")).encode(TEXTS).vectors
    assert vectors.shape == (len(TEXTS), 8)
    np.testing.assert_allclose(vectors, expected, atol=1e-4)


@pytest.mark.parametrize(
    ("declared", "kept"),
    [
        ({"prompts": {"document": "d: "}}, True),
        ({"prompts": {"passage": "p: "}}, False),
        ({"truncate_dim": 8}, False),
    ],
)
def test_vectors_that_format_1_made_wrongly_are_not_reused(tmp_path, tiny_bert, declared, kept):
    saved_with(tiny_bert(tmp_path), **declared)
    assert (beyond_the_files(tmp_path, EmbedSettings()) == []) == kept


@pytest.mark.skipif(not has_onednn() or torch.cuda.is_available(), reason="no private call is made here")
@pytest.mark.parametrize("fault", ["missing", "wrong"])
@pytest.mark.parametrize("call", ["mkldnn._linear_pointwise", "onednn.qlinear_pointwise"])
def test_a_private_call_that_fails_leaves_the_stock_encoder(tmp_path, tiny_bert, monkeypatch, call, fault):
    settings = EmbedSettings(model=str(tiny_bert(tmp_path)))
    assert isinstance(load_encoder(settings), PackedBert)
    library, name = call.split(".")
    real = getattr(getattr(torch.ops, library), name)
    changed = None if fault == "missing" else lambda *arguments: -real(*arguments)
    monkeypatch.setattr(getattr(torch.ops, library), name, changed)
    assert isinstance(load_encoder(settings), StockEncoder)


def test_a_decoder_is_mean_pooled(tmp_path, tiny_bert):
    tokenizer = AutoTokenizer.from_pretrained(tiny_bert(tmp_path / "bert"))
    sizes = {"hidden_size": 16, "intermediate_size": 32, "num_attention_heads": 2, "num_hidden_layers": 1}
    LlamaForCausalLM(LlamaConfig(vocab_size=len(tokenizer), **sizes)).save_pretrained(tmp_path / "llama")
    tokenizer.save_pretrained(tmp_path / "llama")
    encoder = load_encoder(EmbedSettings(model=str(tmp_path / "llama"), precision="fp32"))
    ids = tokenizer(TEXTS[0], return_tensors="pt")["input_ids"]
    mean = AutoModel.from_pretrained(tmp_path / "llama")(ids).last_hidden_state[0].mean(0).detach().numpy()
    np.testing.assert_allclose(encoder.encode(TEXTS[:2]).vectors[0], mean / np.linalg.norm(mean), atol=1e-4)


def test_hashed_vectors_follow_the_words_and_not_the_corpus():
    encoder = load_encoder(EmbedSettings(model="hashed"))
    first, near, far = encoder.encode(
        ["gas pipeline contract", "The Pipeline contract", "football pool"]
    ).vectors
    assert first @ near > 0.7 > 0.1 > first @ far
    np.testing.assert_array_equal(encoder.encode(["gas pipeline contract"]).vectors[0], first)


def test_the_fingerprint_names_the_exact_encoder_wherever_it_lies(tmp_path, tiny_bert):
    def of(name, seed=0, pooling="mean", **settings):
        return fingerprint(EmbedSettings(model=str(tiny_bert(tmp_path / name, seed, pooling)), **settings))

    others = [of("c", seed=1), of("d", pooling="cls"), of("e", max_tokens=16), of("f", prompt="x")]
    assert of("a") == of("b", precision="bf16")
    assert len({of("a"), *others}) == 5


def test_a_damaged_or_missing_model_is_named(tmp_path, tiny_bert):
    (tiny_bert(tmp_path) / "model.safetensors").write_bytes(b"cut short")
    for model in (str(tmp_path), str(tmp_path / "gone"), "not a name"):
        with pytest.raises(TagError, match=f"cannot load the model {model}"):
            load_encoder(EmbedSettings(model=model))
