"""Which stored vector belongs to which message."""

import numpy as np

from tag_case.results.one_run import require_one_run
from tag_case.runtime.workspace import Dataset
from tag_core.base.store import read_table
from tag_core.search.index import MailIndex

_FILES = [
    "messages.parquet",
    "graph",
    "index.json",
    "texts.parquet",
    "text_rows.parquet",
    "embeddings.parquet",
]


def mail_text_rows(dataset: Dataset, index: MailIndex) -> np.ndarray:
    """Each message's row in embeddings.parquet, or -1. Vectors of other mail than the index's are refused."""
    require_one_run(dataset, _FILES)
    text_rows = np.full(len(index), -1, np.int32)
    in_scope = read_table(dataset.data("graph/mail.parquet"), ["row"])["row"].to_numpy()
    text_rows[in_scope] = read_table(dataset.data("text_rows.parquet"))["text_row"].to_numpy()
    return text_rows
