"""Which language model rates people, and how much of their mail it is sent."""

import re
from ipaddress import ip_address
from typing import Self
from urllib.parse import urlsplit

from pydantic import Field, model_validator

from tag_core.base.errors import TagError
from tag_core.base.settings import Settings


class LlmSettings(Settings):
    endpoint: str | None = None  # an OpenAI-compatible base URL, such as http://127.0.0.1:8080/v1
    model: str | None = Field(default=None, min_length=1)
    token_budget: int = Field(default=2000, ge=50, le=1_000_000)  # of mail, for each person
    key_variable: str = "TAG_LLM_KEY"  # the environment variable that holds the key, if one is needed
    concurrency: int = Field(default=4, ge=1, le=256)
    logprobs: bool = True  # false for an endpoint that refuses to give them

    @model_validator(mode="after")
    def _holds_no_secret(self) -> Self:
        """Checked here, not by field, so that an error does not repeat a key typed in the wrong place."""
        if not re.fullmatch(r"[A-Z_][A-Z0-9_]*", self.key_variable):
            raise ValueError("key_variable is the upper-case name of an environment variable, not the key")
        if self.endpoint is not None:
            parts = urlsplit(self.endpoint)
            plain = re.fullmatch(r"[!-~]+", self.endpoint) and parts.port != 0
            if not plain or parts.scheme not in ("http", "https") or not parts.hostname:
                raise ValueError("endpoint must be a URL such as http://127.0.0.1:8080/v1")
            if "@" in parts.netloc or parts.query or parts.fragment:
                raise ValueError("endpoint takes no login or query: put a key in the environment")
        return self

    def require(self) -> None:
        if not (self.endpoint and self.model):
            raise TagError("the language model needs llm.endpoint and llm.model, which have no defaults")

    @property
    def on_this_machine(self) -> bool:
        host = urlsplit(self.endpoint or "").hostname or ""
        try:
            return ip_address(host).is_loopback
        except ValueError:
            return host == "localhost"
