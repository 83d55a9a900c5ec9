"""How every stage and command ends: a fault in the input is one line on stderr, with no traceback."""

import sys
from collections.abc import Iterator
from contextlib import contextmanager

from tag_core.base.errors import TagError, lack_of_room


def printable(text: str) -> str:
    """One line that does nothing to a terminal."""
    return " ".join("".join(letter if letter.isprintable() else " " for letter in text).split())


@contextmanager
def one_line_errors() -> Iterator[None]:
    try:
        yield
    except BrokenPipeError:
        sys.exit(141)
    except (TagError, OSError) as error:
        sys.exit(f"tag: error: {printable(str(error))}")
    except KeyboardInterrupt:
        sys.exit(130)
    except Exception as error:
        if not (words := lack_of_room(error)):
            raise
        sys.exit(f"tag: error: {words}")
