"""The part of a source's URL after the ?, which often holds a token. It stays on this machine, out of git."""

from pathlib import Path

from tag_case.runtime.workspace import LOCAL
from tag_core.base.store import write_bytes

URLS = LOCAL / "urls"


def keep_query(case: Path, name: str, url: str) -> None:
    write_bytes(file := case / URLS / name, url.encode())
    file.chmod(0o600)


def with_query(case: Path, name: str, public: str) -> str | None:
    """The whole URL, unless params.yaml now names another address, which must not get the token."""
    file = case / URLS / name
    url = file.read_text(encoding="utf-8") if file.is_file() else ""
    return url if url.partition("?")[0] == public else None
