"""Fetching a source over HTTP. The file appears only once it is whole and its checksum is right."""

import hashlib
import string
from pathlib import Path
from typing import IO
from urllib.parse import quote

from tqdm import tqdm

from tag_core.base import http
from tag_core.base.errors import TagError
from tag_core.base.store import replacing
from tag_core.read.download.settings import Download

TIMEOUT_SECONDS = 60  # of silence


def download(wanted: Download, folder: Path) -> str:
    """Fetch the file into `folder`, and return its SHA-256."""
    shown = wanted.url.partition("?")[0]  # a query may hold a token
    with replacing(folder / wanted.file) as scratch, scratch.open("wb") as target:
        try:
            with http.request(quote(wanted.url, safe=string.punctuation), TIMEOUT_SECONDS) as reply:
                if reply.status != 200:
                    raise TagError(
                        f"cannot download {shown}: the server answered {reply.status} {reply.reason}"
                    )
                digest = _copy(reply, target, wanted.file)
        except http.NoAnswer as error:
            raise TagError(f"cannot download {shown}: {error}") from None
        if wanted.sha256 and digest != wanted.sha256.lower():
            raise TagError(f"{shown} has the checksum {digest}, not the expected {wanted.sha256}")
    return digest


def _copy(reply: http.Reply, target: IO[bytes], name: str) -> str:
    digest = hashlib.sha256()
    with tqdm(desc=name, total=reply.size, unit="B", unit_scale=True, delay=1, mininterval=1) as bar:
        for chunk in reply.chunks():
            target.write(chunk)
            digest.update(chunk)
            bar.update(len(chunk))
    return digest.hexdigest()


def sha256_of(file: Path) -> str:
    with file.open("rb") as stream:
        return hashlib.file_digest(stream, "sha256").hexdigest()
