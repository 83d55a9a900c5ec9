"""Everything that one source holds, through its folders and archives."""

import hashlib
import os
from collections.abc import Iterator
from pathlib import Path

from tag_core.base.errors import DiskFull, TagError
from tag_core.parse.settings import ParseSettings
from tag_core.read.archives.unpack import (
    DAMAGE,
    Allowance,
    ExpansionError,
    contents,
    source_file,
    storable_name,
)
from tag_core.read.formats.readers import READERS
from tag_core.read.reader import Item, MissingExtra, Skipped, SourceFile

_SMALL_FILE = 1 << 19  # a smaller file may unpack to as much as one of this size
_MAX_FOLDER_DEPTH = 200
_ADVICE = {
    **dict.fromkeys([".xlsx", ".xls", ".ods"], "save the sheet as CSV"),
    **dict.fromkeys([".7z", ".rar", ".zst"], "unpack it, or pack it as zip or tar"),
    **dict.fromkeys([".nsf", ".olm"], "export the mail as mbox or .eml"),
}


def source_name(source: Path) -> str:
    """The name of a source. A link without a suffix goes by that of the file behind it."""
    return storable_name(source.name if source.suffix else source.resolve().name)


def walk(source: Path, settings: ParseSettings) -> Iterator[Item]:
    if source.is_file():
        yield from _read_from_disk(source, source_name(source), settings, is_source=True)
    elif source.is_dir():
        for entry in _entries(source, ""):
            yield from [entry] if isinstance(entry, Skipped) else _read_from_disk(*entry, settings)
    else:
        behind = f" (a link to {source.readlink()})" if source.is_symlink() else ""
        raise TagError(
            f"source {source}{behind} {'is no file or folder' if source.exists() else 'does not exist'}"
        )


def source_hash(source: Path) -> str:
    """The SHA-256 of a file. For a folder, that of a `sha256sum` listing of its files."""
    if source.is_file():
        with source.open("rb") as stream:
            return hashlib.file_digest(stream, "sha256").hexdigest()
    listing = hashlib.sha256()
    for entry in _entries(source, ""):
        if not isinstance(entry, Skipped) and os.access(entry[0], os.R_OK):
            listing.update(f"{source_hash(entry[0])}  {entry[1]}\n".encode())
    return listing.hexdigest()


def _entries(folder: Path, prefix: str) -> Iterator[tuple[Path, str] | Skipped]:
    """The files below a folder and their relative paths, in the byte order of those paths."""
    if prefix.count("/") > _MAX_FOLDER_DEPTH:
        yield Skipped(prefix, f"a folder nested over {_MAX_FOLDER_DEPTH} deep")
        return
    try:
        with os.scandir(folder) as listing:
            entries = sorted(
                listing, key=lambda entry: entry.name + "/" * entry.is_dir(follow_symlinks=False)
            )
    except OSError as error:
        yield Skipped(prefix or ".", "damaged or unreadable", error.strerror or "")
        return
    for entry in entries:
        path, location = prefix + storable_name(entry.name), folder / entry.name
        if entry.is_dir(follow_symlinks=False):
            yield from _entries(location, path + "/")
        elif entry.is_file(follow_symlinks=False) or os.path.isfile(location):  # noqa: PTH113  # never raises
            yield location, path
        elif os.path.isdir(location):  # noqa: PTH112
            yield Skipped(
                path, "a linked folder, whose changes DVC cannot see: add it as a source of its own"
            )
        else:
            yield Skipped(path, "a broken link or special file")


def _read_from_disk(
    location: Path, path: str, settings: ParseSettings, is_source: bool = False
) -> Iterator[Item]:
    try:
        with location.open("rb") as stream:
            allowance = Allowance(
                (settings.max_expansion + 1) * max(os.fstat(stream.fileno()).st_size, _SMALL_FILE)
            )
            file = source_file(path, path.rpartition("/")[2], stream, allowance, is_source, location)
            yield from _read(file, settings, allowance, 0)
    except ExpansionError:
        reason = f"unpacks to over parse.max_expansion ({settings.max_expansion}) times its size"
        yield _refused(Skipped(path, reason), is_source)
    except OSError as error:
        yield _refused(Skipped(path, "damaged or unreadable", error.strerror or ""), is_source)


def _read(file: SourceFile, settings: ParseSettings, allowance: Allowance, depth: int) -> Iterator[Item]:
    problem = None
    try:
        if not file.head:
            problem = Skipped(file.path, "empty")
        elif (members := contents(file, allowance)) is None:
            if reader := next((reader for reader in READERS if reader.recognises(file)), None):
                yield from reader.read(file, settings)
            else:
                problem = Skipped(file.path, "not in a format that TAG reads", _ADVICE.get(file.suffix, ""))
        elif depth == settings.max_archive_depth:
            problem = Skipped(file.path, f"nested deeper than parse.max_archive_depth ({depth})")
        else:
            for member in members:
                yield from (
                    [member] if isinstance(member, Skipped) else _read(member, settings, allowance, depth + 1)
                )
    except TagError as error:
        if file.is_source or isinstance(error, MissingExtra | DiskFull):
            raise
        problem = Skipped(file.path, "could not be read to its end", str(error))
    except DAMAGE as error:
        problem = Skipped(file.path, "damaged or unreadable", str(error))
    if problem:
        yield _refused(problem, file.is_source)


def _refused(problem: Skipped, is_source: bool) -> Skipped:
    if is_source:
        raise TagError(f"source {problem.path}: {problem.explanation}")
    return problem
