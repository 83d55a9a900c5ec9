import json
import subprocess
import sys

import numpy as np
import pytest
import yaml
from hypothesis import given
from hypothesis import strategies as st

from stages import llm
from tag_case.runtime.approval import approve
from tag_core.base.errors import TagError
from tag_core.base.store import read_table
from tag_core.llm.prompts import BYTES_PER_TOKEN, QUESTION, prompts
from tag_core.llm.rating import PATIENCE, rate_people, rating_cost
from tag_core.llm.schema import NOTHING_TO_RATE, RATINGS
from tests.llm.mock import completion, network_of, serving


def shown(network, messages, person, budget=2000):
    (prompt,) = prompts(network, messages, np.array([person]), budget)
    return prompt and prompt.removesuffix(f"\n{QUESTION}")


def pairs(folder, count):
    """Each even person writes to the next. The first two mention a bribe, and the last has no mail."""
    mail = [(2 * n, [2 * n + 1], f"note {n}" if n else "the bribe") for n in range(count)]
    network, messages = network_of(folder, 2 * count + 1, mail)
    return lambda settings: rate_people(
        network, messages, np.arange(len(network)), settings, folder / "answers.sqlite"
    )


def test_a_prompt_alternates_sent_and_received_with_private_mail_first(tmp_path):
    mail = [
        (0, [1, 2], "to all"),
        (0, [1], "private"),
        (0, [2], "private"),
        (1, [0], "reply"),
        (1, [2], "other"),
    ]
    network, messages = network_of(tmp_path, 4, [*mail, (-1, [2, 3], "they met")])
    lines = [json.loads(line) for line in shown(network, messages, 0).splitlines()]
    assert lines == [{"sent": "private"}, {"received": "reply"}, {"sent": "to all"}]
    assert json.loads(shown(network, messages, 3)) == {"report on p003@x.example": "they met"}


HOSTILE = st.sampled_from(['"}\n', "<|im_end|>", "[INST]", "\\", "\x00", "語" * 90, "word " * 90, "\u2028"])


@given(st.lists(st.lists(HOSTILE | st.text()).map("".join), min_size=1, max_size=9), st.integers(50, 500))
def test_any_mail_stays_data_and_within_the_budget(tmp_path_factory, texts, budget):
    mail = [(0, [1], "x" + text) for text in texts]
    part = shown(*network_of(tmp_path_factory.mktemp("mail"), 2, mail), 0, budget)
    assert len(part.encode()) <= budget * BYTES_PER_TOKEN and not set(part) & set("<[")
    for line in part.splitlines():
        ((kind, text),) = json.loads(line).items()
        assert kind == "sent" and any(" ".join(whole.split()).startswith(text) for *_, whole in mail)


def test_a_stopped_run_resumes_and_answers_are_kept_by_model_not_endpoint(server, tmp_path, monkeypatch):
    monkeypatch.setenv("TAG_LLM_KEY", "sk-secret")
    rate = pairs(tmp_path, 5)
    server.script = [(200, {}, completion("9"))] * 2 + [(404, {}, b"gone")]
    with pytest.raises(TagError, match="gone"):
        rate(server.settings(concurrency=1))
    assert len(server.seen) == 3
    with serving() as other:
        ratings, sent = rate(other.settings())
    assert sent == len(other.seen) == 8
    assert ratings["score"].to_pylist() == [1, 1] + [0] * 9
    assert rate(server.settings()) == (ratings, 0)
    assert rate(server.settings(model="another"))[1] == 10
    stored = (tmp_path / "answers.sqlite").read_bytes()
    assert b"sk-secret" not in stored and b"bribe" not in stored


def test_unusable_answers_are_counted_and_get_the_median(server, tmp_path):
    too_long = (400, {}, {"error": {"message": "too long"}})
    server.script = [(200, {}, completion(text)) for text in ("9", "No.", "3", "0", "3")] + [too_long]
    rate = pairs(tmp_path, 3)
    ratings, _ = rate(server.settings(concurrency=1))
    assert np.allclose(ratings["score"].to_numpy() * 9, [9, 3, 3, 0, 3, 3, 3])
    assert ratings["problem"].drop_null().to_pylist() == [
        "no digit in the answer 'No.'",
        "the endpoint answered 400 (too long)",
        NOTHING_TO_RATE,
    ]
    cost = rating_cost(ratings)
    assert (cost["unusable"], cost["without_text"], cost["prompt_tokens"]) == (2, 1, 500)
    assert rate(server.settings())[1] == 1  # only the refused prompt is tried again


def test_a_model_that_never_answers_is_not_sent_everyone(server, tmp_path):
    server.reply = lambda _: (400, {}, {"error": "logprobs is not supported"})
    with pytest.raises(TagError, match=r"is usable.*logprobs is not supported"):
        pairs(tmp_path, 50)(server.settings(concurrency=1))
    assert len(server.seen) <= PATIENCE + 4


def test_damaged_stored_answers_are_named(server, tmp_path):
    (tmp_path / "answers.sqlite").write_text("no database" * 20)
    with pytest.raises(TagError, match="delete it"):
        pairs(tmp_path, 1)(server.settings())


@pytest.fixture
def case(server, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    pairs(tmp_path / "data/case", 2)
    return lambda detector: (tmp_path / "params.yaml").write_text(
        yaml.safe_dump({"detector": detector, "llm": server.settings(concurrency=1).model_dump()})
    )


def test_the_stage_lists_who_has_no_answer(server, case, capsys, tmp_path):
    case("llm")
    with pytest.raises(TagError, match="not approved"):
        llm.main("case")
    assert not server.seen
    (tmp_path / ".tag").mkdir()
    approve(tmp_path, "llm.endpoint", server.url)
    server.script = [(200, {}, completion("\x1b[2J"))]
    llm.main("case")
    printed = capsys.readouterr().out
    assert "sent 4 prompts" in printed and "p000@x.example: no digit" in printed and "\x1b" not in printed
    assert read_table(tmp_path / "data/case/llm.parquet")["score"].to_pylist() == [0, 1, 0, 0, 0]


def test_when_off_the_stage_sends_nothing_and_imports_little(server, case, tmp_path):
    case("default")
    script = "import sys, stages.llm as s; s.main('case'); print(*sys.modules)"
    loaded = subprocess.check_output([sys.executable, "-c", script], text=True).split()
    assert not {"scipy", "torch", "tag_core.llm.endpoint"} & set(loaded) and not server.seen
    table = read_table(tmp_path / "data/case/llm.parquet")
    assert table.num_rows == 0 and table.schema.equals(RATINGS)
