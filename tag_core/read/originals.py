"""The original bytes of messages, fetched again from their source and checked against the stored hashes."""

import hashlib
from collections.abc import Iterator, Mapping
from dataclasses import dataclass, replace
from pathlib import Path

import olefile

from tag_core.base.errors import TagError
from tag_core.parse.settings import ParseSettings
from tag_core.read.formats.outlook import msg
from tag_core.read.formats.readers import READERS
from tag_core.read.reader import Item, RawMail, SourceFile
from tag_core.read.walk import walk


@dataclass(frozen=True)
class Original:
    """One copy of a message. It has `data` only if the source still holds the very bytes that were read."""

    path: str
    data: bytes | None = None
    problem: str | None = None

    @property
    def suffix(self) -> str:
        return "" if self.data is None else ".msg" if self.data.startswith(olefile.MAGIC) else ".eml"


def fetch_dataset_originals(
    sources: Mapping[str, Path], wanted: Mapping[str, str], settings: ParseSettings
) -> Iterator[Original]:
    """One result for each wanted path, as the column `sources` spells it. `wanted` gives each path's hash.

    `sources` has all the sources of the dataset, by their ids.
    """
    left = dict(wanted)
    for name, source in sources.items():
        start = f"{name}/" if len(sources) > 1 else ""
        own = {path.removeprefix(start): left.pop(path) for path in list(left) if path.startswith(start)}
        for original in fetch_originals(source, own, settings):
            yield replace(original, path=start + original.path)
    yield from (Original(path, problem="its source is no longer listed in params.yaml") for path in left)


def fetch_originals(source: Path, wanted: Mapping[str, str], settings: ParseSettings) -> Iterator[Original]:
    """One result for each wanted path, relative to `source`. The source is gone through once at most."""
    for path in (path for path, stored in wanted.items() if not stored):
        yield Original(path, problem="it is a row of a table or an item of a PST, with no file of its own")
    left = {path: stored for path, stored in wanted.items() if stored}
    changed, problem = set(), f"it is no longer in {source}"
    readers = [_UnparsedMsg() if reader is msg else reader for reader in READERS]
    try:
        for item in walk(source, settings, readers, list(left)) if left else ():
            if not isinstance(item, RawMail) or item.path not in left:
                continue
            if hashlib.sha256(item.data).hexdigest() != left[item.path]:
                changed.add(item.path)  # unless an archive holds the same name again
                continue
            del left[item.path]
            yield Original(item.path, item.data)
            if not left:
                break
    except TagError as error:
        problem = str(error)
    for path in left:
        yield Original(path, problem="it has changed since it was read" if path in changed else problem)


class _UnparsedMsg:
    recognises = staticmethod(msg.recognises)

    def read(self, file: SourceFile, settings: ParseSettings) -> Iterator[Item]:
        yield RawMail(file.path, file.stream.read(settings.max_message_bytes))
