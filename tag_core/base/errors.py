"""The errors that users see."""

import errno
import os
from pathlib import Path

_NO_ROOM = (errno.ENOSPC, errno.EDQUOT, errno.EFBIG)


class TagError(Exception):
    """A fault in the user's input or set-up. Its message is one line that names the cause."""


class DiskFull(TagError):
    """There is no room to write. This is never the fault of the file that was being read."""


class DamagedFile(TagError):
    """A stored file cannot be decoded, so it may not hold what was written to it."""

    def __init__(self, path: Path, cause: str) -> None:
        super().__init__(path, cause)
        self.path, self.cause = path, cause

    def __str__(self) -> str:
        return f"{self.path} cannot be read ({self.cause}): delete it and run `dvc repro`"


def lack_of_room(error: Exception) -> str | None:
    """The system's words for a full disk, if `error` tells of one. Some libraries keep only those words."""
    return next((words for words in map(os.strerror, _NO_ROOM) if words in str(error)), None)
