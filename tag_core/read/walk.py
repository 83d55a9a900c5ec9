"""Everything that one source holds, through its folders and archives."""

import hashlib
import shutil
from collections.abc import Callable, Iterable, Iterator, Sequence
from contextlib import contextmanager, suppress
from dataclasses import dataclass, field, replace
from pathlib import Path

from tag_core.base.errors import DiskFull, TagError
from tag_core.base.store import scratch_folder
from tag_core.parse.settings import ParseSettings
from tag_core.read.archives.finding import find_members, ways_to
from tag_core.read.archives.unpack import (
    DAMAGE,
    Allowance,
    ExpansionError,
    HardLink,
    contents,
    source_file,
    storable_name,
)
from tag_core.read.folders import files_below
from tag_core.read.formats.readers import READERS
from tag_core.read.reader import Item, MissingExtra, Reader, Skipped, SourceFile

_SMALL_FILE = 1 << 19  # a smaller file may unpack to as much as one of this size
_ADVICE = {
    **dict.fromkeys([".7z", ".rar", ".zst"], "unpack it, or pack it as zip or tar"),
    **dict.fromkeys([".nsf", ".olm"], "export the mail as mbox or .eml"),
}


def source_name(source: Path) -> str:
    """The name of a source. A link without a suffix goes by that of the file behind it."""
    return storable_name(source.name if source.suffix else source.resolve().name)


def walk(
    source: Path,
    settings: ParseSettings,
    readers: Sequence[Reader] = READERS,
    only: Iterable[str] | None = None,
) -> Iterator[Item]:
    """The items of each file. With `only`, what does not lead to one of those paths stays closed."""
    wanted: Callable[[str], bool] = bool if only is None else ways_to(only).__contains__
    if source.is_file():
        yield from _Walk(settings, readers, wanted).file_on_disk(source, source_name(source), is_source=True)
    elif source.is_dir():
        for entry in files_below(source, wanted):
            yield from (
                [entry]
                if isinstance(entry, Skipped)
                else _Walk(settings, readers, wanted).file_on_disk(*entry)
            )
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
    for entry in files_below(source):
        if not isinstance(entry, Skipped):
            with suppress(OSError):  # the walk lists such a file as unreadable
                listing.update(f"{source_hash(entry[0])}  {entry[1]}\n".encode())
    return listing.hexdigest()


@dataclass
class _Walk:
    """The way through one file on disk."""

    settings: ParseSettings
    readers: Sequence[Reader]
    wanted: Callable[[str], bool]
    allowance: Allowance = field(default_factory=lambda: Allowance(0))
    links: dict[str, list[str]] = field(default_factory=dict)  # the paths of hard links, by their target

    def file_on_disk(self, location: Path, path: str, is_source: bool = False) -> Iterator[Item]:
        try:
            size = max(location.stat().st_size, _SMALL_FILE)
            self.allowance.left = (self.settings.max_expansion + 1) * size
            yield from self._from_start(location, path, is_source, 0)
        except ExpansionError:
            reason = f"unpacks to over parse.max_expansion ({self.settings.max_expansion}) times its size"
            yield _refused(Skipped(path, reason), is_source)
        except OSError as error:
            yield _refused(Skipped(path, "damaged or unreadable", error.strerror or ""), is_source)

    def _from_start(self, location: Path, path: str, is_source: bool, depth: int) -> Iterator[Item]:
        """The file is gone through a second time if it has hard links, to fetch the bytes that they name."""
        first, again = replace(self, links={}), Allowance(self.allowance.left)
        with _opened(location, path, is_source, self.allowance) as file:
            yield from first._items(file, depth)
        if not (links := first.links):
            return
        with scratch_folder() as folder, _opened(location, path, is_source, again) as file:
            depths = range(depth + 1, self.settings.max_archive_depth + 1)
            for target, its_depth in find_members(file, set(links), again, depths):
                with (copy := folder / "file").open("wb") as stream:
                    shutil.copyfileobj(target.stream, stream)
                for link in links.pop(target.path, ()):
                    yield from self._from_start(copy, link, False, its_depth)
        for link in sorted(link for paths in links.values() for link in paths):
            yield Skipped(link, "a hard link to a file that is missing from its archive")

    def _items(self, file: SourceFile, depth: int) -> Iterator[Item]:
        problem = None
        try:
            if not file.head:
                problem = Skipped(file.path, "empty")
            elif (members := contents(file, self.allowance)) is None:
                if reader := next((reader for reader in self.readers if reader.recognises(file)), None):
                    yield from reader.read(file, self.settings)
                else:
                    problem = Skipped(
                        file.path, "not in a format that TAG reads", _ADVICE.get(file.suffix, "")
                    )
            elif depth == self.settings.max_archive_depth:
                problem = Skipped(file.path, f"nested deeper than parse.max_archive_depth ({depth})")
            else:
                for member in members:
                    if member.path != file.path and not self.wanted(member.path):
                        continue
                    if isinstance(member, HardLink):
                        self.links.setdefault(member.target, []).append(member.path)
                    else:
                        yield from [member] if isinstance(member, Skipped) else self._items(member, depth + 1)
        except (ExpansionError, DiskFull):
            raise
        except TagError as error:
            if file.is_source:
                raise
            extra = isinstance(error, MissingExtra)
            reason = "needs an extra that is not installed" if extra else "could not be read to its end"
            problem = Skipped(file.path, reason, storable_name(str(error)))
        except Exception as error:  # whatever a library raises, it costs only this file
            cause = str(error) if isinstance(error, DAMAGE) else f"{type(error).__name__}: {error}"
            problem = Skipped(file.path, "damaged or unreadable", storable_name(cause))
        if problem:
            yield _refused(problem, file.is_source)


@contextmanager
def _opened(location: Path, path: str, is_source: bool, allowance: Allowance) -> Iterator[SourceFile]:
    with location.open("rb") as stream:
        yield source_file(path, path.rpartition("/")[2], stream, allowance, is_source, location)


def _refused(problem: Skipped, is_source: bool) -> Skipped:
    if is_source:
        raise TagError(f"source {problem.path}: {problem.explanation}")
    return problem
