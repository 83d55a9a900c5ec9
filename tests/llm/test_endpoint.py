import math
import time
from email.utils import formatdate

import pytest

from tag_case.runtime.params import validated
from tag_core.base.errors import TagError
from tag_core.llm.answers import Answer, request_for
from tag_core.llm.endpoint import ATTEMPTS, Endpoint
from tag_core.llm.settings import LlmSettings
from tests.llm.mock import completion, serving

KEY = "sk-very-secret"


def ask(settings, waits=None):
    endpoint = Endpoint(settings)
    if waits is not None:
        endpoint.stopped.wait = waits.append
    return endpoint.ask(request_for("a bribe", settings))


@pytest.mark.parametrize("ending", ["", "/", "/chat/completions"])
def test_the_request_has_the_model_and_the_key_of_the_named_variable(server, monkeypatch, ending):
    monkeypatch.setenv("OTHER_KEY", KEY + "\n")
    answer = ask(server.settings(endpoint=server.url + ending, key_variable="OTHER_KEY"))
    (request,) = server.seen
    assert (request.path, request.body["model"]) == ("/v1/chat/completions", "m")
    assert request.headers["Authorization"] == f"Bearer {KEY}"
    assert (answer.score, answer.prompt_tokens, answer.answer_tokens) == (1, 100, 1)


def test_no_other_key_is_picked_up_and_logprobs_can_be_left_out(server, monkeypatch):
    monkeypatch.setenv("OPENAI_API_KEY", KEY)
    ask(server.settings(logprobs=False))
    assert "Authorization" not in server.seen[0].headers and "logprobs" not in server.seen[0].body


def test_passing_faults_are_retried_with_growing_waits(server):
    server.script = [(status, {}, b"") for status in (408, 409, 429, 500, 503)]
    server.script.append((200, {"Content-Length": 999}, b"{"))
    assert ask(server.settings(), waits := []).score == 1
    assert len(waits) == 7 and waits == sorted(set(waits))


def test_retry_after_is_honoured_in_seconds_and_as_a_date(server):
    asked = ["20", formatdate(time.time() + 300, usegmt=True), "soon"]
    server.script = [(429, {"Retry-After": value}, b"") for value in asked]
    ask(server.settings(), waits := [])
    assert waits[1] == 20 and 200 < waits[2] <= 300 and waits[3] < 1


@pytest.mark.parametrize(
    ("reply", "requests", "words"),
    [
        ((500, {}, f"down {KEY}".encode()), ATTEMPTS, "500 .down <key>"),
        ((429, {}, {"error": {"message": "no credit", "code": "insufficient_quota"}}), 1, "no credit"),
        ((429, {"Retry-After": 86400}, b""), 1, "wait of 86400 s"),
        ((401, {}, {"error": {"message": f"bad key {KEY[:9]}"}}), 1, "refused the key in .* TAG_LLM_KEY"),
        ((404, {}, {"error": "no such model"}), 1, "no such model"),
        ((200, {}, b"<html>"), 1, "not answer with a chat completion"),
        ((200, {}, {"choices": []}), 1, "not answer with a chat completion"),
    ],
)
def test_lasting_faults_name_the_cause_and_never_the_key(server, monkeypatch, reply, requests, words):
    monkeypatch.setenv("TAG_LLM_KEY", KEY)
    server.reply = lambda _: reply
    with pytest.raises(TagError, match=words) as error:
        ask(server.settings())
    assert len(server.seen) == requests and KEY[:9] not in str(error.value)


@pytest.mark.parametrize("status", [301, 302, 303, 307, 308])
def test_a_redirect_is_not_followed(server, status):
    with serving() as elsewhere, pytest.raises(TagError, match="redirect"):
        server.script = [(status, {"Location": elsewhere.url}, b"")]
        ask(server.settings())
    assert not elsewhere.seen


def test_mail_for_this_machine_goes_through_no_proxy(server, monkeypatch):
    with serving() as proxy:
        monkeypatch.setenv("http_proxy", proxy.url.removesuffix("/v1"))
        for name in ("no_proxy", "NO_PROXY"):
            monkeypatch.delenv(name, raising=False)
        ask(server.settings())
    assert server.seen and not proxy.seen


def test_a_key_is_not_sent_in_the_clear_to_another_machine(server, monkeypatch):
    monkeypatch.setenv("TAG_LLM_KEY", KEY)
    monkeypatch.setattr(LlmSettings, "on_this_machine", False)
    with pytest.raises(TagError, match="use https"):
        ask(server.settings())
    assert not server.seen


@pytest.mark.parametrize(
    "values",
    [
        {"key_variable": KEY},
        {"endpoint": f"http://me:{KEY}@127.0.0.1/v1"},
        {"endpoint": f"http://127.0.0.1/v1?key={KEY}"},
        {"endpoint": "127.0.0.1:8080"},
        {"endpoint": "http://127.0.0.1:port"},
        {"endpoint": "file:///tmp/x"},
    ],
)
def test_bad_settings_are_refused_without_repeating_a_key(values):
    with pytest.raises(TagError, match="bad parameter llm") as error:
        validated(LlmSettings, values, "llm")
    assert KEY not in str(error.value)


def test_there_is_no_default_endpoint():
    with pytest.raises(TagError, match="no defaults"):
        Endpoint(LlmSettings(model="m"))


@pytest.mark.parametrize(
    ("text", "digit"),
    [
        ("7", 7),
        (" **3**.", 3),
        ("0\n", 0),
        ("10", None),
        ("0.8", None),
        ("0-9", None),
        ("I rate", None),
        (None, None),
    ],
)
def test_only_a_lone_digit_is_an_answer(text, digit):
    answer = Answer.of(completion(text), 0)
    assert answer.score == (None if digit is None else digit / 9)
    assert (answer.problem is None) == (digit is not None)


def test_chances_give_the_expected_digit_unless_digits_were_unlikely():
    chances = {"0": math.log(0.3), " 9": math.log(0.1), "The": math.log(0.6)}
    assert Answer.of(completion("The", chances), 0).score == pytest.approx(0.25)
    assert Answer.of(completion("Sorry", {"Sorry": 0, "9": -12}), 0).score is None
