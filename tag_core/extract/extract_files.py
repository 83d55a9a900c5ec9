"""Opening each distinct attachment of a dataset once, and then, round by round, the files found inside."""

import pickle
from collections import Counter
from collections.abc import Iterable, Iterator
from dataclasses import dataclass, field, replace
from functools import partial
from pathlib import Path
from tempfile import TemporaryFile
from typing import IO

import pyarrow as pa

from tag_core.base.disk_sort import sorted_on_disk
from tag_core.base.store import table_writer
from tag_core.base.workers import Workers, map_shards
from tag_core.extract.contents import attached_files
from tag_core.extract.earlier import VERSION_NOTE, Earlier
from tag_core.extract.extraction import Extraction
from tag_core.extract.schema import DOCUMENTS, Problem
from tag_core.extract.settings import ExtractSettings
from tag_core.extract.shard import Opened, Waiting, extractor_version, open_shard, opened

_SHARD_BYTES = 16 << 20
_SHARD_BYTES_WITH_OCR = 1 << 19
_GROUP_BYTES = 2 << 20  # of text in a row group, all of which is read to look up one file
_FILE_COST = 4096  # bytes that any file counts for, so that endless empty files add up too


@dataclass
class Summary:
    files: int = 0
    reused: int = 0
    with_text: int = 0
    problems: Counter[str] = field(default_factory=Counter)


def extract_files(
    sources: Iterable[Path],
    output: Path,
    settings: ExtractSettings,
    earlier: Path | None = None,
    workers: Workers = None,
) -> Summary:
    """Write the documents of the folders that `read` filled. Rows of an `earlier` output are kept."""
    run, summary = _Run(settings, earlier), Summary()
    with table_writer(output, DOCUMENTS, {VERSION_NOTE: run.version}) as writer:
        rows = run.rows(sorted(sources), output.parent, workers)
        for group in _groups(sorted_on_disk(rows, ["sha256"], output.parent)):
            writer.write_table(pa.Table.from_pylist(group, DOCUMENTS))
            summary.files += len(group)
            summary.with_text += sum(bool(row["text"]) for row in group)
            summary.problems.update(row["problem"] for row in group if row["problem"])
    summary.reused = len(run.kept)
    return summary


class _Run:
    def __init__(self, settings: ExtractSettings, earlier: Path | None) -> None:
        self._settings, self.version = settings, extractor_version(settings)
        self._earlier = Earlier(earlier, self.version)
        self.kept: set[str] = set()  # files whose earlier rows stand
        self._seen: set[str] = set()
        self._unpacked: Counter[str] = Counter()  # bytes, for each attachment

    def rows(self, sources: list[Path], scratch: Path, workers: Workers) -> Iterator[pa.Table]:
        work = partial(open_shard, self._settings, self.version)
        attached = attached_files(sources, self._is_new)
        waiting: Iterator[Waiting] = (Waiting(sha256, content, sha256) for sha256, content in attached)
        while True:
            later = TemporaryFile(dir=scratch)  # noqa: SIM115  # the next round reads and closes it
            for results in map_shards(work, self._shards(waiting), workers):
                rows = [row for result in results if (row := self._settle(result, later))]
                yield pa.Table.from_pylist(rows, DOCUMENTS)
            if not later.tell():
                break
            waiting = self._read_back(later)
        later.close()
        yield from self._earlier.rows(self.kept)

    def _is_new(self, sha256: str) -> bool:
        """Whether the file must be opened. This is true of a file once at most."""
        if sha256 in self._seen:
            return False
        whole = self._earlier.whole(sha256)
        self.kept |= whole - self._seen
        self._seen |= whole or {sha256}
        return not whole

    def _shards(self, files: Iterable[Waiting]) -> Iterator[list[Waiting]]:
        shard, size = [], 0
        for file in files:
            size += len(file.content) + _FILE_COST
            shard.append(replace(file, content=b"") if self._is_spent(file.attachment) else file)
            if size >= (_SHARD_BYTES_WITH_OCR if self._settings.ocr else _SHARD_BYTES):
                yield shard
                shard, size = [], 0
        if shard:
            yield shard

    def _settle(self, result: Opened | Waiting, later: IO[bytes]) -> dict | None:
        """The row of an opened file. What is still to be opened goes into `later`."""
        if isinstance(result, Waiting):
            pickle.dump((result, True), later)
            return None
        if result.members:
            self._unpacked[result.attachment] += sum(
                len(file.content) + _FILE_COST for file in result.members
            )
        if self._is_spent(result.attachment):
            file = Waiting(result.row["sha256"], b"", result.attachment)
            return opened(file, Extraction(problem=Problem.UNPACKS_TOO_FAR)).row
        for member in result.members:
            pickle.dump((member, False), later)
        return result.row

    def _read_back(self, later: IO[bytes]) -> Iterator[Waiting]:
        with later:
            end = later.tell()
            later.seek(0)
            while later.tell() < end:
                file, handed_back = pickle.load(later)
                if handed_back or self._is_new(file.sha256):
                    yield file

    def _is_spent(self, attachment: str) -> bool:
        return self._unpacked[attachment] > self._settings.max_unpacked_mb << 20


def _groups(tables: Iterable[pa.Table]) -> Iterator[list[dict]]:
    """Row groups that depend on the rows alone, so that the file does too."""
    group, size = [], 0
    for row in (row for table in tables for row in table.to_pylist()):
        group.append(row)
        size += len(row["text"]) + 100 * (len(row["members"]) + 4)
        if size >= _GROUP_BYTES:
            yield group
            group, size = [], 0
    if group:
        yield group
