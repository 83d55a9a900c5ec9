"""Which encoder turns text into vectors."""

from typing import Literal

from pydantic import Field

from tag_core.base.settings import Settings

HASHED = "hashed"
Precision = Literal["auto", "fp32", "bf16"]
EXACT: Precision = "fp32"


class EmbedSettings(Settings):
    # A Hugging Face name, a local folder, or "hashed" for the encoder that needs no model.
    model: str = Field(default="sentence-transformers/all-MiniLM-L6-v2", min_length=1)
    max_tokens: int = Field(default=192, ge=8)  # the model's own limit applies where it is lower
    prompt: str | None = None  # put before every mail; null uses the model's own, if it has one
    query_prompt: str | None = None  # put before a search by meaning; likewise
    precision: Precision = "auto"  # auto is the fastest at a cosine of 0.999
