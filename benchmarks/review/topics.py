"""A set of mail with known topics, opened as a notebook user would open it."""

import re
from dataclasses import dataclass
from pathlib import Path

import numpy as np
import pandas as pd

from tag_core.notebook import open_mail
from tag_core.review.collection import Collection


@dataclass(frozen=True)
class TopicSet:
    name: str
    collection: Collection
    texts: list[str]  # the subject and whole body of each message, for the baseline
    relevant: dict[str, np.ndarray]  # for each topic, a mask over the messages


def load_topics(folder: Path, cache: Path) -> TopicSet:
    """`folder` holds mail.parquet (doc, from, to, cc, date, subject, text) and relevant.csv (topic, doc)."""
    table = pd.read_parquet(folder / "mail.parquet")
    collection = open_mail(table.drop(columns="doc"), folder=cache).collection
    # A message's source paths end in the numbers of its rows, from 1. Copies become one message.
    copies = [
        [int(re.findall(r"\d+", path)[-1]) - 1 for path in paths]
        for paths in collection.index.facts["sources"].to_pylist()
    ]
    docs, texts = table["doc"].tolist(), (table["subject"] + "\n" + table["text"]).tolist()
    judged = pd.read_csv(folder / "relevant.csv", dtype=str).groupby("topic")["doc"].agg(set)
    relevant = {
        str(topic): np.array([any(docs[row] in its for row in rows) for rows in copies])
        for topic, its in judged.items()
    }
    return TopicSet(folder.name, collection, [texts[rows[0]] for rows in copies], relevant)
