"""Tables with a row for each message or call, and Kaggle's table of whole mails."""

import io
from collections.abc import Iterable, Iterator
from contextlib import contextmanager
from itertools import chain, islice

import pyarrow as pa

from tag_core.base.errors import TagError
from tag_core.base.sheets import MAX_CELL, Header, column_name, find_header, records, split_line, utf8_only
from tag_core.parse.settings import ParseSettings
from tag_core.read.formats.tables.cells import BATCH_CHARACTERS, BATCH_ROWS, Batch, CellReader
from tag_core.read.formats.tables.columns import checked_roles, has_edges
from tag_core.read.formats.tables.edge_lists import is_edge_list, pairs
from tag_core.read.formats.tables.records import json_batches, parquet_batches
from tag_core.read.formats.tables.settings import Role, TableSettings
from tag_core.read.reader import Item, RawMail, Skipped, SourceFile

_JSON = (".jsonl", ".ndjson")
_SUFFIXES = (".csv", ".tsv", ".tab", ".edges", ".edgelist", ".parquet", *_JSON)
_SAMPLE_LINES = 1000

Records = Iterable[tuple[int, list[str]]]


def recognises(file: SourceFile) -> bool:
    if file.suffix in _SUFFIXES or (file.is_source and (file.suffix == ".txt" or _is_typed(file))):
        return True
    if file.suffix != ".txt" and not file.is_source:
        return False
    lines = file.head.decode("utf-8-sig", "replace").splitlines()[:_SAMPLE_LINES]
    return (
        is_edge_list(lines) or find_header(lines, lambda names: has_edges(names, TableSettings())) is not None
    )


def read(file: SourceFile, settings: ParseSettings) -> Iterator[Item]:
    return read_table_file(file, settings.tables)


def read_table_file(file: SourceFile, settings: TableSettings) -> Iterator[Item]:
    if file.head.startswith(b"PAR1") or file.suffix == ".parquet":
        with file.on_disk() as path:
            yield from _events(parquet_batches(path, file.path, settings), file, settings)
        return
    with _lines(file) as lines:
        if file.suffix in _JSON or _is_typed(file):
            yield from _events(json_batches(lines, file.path, settings), file, settings)
        else:
            yield from _read_text(lines, file, settings)


def _is_typed(file: SourceFile) -> bool:
    return file.suffix == ".json" or file.head.startswith((b"PAR1", b'{"'))


@contextmanager
def _lines(file: SourceFile) -> Iterator[Iterator[str]]:
    text = io.TextIOWrapper(file.stream, "utf-8-sig", newline="")

    def bounded() -> Iterator[str]:
        while line := text.readline(MAX_CELL):
            if len(line) == MAX_CELL:
                raise TagError(f"{file.path} has a line of over {MAX_CELL:,} characters")
            yield line

    try:
        with utf8_only(file.path):
            yield bounded()
    finally:
        if not text.closed:
            text.detach()  # the stream is the caller's to close


def _read_text(lines: Iterator[str], file: SourceFile, settings: TableSettings) -> Iterator[Item]:
    sample = list(islice(lines, _SAMPLE_LINES))
    header = find_header(sample, lambda names: has_edges(names, settings) or _has_mail(names))
    header = header or _spaced_header(sample, settings)
    if header and sample[header.line - 1].startswith("#") and is_edge_list(sample):
        header = None  # a comment that names the two columns
    if header is None:
        _check_edge_list(sample, file, settings)
        rows: Records = pairs(chain(sample, lines), file.path)
        yield from _events(_batches(rows, {"sender": 0, "to": 1}), file, settings)
        return
    rows = records(chain(sample[header.line :], lines), header, file.path)
    if not has_edges(header.names, settings):
        name, mail = header.names.index("file"), header.names.index("message")
        for line, cells in rows:
            path = f"{file.path}#{cells[name] or line}"
            yield RawMail(path, cells[mail].encode() + b"\n") if cells[mail] else Skipped(path, "empty row")
        return
    positions = checked_roles(header.names, settings, file.path)
    yield from _above(sample, header, positions, file)
    yield from _events(_batches(rows, positions), file, settings)


def _spaced_header(sample: list[str], settings: TableSettings) -> Header | None:
    """A first line such as `source target weight`."""
    names = [column_name(word) for line in sample[:1] for word in line.split()]
    return Header(1, " ", names) if has_edges(names[:2], settings) else None


def _has_mail(names: list[str]) -> bool:
    return "file" in names and "message" in names


def _check_edge_list(sample: list[str], file: SourceFile, settings: TableSettings) -> None:
    """Any table of two columns looks like an edge list, so a stray one in a folder is not taken for one."""
    if settings.edge_list:
        return
    if not is_edge_list(sample):
        starts = [header.names for line in sample[:5] if (header := find_header([line], any))]
        if not starts:
            raise TagError(f"{file.path} is empty")
        checked_roles(max(starts, key=lambda names: sum(map(bool, names))), settings, file.path)
    if not file.is_source and "edge" not in file.name:
        raise TagError(f"{file.path} has no header: if it is an edge list, give it as a source of its own")


def _above(sample: list[str], header: Header, positions: dict[Role, int], file: SourceFile) -> Iterator[Item]:
    """Lines above the header that could be rows, as after a sort that moved the header down."""
    for number, line in enumerate(sample[: header.line - 1], 1):
        cells = split_line(line, header.separator)
        if len(cells) == len(header.names) and cells[positions["sender"]] and cells[positions["to"]]:
            yield Skipped(f"{file.path}#{number}", "row above the header")


def _batches(rows: Records, positions: dict[Role, int]) -> Iterator[Batch]:
    text = positions.get("text", positions["to"])
    remaining = iter(rows)
    while True:
        lines, batch, size = [], [], 0
        for line, cells in islice(remaining, BATCH_ROWS):
            lines.append(line)
            batch.append(tuple(cells))  # unlike lists, the garbage collector soon stops visiting these
            size += len(cells[text])
            if size > BATCH_CHARACTERS:
                break
        if not lines:
            return
        yield Batch(lines, {role: pa.array([row[n] for row in batch]) for role, n in positions.items()})


def _events(batches: Iterable[Batch], file: SourceFile, settings: TableSettings) -> Iterator[Item]:
    reader = CellReader(file.path, settings)
    for batch in batches:
        yield from reader.items(batch)
