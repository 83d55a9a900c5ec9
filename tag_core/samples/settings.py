"""Which synthetic sample to make."""

from typing import Literal

from tag_core.base.settings import Settings


class SampleSettings(Settings):
    kind: Literal["company", "criminal"]
    seed: int = 0  # the same seed gives the same bytes
