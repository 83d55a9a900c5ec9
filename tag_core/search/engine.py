"""The fields of the Tantivy index. Text comes from `words.spaced`, so Tantivy only splits on spaces."""

from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path

import tantivy

from tag_core.base.errors import DamagedFile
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
    with reading(folder):
        index = tantivy.Index.open(str(folder / WORDS_FOLDER))
        index.config_reader("manual")
        return index.schema, index.searcher()


@contextmanager
def reading(folder: Path) -> Iterator[None]:
    """Tantivy reports damage as a ValueError or as a Rust panic, whose class cannot be imported."""
    try:
        yield
    except BaseException as error:
        if not isinstance(error, ValueError) and type(error).__name__ != "PanicException":
            raise
        raise DamagedFile(folder / WORDS_FOLDER / "meta.json", str(error)[:200]) from None
