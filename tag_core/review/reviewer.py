"""Who is at work, for the logs."""

import getpass
import subprocess
from contextlib import suppress
from functools import cache


@cache
def reviewer() -> str:
    """The name that git knows, or else the login name."""
    with suppress(OSError):
        asked = subprocess.run(
            ["git", "config", "user.name"], capture_output=True, text=True, errors="replace"
        )
        if name := asked.stdout.strip():
            return name
    try:
        return getpass.getuser()
    except (KeyError, OSError):  # a container's user may have no name
        return "unknown"
