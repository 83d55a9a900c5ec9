"""The random subsets on which slow models are measured."""

from dataclasses import replace
from pathlib import Path
from tempfile import TemporaryDirectory

import numpy as np
import pyarrow as pa

from tag_core.base.store import write_table
from tag_core.embed.corpus import embed_corpus
from tag_core.embed.settings import EmbedSettings
from tag_core.embed.texts import NO_TEXT
from tag_core.embed.vectors import text_keys, vector_blocks
from tag_core.evaluate.protocol import Truth
from tag_core.evidence.evidence import Evidence


def drawn(items: pa.ChunkedArray, count: int | None) -> np.ndarray:
    """The ascending places of the `count` strings whose hashes come first.

    That is a random draw which stays nearly the same when mail is added, so what was computed is reused.
    """
    return np.sort(np.argsort(text_keys(item.as_py() for item in items))[:count])


def fewer_negatives(truth: Truth, people: pa.Table, count: int) -> Truth:
    """Every subject, and `count` of the negatives."""
    negatives = truth.negatives[drawn(people["person"].take(truth.negatives), count)]
    return Truth(truth.subjects, negatives, np.union1d(truth.subjects, negatives))


def on_texts(
    evidence: Evidence, texts: pa.Table, rows: np.ndarray, encoder: EmbedSettings, memory: Path
) -> Evidence:
    """The whole graph, with only the texts at the ascending `rows`, as this encoder embeds them.

    The rows must be drawn without the labels. Texts chosen by person would mark the subjects' neighbourhood.
    """
    memory.mkdir(parents=True, exist_ok=True)
    with TemporaryDirectory(dir=memory.parent) as scratch:
        source, output = Path(scratch, "texts.parquet"), Path(scratch, "vectors.parquet")
        write_table(source, texts.take(rows))
        embed_corpus(source, output, encoder, memory)
        blocks = list(vector_blocks(output))
    places = np.full(texts.num_rows + 1, NO_TEXT)  # the last entry serves mail that has no text
    places[rows] = np.arange(len(rows))
    return replace(evidence, text_rows=places[evidence.text_rows], vector_blocks=lambda: blocks)
