"""Making the memories of vectors and of answers forget mail that has left the case."""

import sqlite3
from contextlib import closing
from pathlib import Path

import numpy as np

from tag_case.runtime.earlier import earlier_outputs
from tag_case.runtime.params import param
from tag_case.runtime.records import hashes, last_runs
from tag_case.runtime.workspace import TO_FORGET, VECTORS, Dataset
from tag_core.base.store import open_table, write_bytes
from tag_core.embed.memory import remember, retain
from tag_core.embed.vectors import seconds_file, text_keys


def forget_vectors_later(dataset: Dataset) -> None:
    """The vectors of the remaining texts stay, and only the stage `texts` finds out which those are."""
    outputs = (Path(path) for record in last_runs().values() for path in hashes(record, "outs"))
    for embeddings in (path for path in outputs if path.match(str(dataset.data("*embeddings.parquet")))):
        earlier, its_seconds = earlier_outputs(embeddings, seconds_file(embeddings))
        if earlier:
            remember(VECTORS, earlier, its_seconds)
    write_bytes(TO_FORGET, b"")


def forget_vectors() -> None:
    """Keep only the vectors of the texts that the case has now, once every dataset has listed its texts."""
    datasets = list(map(Dataset, param(dict[str, object], "datasets")))
    if not all(dataset.data("texts.parquet").exists() for dataset in datasets):
        return
    keys = [text_keys([])]
    for path in (path for dataset in datasets for path in dataset.data("").glob("*texts.parquet")):
        with open_table(path) as file:
            keys += [text_keys(batch["text"].to_pylist()) for batch in file.iter_batches(columns=["text"])]
    retain(VECTORS, np.concatenate(keys))
    TO_FORGET.unlink(missing_ok=True)


def forget_answers(memory: Path) -> None:
    """A request is stored only as a hash, but an answer that is more than a score may quote mail."""
    if memory.exists():
        with closing(sqlite3.connect(memory, isolation_level=None)) as answers:
            answers.executescript(
                "DELETE FROM answers WHERE json_extract(answer, '$.refusal') IS NOT NULL "
                "OR length(trim(json_extract(answer, '$.text'))) > 2; VACUUM"
            )
