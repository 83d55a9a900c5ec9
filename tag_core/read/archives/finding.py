"""Going straight to known paths within a source."""

import re
from collections.abc import Iterable, Iterator
from contextlib import suppress

from tag_core.read.archives.unpack import DAMAGE, Allowance, contents
from tag_core.read.reader import SourceFile


def ways_to(paths: Iterable[str]) -> set[str]:
    """These paths, and those of the folders, archives and files that hold them.

    >>> sorted(ways_to(["old.zip/box#3"]))
    ['old.zip', 'old.zip/box', 'old.zip/box#3']
    """
    return {path[: end.start()] for path in paths for end in re.finditer(r"[/#]|\Z", path)}


def find_members(
    archive: SourceFile, paths: set[str], allowance: Allowance, depths: range
) -> Iterator[tuple[SourceFile, int]]:
    """The files at these paths, each with its depth. That of a direct member is the first of `depths`."""
    ways = ways_to(paths)

    def within(file: SourceFile, depths: range) -> Iterator[tuple[SourceFile, int]]:
        with suppress(*DAMAGE):  # what lies beyond damage is not found
            for member in (depths and contents(file, allowance)) or ():
                if not isinstance(member, SourceFile):
                    continue
                if member.path in paths:
                    yield member, depths[0]
                elif member.path in ways or member.path == file.path:  # compression keeps the path
                    yield from within(member, depths[1:])

    return within(archive, depths)
