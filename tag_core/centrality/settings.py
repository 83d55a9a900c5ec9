"""Settings of the centralities."""

from pydantic import Field

from tag_core.base.settings import Settings


class CentralitySettings(Settings):
    """Betweenness searches the graph once per sender. Its work is searches x (people + linked pairs)."""

    damping: float = Field(default=0.85, gt=0, le=0.99)  # PageRank's chance of following a link
    exact_work: int = Field(default=1_500_000_000, ge=0)  # betweenness is exact up to this much work
    sampled_work: int = Field(default=200_000_000, ge=1)  # above it, senders are sampled to fill this much
    seed: int = Field(default=0, ge=0)  # of that sample
