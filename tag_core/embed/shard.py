"""Embedding one shard of texts, in whichever process. Each process loads the encoder once."""

import ctypes
import os
import threading
import time
from contextlib import nullcontext
from functools import lru_cache

import pyarrow as pa

from tag_core.base.errors import TagError
from tag_core.embed.encoder import Encoder, load_encoder
from tag_core.embed.model_files import fingerprint
from tag_core.embed.settings import EmbedSettings
from tag_core.embed.vectors import VECTORS, text_keys, vector_table

_ONE_AT_A_TIME = threading.Lock()
_TRIM_THRESHOLD, _MMAP_THRESHOLD = -1, -3  # as in glibc's malloc.h


def embed_shard(settings: EmbedSettings, expected: str, texts: list[str]) -> pa.Table:
    """Rows of VECTORS, by the encoder whose fingerprint is `expected` and no other."""
    if not texts:
        return VECTORS.empty_table()
    with _ONE_AT_A_TIME:
        encoder = _encoder(settings, expected)
    with nullcontext() if encoder.shareable else _ONE_AT_A_TIME:
        start = time.perf_counter()
        encoded = encoder.encode(texts)
        return vector_table(text_keys(texts), encoded, time.perf_counter() - start)


def unload_encoder() -> None:
    _encoder.cache_clear()


@lru_cache(maxsize=1)
def _encoder(settings: EmbedSettings, expected: str) -> Encoder:
    if (found := fingerprint(settings)) != expected:
        raise TagError(
            f"the files of the model {settings.model} have the fingerprint {found}, and the run began with "
            f"{expected}: every machine needs the same files"
        )
    _keep_freed_memory()
    return load_encoder(settings)


def _keep_freed_memory() -> None:
    """Dask has its workers hand freed memory back at once, which costs a model two fifths of its speed."""
    if "MALLOC_TRIM_THRESHOLD_" in os.environ and (tune := getattr(ctypes.CDLL(None), "mallopt", None)):
        tune(_MMAP_THRESHOLD, 32 << 20)
        tune(_TRIM_THRESHOLD, 64 << 20)
