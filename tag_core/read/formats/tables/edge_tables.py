"""Tables with a row for each message or call, and Kaggle's table of whole mails."""

from collections.abc import Iterator
from dataclasses import replace
from itertools import chain, islice

from tag_core.base import workbooks
from tag_core.base.decoding import decode, decoded_lines
from tag_core.base.delimited import CONCORDANCE, BadRow, Header, column_name, find_header, records
from tag_core.base.errors import TagError
from tag_core.parse.settings import ParseSettings
from tag_core.read.formats.tables.batches import in_batches
from tag_core.read.formats.tables.cells import table_items
from tag_core.read.formats.tables.columns import Columns, checked_roles, described, has_edges
from tag_core.read.formats.tables.edge_lists import is_edge_list, pairs
from tag_core.read.formats.tables.records import json_batches, parquet_batches
from tag_core.read.formats.tables.settings import TableSettings
from tag_core.read.reader import Item, RawMail, Remark, Skipped, SourceFile

_JSON = (".jsonl", ".ndjson")
_SUFFIXES = (".csv", ".tsv", ".tab", ".edges", ".edgelist", ".parquet", *_JSON, *workbooks.SUFFIXES)
_PERHAPS = (".txt", ".dat", ".log")  # tables only if they start as one
_SAMPLE_LINES = 1000


def recognises(file: SourceFile) -> bool:
    if file.suffix in _SUFFIXES or (file.is_source and (file.suffix == ".txt" or _is_typed(file))):
        return True
    if file.suffix not in _PERHAPS and not file.is_source:
        return False
    lines = decode(file.head).splitlines()[:_SAMPLE_LINES]
    if (file.is_source or file.suffix == ".txt") and is_edge_list(lines):
        return True
    if file.suffix == ".dat" and lines and CONCORDANCE.match(lines[0]):
        return True
    return find_header(lines, lambda names: has_edges(names, TableSettings())) is not None


def read(file: SourceFile, settings: ParseSettings) -> Iterator[Item]:
    return read_table_file(file, settings.tables)


def read_table_file(file: SourceFile, settings: TableSettings) -> Iterator[Item]:
    if file.head.startswith(b"PAR1") or file.suffix == ".parquet":
        with file.on_disk() as path:
            yield from table_items(parquet_batches(path, file.path, settings), file.path, settings)
    elif workbooks.is_workbook(file.head):
        yield from _read_workbook(file, settings)
    elif file.suffix in _JSON or _is_typed(file):
        lines = decoded_lines(file.stream, file.path)
        yield from table_items(json_batches(lines, file.path, settings), file.path, settings)
    else:
        yield from _read_text(decoded_lines(file.stream, file.path), file, settings)


def _is_typed(file: SourceFile) -> bool:
    return file.suffix == ".json" or file.head.startswith((b"PAR1", b'{"'))


def _read_workbook(file: SourceFile, settings: TableSettings) -> Iterator[Item]:
    """Every sheet that has the header of an edge table is read, or else the first."""
    sheets = workbooks.read_workbook(file.stream.read(workbooks.MAX_BYTES + 1), file.path)
    filled = [name for name in sheets if sheets[name]]
    tables = [name for name in filled if find_header(sheets[name], lambda names: has_edges(names, settings))]
    for name in tables or filled[:1]:
        sheet = replace(file, path=f"{file.path}#{name}") if len(tables) > 1 else file
        yield from _read_text(iter(sheets[name]), sheet, settings)
    if others := [name for name in filled if name not in (tables or filled[:1])]:
        yield Remark(file.path, f"sheets not read, as they name no sender and recipient: {', '.join(others)}")
    if not filled:
        raise TagError(f"{file.path} is empty")


def _read_text(lines: Iterator[str], file: SourceFile, settings: TableSettings) -> Iterator[Item]:
    sample = list(islice(lines, _SAMPLE_LINES))
    header = find_header(sample, lambda names: has_edges(names, settings) or _has_mail(names))
    header = header or _spaced_header(sample, settings)
    if header and sample[header.line - 1].startswith("#") and is_edge_list(sample):
        header = None  # a comment that names the two columns
    if header is None:
        _check_edge_list(sample, file, settings)
        used = "no header, so its two columns are taken as sender and recipient"
        batches = in_batches(pairs(chain(sample, lines)), {"sender": [0], "to": [1]}, used)
        yield from table_items(batches, file.path, settings)
        return
    rows = records(chain(sample[header.line :], lines), header, file.path)
    if not has_edges(header.names, settings):
        name, mail = header.names.index("file"), header.names.index("message")
        for row in rows:
            if isinstance(row, BadRow):
                yield Skipped(f"{file.path}#{row.line}", f"row that {row.fault}", row.advice)
                continue
            path, text = f"{file.path}#{row[1][name] or row[0]}", row[1][mail]
            yield RawMail(path, text.encode() + b"\n") if text else Skipped(path, "empty row")
        return
    columns = checked_roles(header.names, settings, file.path)
    yield from _above(sample, header, columns, file)
    yield from table_items(in_batches(rows, columns, described(header.names, columns)), file.path, settings)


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


def _above(sample: list[str], header: Header, columns: Columns, file: SourceFile) -> Iterator[Item]:
    """Lines above the header that could be rows, as after a sort that moved the header down."""
    for number, line in enumerate(sample[: header.line - 1], 1):
        cells = header.marks.split(line)
        if len(cells) == len(header.names) and cells[columns["sender"][0]] and cells[columns["to"][0]]:
            yield Skipped(f"{file.path}#{number}", "row above the header")
