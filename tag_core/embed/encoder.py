"""The interface of an encoder, and the choice of one."""

from collections.abc import Sequence
from typing import Protocol

from tag_core.base.errors import TagError
from tag_core.embed.model_files import locate
from tag_core.embed.settings import HASHED, EmbedSettings
from tag_core.embed.vectors import Encoded


class Encoder(Protocol):
    parameters: int
    shareable: bool  # it keeps to one core, and several threads may call it at once

    def encode(self, texts: Sequence[str], query: bool = False) -> Encoded:
        """Encode mail, or with `query` what a user searches for."""


def load_encoder(settings: EmbedSettings, only_queries: bool = False) -> Encoder:
    """The fastest implementation that can run this model here. For `only_queries` it loads sooner."""
    if settings.model == HASHED:
        from tag_core.embed.hashed import HashedEncoder

        return HashedEncoder()

    import torch

    from tag_core.embed.cpu.packed_bert import PackedBert, is_plain_bert
    from tag_core.embed.cpu.probe import floats_work, integers_work
    from tag_core.embed.stock import StockEncoder

    folder = locate(settings.model)
    try:
        exact = only_queries or settings.precision != "auto"  # queries are never rounded
        suits = is_plain_bert(folder) and not torch.cuda.is_available()
        if suits and floats_work() and (exact or integers_work()):
            return PackedBert(folder, settings)
        return StockEncoder(folder, settings)
    except TagError:
        raise
    except Exception as error:  # each library has errors of its own for a damaged model
        raise TagError(f"cannot load the model {settings.model}: {error}") from None
