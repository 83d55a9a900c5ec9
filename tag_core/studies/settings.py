"""One entry of `studies`: the dataset, and the subsets that the slow rows run on."""

from typing import Annotated, Literal

from pydantic import Field

from tag_core.base.settings import Settings
from tag_core.embed.settings import EmbedSettings


class StudySettings(Settings):
    dataset: str
    labels: str  # the file; DVC cannot look it up by the dataset's name
    paper: Literal["enron", "criminal"] | None = None  # whose published figures stand beside ours
    seeds: int = Field(default=5, ge=1)
    # The embedding sizes of the ablation.
    sizes: tuple[Annotated[int, Field(ge=2, le=1024)], ...] = Field((8, 16, 32, 64, 128), min_length=1)
    # The large encoder, in Mistral-7B's place; null leaves its rows out.
    large: EmbedSettings | None = EmbedSettings(model="HuggingFaceTB/SmolLM2-135M-Instruct")
    large_texts: int | None = Field(default=1000, ge=32)  # it embeds this many, drawn at random; null is all
    # The LLM rates every subject and this many other people, drawn at random. With 0 no mail is sent.
    llm_others: int = Field(default=0, ge=0)
    timed_texts: int = Field(default=32, ge=1)  # embedded afresh by each encoder, for its throughput
