"""Search by meaning in a case: its stored vectors, and the encoder that made them."""

import sys

import numpy as np

from tag_case.results.one_run import require_one_run
from tag_case.runtime.params import param
from tag_case.runtime.workspace import Dataset
from tag_core.base.errors import TagError
from tag_core.base.store import read_notes, read_table
from tag_core.embed.encoder import load_encoder
from tag_core.embed.model_files import fingerprint
from tag_core.embed.settings import HASHED, EmbedSettings
from tag_core.embed.texts import NO_TEXT, wording
from tag_core.search.index import MailIndex
from tag_core.search.meaning import Embedded, Nearest, nearest
from tag_core.search.search import Search

_FILES = ["messages.parquet", "documents.parquet", "graph", "index.json", "texts.parquet"]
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


def _embedded(dataset: Dataset, index: MailIndex) -> tuple[Embedded, Embedded]:
    paths = list(map(dataset.data, _VECTORS))
    if not all(path.exists() for path in paths):
        raise TagError("the mail is not embedded yet: search by keyword until `dvc repro` has embedded it")
    require_one_run(dataset, _FILES + _VECTORS)
    rows = read_table(dataset.data("graph/mail.parquet"), ["row"])["row"].to_numpy()
    in_scope, documents = (
        read_table(dataset.data(name))["text_row"].to_numpy()
        for name in ("text_rows.parquet", "document_rows.parquet")
    )
    most = [places.max(initial=NO_TEXT) for places in (in_scope, documents)]
    too_few = any(last >= len(read_table(path, [])) for last, path in zip(most, paths, strict=True))
    if too_few or len(rows) != len(in_scope) or rows.max() >= len(index):
        raise TagError(f"the files in {dataset.data('')} are from different runs: run `dvc repro`")
    if max(most) == NO_TEXT:
        raise TagError(
            "no text is embedded, since the mail has none or the detector reads none: use keywords"
        )
    if len({read_notes(path)["fingerprint"] for path in paths} - {""}) > 1:
        raise TagError("the mail and its documents were embedded with different encoders: run `dvc repro`")
    mail = np.full(len(index), NO_TEXT)
    mail[rows] = in_scope
    return Embedded(paths[0], mail), Embedded(paths[1], documents)


def _encode(dataset: Dataset, text: str, query: bool) -> np.ndarray:
    settings = param(EmbedSettings, "embed")
    if fingerprint(settings) not in [read_notes(dataset.data(name)).get("fingerprint") for name in _VECTORS]:
        raise TagError("the mail was embedded with another encoder than params.yaml names: run `dvc repro`")
    if settings.model == HASHED:
        print("The model-free encoder matches shared words, not meaning.", file=sys.stderr)
    return load_encoder(settings, only_queries=True).encode([text], query=query).vectors[0]
