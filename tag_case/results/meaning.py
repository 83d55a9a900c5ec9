"""Search by meaning in a case: its stored vectors, and the encoder that made them."""

import sys

import numpy as np

from tag_case.results.one_run import require_one_run
from tag_case.runtime.params import param
from tag_case.runtime.workspace import Dataset
from tag_core.base.errors import TagError
from tag_core.base.store import read_notes, read_table
from tag_core.embed.settings import HASHED, EmbedSettings
from tag_core.embed.texts import NO_TEXT, wording
from tag_core.search.index import MailIndex
from tag_core.search.meaning import Embedded, Nearest, nearest
from tag_core.search.search import Search

_FILES = [
    "messages.parquet",
    "documents.parquet",
    "graph",
    "index.json",
    "texts.parquet",
    "document_texts.parquet",
]
_VECTORS = ["embeddings.parquet", "document_embeddings.parquet"]


def near_words(dataset: Dataset, among: Search, words: str) -> Nearest:
    mail, files = _embedded(dataset, among.index)
    return nearest(among, _encode(dataset, words, query=True), mail, files)


def near_message(dataset: Dataset, among: Search, row: int) -> Nearest:
    mail, files = _embedded(dataset, among.index)
    if mail.rows[row] != NO_TEXT:
        return nearest(among, mail.vector(row), mail, files, without=row)
    (message,) = among.index.fetch([row])
    attached = (wording(None, document.text, None) for document in among.index.documents(message))
    if not (
        words := wording(message.subject, message.text, message.quoted) or next(filter(None, attached), "")
    ):
        raise TagError("that message has no text to compare")
    return nearest(among, _encode(dataset, words, query=False), mail, files, without=row)


def mail_text_rows(dataset: Dataset, index: MailIndex) -> np.ndarray:
    """Each message's row in embeddings.parquet, or NO_TEXT. Missing or stale vectors are an error."""
    if not all(dataset.data(name).exists() for name in _VECTORS):
        raise TagError("the mail is not embedded yet: search by keyword until `dvc repro` has embedded it")
    require_one_run(dataset, [*_FILES, *_VECTORS])
    in_scope = read_table(dataset.data("graph/mail.parquet"), ["row"])["row"].to_numpy()
    text_rows = np.full(len(index), NO_TEXT)
    text_rows[in_scope] = read_table(dataset.data("text_rows.parquet"))["text_row"].to_numpy()
    return text_rows


def _embedded(dataset: Dataset, index: MailIndex) -> tuple[Embedded, Embedded]:
    mail = mail_text_rows(dataset, index)
    files = read_table(dataset.data("document_rows.parquet"))["text_row"].to_numpy()
    if (mail == NO_TEXT).all() and (files == NO_TEXT).all():
        raise TagError(
            "no text is embedded, since the mail has none or the detector reads none: use keywords"
        )
    return Embedded(dataset.data(_VECTORS[0]), mail), Embedded(dataset.data(_VECTORS[1]), files)


def _encode(dataset: Dataset, text: str, query: bool) -> np.ndarray:
    from tag_core.embed.encoder import load_encoder
    from tag_core.embed.model_files import fingerprint

    settings = param(EmbedSettings, "embed")
    if fingerprint(settings) not in [read_notes(dataset.data(name)).get("fingerprint") for name in _VECTORS]:
        raise TagError("the mail was embedded with another encoder than params.yaml names: run `dvc repro`")
    if settings.model == HASHED:
        print("The model-free encoder matches shared words, not meaning.", file=sys.stderr)
    return load_encoder(settings, only_queries=True).encode([text], query=query).vectors[0]
