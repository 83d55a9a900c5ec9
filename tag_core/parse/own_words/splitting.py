"""Splitting many bodies at once, as one shard of work."""

import numpy as np
import pyarrow as pa

from tag_core.parse.own_words.boilerplate import ending_uses
from tag_core.parse.own_words.quotes import split_body


def split_bodies(mails: pa.Table) -> tuple[pa.Table, np.ndarray]:
    """The `text`, `quoted` and `endings` of each mail, and all the rows of `ending_uses`.

    `mails` has the columns `subject`, `text` and `quoted`, with the whole body in `text`.
    """
    texts, quotes, endings, all_uses = [], [], [], []
    for subject, body, known in zip(*mails.to_pydict().values(), strict=True):
        text, quoted = split_body(body)
        uses = ending_uses(subject, text)
        texts.append(text)
        quotes.append(f"{quoted}\n\n{known}".strip("\n").rstrip() if known else quoted)
        endings.append([use[0] for use in uses])
        all_uses += uses
    schema = pa.schema({"text": pa.string(), "quoted": pa.string(), "endings": pa.list_(pa.int64())})
    return pa.table([texts, quotes, endings], schema), np.array(all_uses, np.int64).reshape(-1, 3)
