"""What an extractor is given, and what it gives back."""

from dataclasses import dataclass, field

from tag_core.extract.schema import Problem
from tag_core.extract.settings import ExtractSettings

MAX_MEMBERS = 20_000  # directly inside one file


@dataclass(frozen=True)
class Job:
    """One file to open. It has no name, since the same bytes must give the same text under any name."""

    content: bytes
    settings: ExtractSettings


@dataclass(frozen=True)
class Member:
    name: str
    content: bytes
    type: str = ""  # guessed from the name if it is not known


@dataclass
class Extraction:
    text: str = ""
    members: list[Member] = field(default_factory=list)
    problem: Problem | None = None
    detail: str = ""
    kind: str = ""
