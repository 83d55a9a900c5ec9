"""A case's matters. Heavy imports wait until the mail is needed, since `tag search` comes here too."""

from __future__ import annotations

from contextlib import suppress
from functools import partial
from pathlib import Path
from typing import TYPE_CHECKING

from tag_case.runtime.params import param
from tag_case.runtime.workspace import MATTERS, Dataset
from tag_core.base.errors import TagError
from tag_core.review.matters import Matters

if TYPE_CHECKING:
    from tag_core.review.collection import Collection
    from tag_core.review.export.export import Exported
    from tag_core.review.meanings import Meanings
    from tag_core.review.review import Review
    from tag_core.search.index import MailIndex


def matters_of(dataset: Dataset) -> Matters:
    return Matters(MATTERS / dataset.name)


def open_collection(dataset: Dataset, index: MailIndex | None = None) -> Collection:
    """With the vectors, if they are there and belong to this mail."""
    from tag_case.results.meaning import mail_text_rows
    from tag_core.base.store import read_notes
    from tag_core.embed.settings import HASHED
    from tag_core.review.collection import Collection
    from tag_core.review.meanings import Meanings
    from tag_core.search.index import MailIndex

    index, path = (
        MailIndex(dataset.data("index")) if index is None else index,
        dataset.data("embeddings.parquet"),
    )
    try:
        opened, encoder = path.stat().st_mtime_ns, read_notes(path)["fingerprint"]
        if not encoder or encoder.startswith(HASHED):  # such vectors add nothing to the words
            return Collection(index)
        text_rows = mail_text_rows(dataset, index)
    except (TagError, OSError):
        return Collection(index, final=False)

    def load() -> Meanings | None:
        with suppress(FileNotFoundError):  # `dvc repro` may have got to the file since
            if path.stat().st_mtime_ns == opened:
                return Meanings(path, text_rows)
        return None

    return Collection(index, load)


def open_review(dataset: Dataset, name: str, collection: Collection | None = None) -> Review:
    from tag_core.review.review import Review

    (matters := matters_of(dataset)).get(name)  # a mistyped name is told before the mail is opened
    return Review(matters, name, open_collection(dataset) if collection is None else collection)


def export_matter(dataset: Dataset, review: Review, folder: Path) -> Exported:
    from tag_core.extract.contents import file_contents
    from tag_core.parse.settings import ParseSettings, Source
    from tag_core.read.originals import fetch_dataset_originals
    from tag_core.review.export.export import export
    from tag_core.review.export.files import Sources

    listed = param(dict[str, Source], "sources")
    for taken in [
        dataset.data(""),
        dataset.report(),
        MATTERS,
        *(Path(source.path) for source in listed.values()),
    ]:
        if folder.resolve().is_relative_to(taken.resolve()):
            raise TagError(
                f"{folder} lies in {taken}, which the pipeline reads or rewrites: export elsewhere"
            )
    paths = {name: Path(source.path) for name, source in listed.items() if source.dataset == dataset.name}
    sources = Sources(
        partial(fetch_dataset_originals, paths, settings=param(ParseSettings, "parse")),
        partial(file_contents, dataset.data("")),
    )
    return export(review, folder, sources, keep_from_git=folder.resolve().is_relative_to(Path.cwd()))
