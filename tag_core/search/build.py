"""Building the index from a dataset's messages, documents and people."""

import shutil
from collections.abc import Iterator
from itertools import chain
from pathlib import Path
from typing import Any

import pyarrow as pa
import tantivy

from tag_core.base.store import open_table, read_json, read_table, scratch_folder, write_json
from tag_core.base.workers import worker_count
from tag_core.extract.schema import DOCUMENTS_FILE
from tag_core.search.documents import DocumentStore, store_documents
from tag_core.search.domains import domains_of
from tag_core.search.engine import UNDATED, WORDS_FOLDER, schema
from tag_core.search.facts import FACTS, Parties, own_domains
from tag_core.search.index import ABOUT, FACTS_FILE, MESSAGES_FILE, PEOPLE_FILE
from tag_core.search.lookup import Directory
from tag_core.search.mapped import write_mapped, write_rows
from tag_core.search.messages import COLUMNS, attachment_of
from tag_core.search.numbers import message_numbers
from tag_core.search.syntax import FILTERS, MAX_GAP
from tag_core.search.words import spaced, words

_BATCH, _BLOCK = 4096, 64  # messages
_MOST_THREADS = 4  # one Python process cannot feed more
_THREAD_BYTES = 250_000_000
_MOST_WAITING = 250_000_000  # characters of attachments; Tantivy's own queue counts only messages
_BETWEEN_FILES = " _" * (MAX_GAP + 1) + " "  # no word, so that neither a phrase nor NEAR spans two files
_COPIED = ["message", "former_ids", "sources", "date", "utc_offset"]
_INDEXED = ["sender", "to", "cc", "bcc", "subject", "text", "quoted", "bulk", "draft", "attachments"]


def build_index(data: Path, workers: int | None = None) -> None:
    """Write `data`/index, which appears whole or not at all."""
    everyone = read_table(data / "graph" / "everyone.parquet")
    domains = own_domains(everyone, read_json(data / "graph" / "scope.json")["scope"]["domains"])
    parties = Parties(everyone, domains)
    with scratch_folder(data) as scratch, open_table(data / "messages.parquet") as file:
        (folder := scratch / "index").mkdir()
        write_json(folder / ABOUT, {"organisation": domains})
        for name, column in parties.people().items():
            everyone = everyone.append_column(name, column)
        write_mapped(folder / PEOPLE_FILE, Directory(everyone).stored())
        store_documents(data / DOCUMENTS_FILE, folder)
        indexer = _Indexer(folder, parties, min(workers or worker_count(), _MOST_THREADS))
        numbers = message_numbers(file, read_table(data / "graph" / "mailboxes.parquet"))
        with pa.ipc.new_file(str(folder / FACTS_FILE), FACTS) as facts:

            def indexed() -> Iterator[pa.Table]:
                start = 0
                for batch in file.iter_batches(_BATCH, columns=COLUMNS, use_threads=False):
                    facts.write_table(indexer.add(batch, numbers.slice(start, len(batch))))
                    start += len(batch)
                    yield pa.table(batch)

            stored = pa.schema(map(file.schema_arrow.field, COLUMNS))
            write_rows(folder / MESSAGES_FILE, stored, indexed(), _BLOCK)
        indexer.finish()
        shutil.rmtree(data / "index", ignore_errors=True)
        folder.rename(data / "index")


class _Indexer:
    def __init__(self, folder: Path, parties: Parties, threads: int) -> None:
        self._folder = folder / WORDS_FOLDER
        self._folder.mkdir()
        self._schema, self._parties, self._documents = schema(), parties, DocumentStore(folder)
        index = tantivy.Index(self._schema, str(self._folder))
        self._writer, self._waiting = index.writer(threads * _THREAD_BYTES, threads), 0

    def add(self, batch: pa.RecordBatch, numbers: pa.Table) -> pa.Table:
        """Index these messages, and return their facts."""
        found, given = [], numbers.drop_columns("thread").to_pylist()
        for message, its in zip(batch.select(_INDEXED).to_pylist(), given, strict=True):
            found.append(facts := self._parties.facts(message))
            if its["month"] == UNDATED:
                del its["date"], its["hour"]
            fields = its | _fields(message, facts)
            facts["documents"] = self._add_attachments(message, fields) if facts["attached"] else []
            try:
                self._writer.add_document(tantivy.Document.from_dict(fields, self._schema))
            except ValueError:
                self._writer.commit()  # only this tells what stopped a thread, such as a full disk
                raise
        worked_out = pa.Table.from_pylist(found, pa.schema(f for f in FACTS if f.name in found[0]))
        columns = {name: worked_out[name] for name in worked_out.column_names}
        columns |= {"thread": numbers["thread"], "hour": numbers["hour"].fill_null(-1)}
        return pa.table(columns | {name: batch[name] for name in _COPIED}, schema=FACTS)

    def finish(self) -> None:
        self._writer.commit()
        self._writer.wait_merging_threads()
        for lock in self._folder.glob(".*"):  # only a writer needs these
            lock.unlink()

    def _add_attachments(self, message: dict[str, Any], fields: dict[str, Any]) -> list[int]:
        files = self._documents.of(list(map(attachment_of, message["attachments"])))
        texts = {file.row: file.text for file in files if file.text}
        fields["whole_filename"] = [" ".join(words(file.name)) for file in files]
        fields["filename"] = _BETWEEN_FILES.join(fields["whole_filename"])
        fields["attachment"] = _BETWEEN_FILES.join(map(spaced, texts.values()))
        self._waiting += len(fields["attachment"])
        if self._waiting > _MOST_WAITING:
            self._writer.commit()
            self._waiting = 0
        return list(texts)


def _fields(message: dict[str, Any], facts: dict[str, Any]) -> dict[str, Any]:
    addresses = {role: message[role] or [] for role in ("to", "cc", "bcc")}
    addresses["from"] = [message["sender"]] if message["sender"] else []
    sender = [facts["sender"]] if facts["sender"] >= 0 else []
    return addresses | {
        "subject": spaced(message["subject"] or ""),
        "own": spaced(message["text"] or ""),
        "quoted": spaced(message["quoted"] or ""),
        "domain": list(set().union(*map(domains_of, chain.from_iterable(addresses.values())))),
        "filter": [name for name, fact in FILTERS.items() if facts[fact]],
        "sender": sender,
        "recipients": len(facts["recipients"]),
        "party": sender + facts["recipients"],
    }
