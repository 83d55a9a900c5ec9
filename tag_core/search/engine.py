"""The fields of the Tantivy index. Text comes from `words.spaced`, so Tantivy only splits on spaces."""

from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path

import tantivy

from tag_core.base.errors import DamagedFile, TagError
from tag_core.base.store import scratch_folder
from tag_core.base.wording import one_line
from tag_core.search.syntax import RANGE_FIELDS, ROLES, TEXT_FIELDS

WORDS_FOLDER = "words"
UNDATED = -1  # in place of a month


def schema() -> tantivy.Schema:
    fields = tantivy.SchemaBuilder()
    for name in TEXT_FIELDS:
        fields.add_text_field(name, tokenizer_name="whitespace")
    for name in (*ROLES["person"], "domain", "mailbox", "filter", "whole_filename"):
        fields.add_text_field(
            name, tokenizer_name="raw", index_option="basic", fast=name in ("domain", "filter")
        )
    fields.add_integer_field("row", indexed=True, fast=True)
    # A message's place in the two orders by date, its month counted from the year 0, and its people.
    for name in ("oldest", "newest", "month", "sender", "party", *RANGE_FIELDS):
        fields.add_integer_field(name, fast=True)
    return fields.build()


def open_engine(folder: Path) -> tuple[tantivy.Schema, tantivy.Searcher]:
    """Even to read, Tantivy writes a lock file. So it gets links to the files, which may be read-only."""
    words = (folder / WORDS_FOLDER).absolute()
    with scratch_folder() as scratch:
        (links := scratch / "links").mkdir()
        for file in words.glob("[!.]*"):
            (links / file.name).symlink_to(file)
        try:
            with engine_errors():
                index = tantivy.Index.open(str(links))
                index.config_reader("manual")
                return index.schema, index.searcher()
        except EngineError as error:
            if "os error" in str(error) or not (words / "meta.json").exists():
                raise TagError(f"{words} cannot be read ({error}): run `dvc repro`") from None
            raise DamagedFile(words / "meta.json", str(error)) from None
        finally:
            # A thread of Tantivy's may write the lock once more, which would stop the folder's removal.
            links.rename(scratch / "opened")


class EngineError(TagError):
    """What Tantivy says went wrong."""


@contextmanager
def engine_errors() -> Iterator[None]:
    """Tantivy raises a ValueError, or a Rust panic whose class cannot be imported."""
    try:
        yield
    except BaseException as error:
        if not isinstance(error, ValueError) and type(error).__name__ != "PanicException":
            raise
        raise EngineError(one_line(str(error))) from None
