"""Asking an OpenAI-compatible chat completions endpoint, with retries."""

import json
import os
import random
import re
import time
from email.message import Message
from email.utils import mktime_tz, parsedate_tz
from threading import Event
from typing import Any

from tag_core.base import http
from tag_core.base.errors import TagError
from tag_core.llm.answers import Answer
from tag_core.llm.settings import LlmSettings

ATTEMPTS = 7
FIRST_WAIT = 1.0  # seconds; it doubles with each attempt
LONGEST_WAIT = 600
TIMEOUT_SECONDS = 600
MAX_REPLY_BYTES = 1 << 20
_PASSING = (408, 409, 429)  # and every 5xx, as in OpenAI's own client
_ABOUT_THE_PROMPT = (400, 413, 422)  # such as one that is too long, or that a content filter stopped


class Endpoint:
    def __init__(self, settings: LlmSettings) -> None:
        settings.require()
        self._url = f"{str(settings.endpoint).rstrip('/').removesuffix('/chat/completions')}/chat/completions"
        self._variable = variable = settings.key_variable
        self._key = os.environ.get(variable, "").strip()
        if not re.fullmatch(r"[!-~]*", self._key):
            raise TagError(f"the key in {variable} holds a space or a character that no key has")
        if self._key and not self._url.lower().startswith("https:") and not settings.on_this_machine:
            raise TagError(f"the key in {variable} would cross the network unencrypted: use https")
        # A proxy named in the environment would take mail that is meant for this machine off it.
        self._use_proxy = not settings.on_this_machine
        self.stopped = Event()  # once set, nothing more is sent and nobody waits to retry

    def ask(self, request: dict[str, Any]) -> Answer:
        """The answer, or the refusal of this one prompt. Any other failure raises TagError."""
        cause, wait = "", 0.0
        for attempt in range(ATTEMPTS):
            if self.stopped.wait(wait):
                break
            wait, start = FIRST_WAIT * 2**attempt * random.uniform(0.75, 1.25), time.perf_counter()
            try:
                status, headers, reply = self._post(request)
            except http.NoAnswer as error:
                cause = self._hidden(f"cannot be reached ({error})")
                if error.lasting:
                    break
                continue
            if status == 200:
                return self._answer(reply, time.perf_counter() - start)
            cause = self._complaint(status, reply)
            if status in _ABOUT_THE_PROMPT:
                return Answer(refusal=f"the endpoint {cause}")
            if (status not in _PASSING and status < 500) or b"insufficient_quota" in reply:
                break
            if (wait := max(wait, _asked_wait(headers))) > LONGEST_WAIT:
                cause += f", and asks for a wait of {wait:.0f} s"
                break
        raise TagError(f"{self._url} {cause}. The answers so far are kept, and `dvc repro` resumes")

    def _post(self, request: dict[str, Any]) -> tuple[int, Message, bytes]:
        headers = {"Content-Type": "application/json"}
        if self._key:
            headers["Authorization"] = f"Bearer {self._key}"
        body, content = json.dumps(request).encode(), b""
        with http.request(self._url, TIMEOUT_SECONDS, body, headers, self._use_proxy) as reply:
            for chunk in reply.chunks():
                if len(content := content + chunk) >= MAX_REPLY_BYTES:
                    break
        return reply.status, reply.headers, content

    def _answer(self, reply: bytes, seconds: float) -> Answer:
        try:
            return Answer.of(json.loads(reply), seconds)
        except (ValueError, RecursionError):
            raise TagError(f"{self._url} did not answer with a chat completion: check llm.endpoint") from None

    def _complaint(self, status: int, reply: bytes) -> str:
        if 300 <= status < 400:
            return f"answered {status}, a redirect, which is not followed: give llm.endpoint the final URL"
        if status in (401, 403):  # their text often repeats part of the key
            fault = "refused the key in" if self._key else "wants a key in"
            return f"answered {status}: it {fault} the environment variable {self._variable}"
        try:
            error = json.loads(reply)["error"]
            words = str(error["message"] if isinstance(error, dict) else error)
        except (ValueError, LookupError, TypeError, RecursionError):
            words = reply.decode(errors="replace")
        return f"answered {status} ({self._hidden(words)[:200]})"

    def _hidden(self, words: str) -> str:
        return words.replace(self._key, "<key>") if self._key else words


def _asked_wait(headers: Message) -> float:
    """Retry-After, which is in seconds or is a date; 0 without one."""
    asked = headers.get("Retry-After", "").strip()
    if re.fullmatch(r"[0-9]+(\.[0-9]+)?", asked):
        return float(asked)
    try:
        return mktime_tz(date) - time.time() if (date := parsedate_tz(asked)) else 0
    except (ValueError, OverflowError):
        return 0
