"""Embedding a table of texts, in bounded memory and with no text embedded twice."""

import sys
from collections import deque
from collections.abc import Iterator
from functools import partial
from pathlib import Path

import numpy as np
import pyarrow as pa
from tqdm import tqdm

from tag_core.base.store import open_table
from tag_core.base.workers import Workers, map_shards
from tag_core.embed.memory import VectorMemory
from tag_core.embed.model_files import fingerprint
from tag_core.embed.settings import EXACT, HASHED, EmbedSettings
from tag_core.embed.shard import embed_shard, unload_encoder
from tag_core.embed.vectors import stored_keys, text_keys, vector_writer

SHARD_TEXTS = 1024  # the most that a killed run loses, for each shard in hand
_WORTH_PROCESSES = 100_000  # texts, for the hashed encoder


def embed_corpus(
    texts: Path, output: Path, settings: EmbedSettings, memory_root: Path, workers: Workers = 1
) -> tuple[int, int]:
    """Write one vector per row of `texts`, in order. Returns how many were computed, and how many reused.

    A shard is always the same rows, so the file is the same wherever it was made and however often resumed.
    """
    source = open_table(texts)
    total, computed = source.metadata.num_rows, 0
    if not total:
        with vector_writer(output, {"fingerprint": ""}):
            return 0, 0
    if workers is None and (settings.model != HASHED or total < _WORTH_PROCESSES):
        workers = 1  # one copy of a model uses the GPU or every core by itself
    encoder, precision = fingerprint(settings), EXACT if settings.model == HASHED else settings.precision
    memory = VectorMemory(memory_root, encoder, precision)
    in_hand: deque[tuple[np.ndarray, pa.Table]] = deque()  # each shard's keys, and its remembered rows

    def new_texts() -> Iterator[list[str]]:
        for batch in source.iter_batches(SHARD_TEXTS, columns=["text"]):
            keys = text_keys(batch["text"].to_pylist())
            in_hand.append((keys, rows := memory.recall(keys)))
            yield batch["text"].filter(~np.isin(keys, stored_keys(rows))).to_pylist()

    pause = 0.2 if sys.stderr.isatty() else 30  # a log keeps every line
    try:
        with (
            vector_writer(output, {"fingerprint": encoder, "precision": precision}) as write,
            tqdm(total=total, desc="Embedding", unit=" texts", smoothing=0.1, mininterval=pause) as progress,
        ):
            for fresh in map_shards(partial(embed_shard, settings, encoder), new_texts(), workers):
                memory.keep(fresh)
                computed += fresh.num_rows
                keys, remembered = in_hand.popleft()
                rows = pa.concat_tables([remembered, fresh])
                order = np.argsort(found := stored_keys(rows))
                write(rows.take(order[np.searchsorted(found, keys, sorter=order)]))
                progress.update(len(keys))
    finally:
        unload_encoder()
    return computed, total - computed
