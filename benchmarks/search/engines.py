"""Tantivy beside SQLite FTS5, on the same words and one thread. Neither stores the text."""

import sqlite3
from functools import partial
from pathlib import Path
from typing import Any

import tantivy

from benchmarks.search.clock import cpu_seconds, print_row
from tag_core.base.store import open_table, scratch_folder
from tag_core.search.words import spaced

FIELDS = ["subject", "text", "quoted"]
QUERIES = ["raptor", "gas AND price", "the", '"of the"']  # both engines read these alike


def compare_engines(messages: Path) -> None:
    with open_table(messages) as file:
        table = file.read_row_groups(range(0, file.num_row_groups, 8), FIELDS)
    rows = [{name: spaced(text or "") for name, text in row.items()} for row in table.to_pylist()]
    with scratch_folder() as folder:
        engines = _Tantivy(folder / "tantivy"), _Fts5(folder / "fts5.db")
        print(f"{len(rows):,} messages\n\n| Work | Tantivy, ms | FTS5, ms |\n|---|---|---|")
        print_row("Build", *(cpu_seconds(partial(engine.build, rows)) for engine in engines))
        for query in QUERIES:
            if len({engine.search(query) for engine in engines}) > 1:
                raise RuntimeError(f"the engines count {query} differently")
            print_row(f"`{query}`", *(cpu_seconds(partial(engine.search, query), 9) for engine in engines))


class _Tantivy:
    def __init__(self, folder: Path) -> None:
        folder.mkdir()
        fields = tantivy.SchemaBuilder()
        for name in FIELDS:
            fields.add_text_field(name, tokenizer_name="whitespace")
        self._index = tantivy.Index(fields.build(), str(folder))

    def build(self, rows: list[dict[str, str]]) -> None:
        with self._index.writer(250_000_000, 1) as writer:
            for row in rows:
                writer.add_document(tantivy.Document(**row))
        self._index.reload()

    def search(self, query: str) -> int:
        """Find the best twenty, and return the number of matches."""
        found: Any = self._index.searcher().search(self._index.parse_query(query, FIELDS), 20)
        return found.count


class _Fts5:
    def __init__(self, path: Path) -> None:
        self._base = sqlite3.connect(path)
        self._base.executescript(
            f"""pragma journal_mode = off; pragma synchronous = off;
            create virtual table mail using fts5({", ".join(FIELDS)}, content = '', tokenize = 'ascii');
            insert into mail(mail, rank) values ('hashsize', 250000000);"""
        )

    def build(self, rows: list[dict[str, str]]) -> None:
        with self._base:
            self._base.executemany("insert into mail values (:subject, :text, :quoted)", rows)

    def search(self, query: str) -> int:
        self._base.execute("select rowid from mail(?) order by rank limit 20", [query]).fetchall()
        return self._base.execute("select count(*) from mail(?)", [query]).fetchone()[0]
