"""Fetching a source over HTTP. The file appears only once it is whole and its checksum is right."""

import hashlib
import string
import urllib.request as web
from http.client import HTTPException, HTTPResponse, IncompleteRead
from pathlib import Path
from typing import IO, Any
from urllib.error import HTTPError, URLError
from urllib.parse import quote, urlsplit

from tqdm import tqdm

from tag_core.base.errors import TagError
from tag_core.base.store import replacing
from tag_core.read.download.settings import Download

TIMEOUT_SECONDS = 60  # of silence
_CHUNK = 1 << 20


class _Redirects(web.HTTPRedirectHandler):
    def redirect_request(self, request: web.Request, *response: Any) -> web.Request | None:
        scheme = urlsplit(response[-1]).scheme
        if scheme not in ("https", request.type):
            raise URLError(f"it redirects from {request.type} to {scheme}")
        return super().redirect_request(request, *response)


def download(wanted: Download, folder: Path) -> str:
    """Fetch the file into `folder`, and return its SHA-256."""
    parts = urlsplit(wanted.url)
    shown = f"{parts.scheme}://{parts.netloc.rpartition('@')[2]}{parts.path}"  # a query may hold a token
    if parts.username:
        raise TagError(f"{shown} has a login in its URL: download the file yourself and give its path")
    request = web.Request(quote(wanted.url, safe=string.punctuation), headers={"User-Agent": "tag"})
    with replacing(folder / wanted.file) as scratch, scratch.open("wb") as target:
        try:
            with web.build_opener(_Redirects).open(request, timeout=TIMEOUT_SECONDS) as response:
                digest = _copy(response, target, wanted.file)
        except (OSError, HTTPException, ValueError) as error:
            raise TagError(f"cannot download {shown}: {_cause(error)}") from None
        if wanted.sha256 and digest != wanted.sha256.lower():
            raise TagError(f"{shown} has the checksum {digest}, not the expected {wanted.sha256}")
    return digest


def _copy(response: HTTPResponse, target: IO[bytes], name: str) -> str:
    if response.status != 200:
        raise URLError(f"the server answered {response.status} {response.reason}, not the whole file")
    digest = hashlib.sha256()
    with tqdm(desc=name, total=response.length, unit="B", unit_scale=True, delay=1, mininterval=1) as bar:
        while chunk := response.read1(_CHUNK):
            target.write(chunk)
            digest.update(chunk)
            bar.update(len(chunk))
    if response.length:  # what is left of Content-Length: http.client ends a short transfer quietly
        raise IncompleteRead(b"")
    return digest.hexdigest()


def _cause(error: Exception) -> str:
    if isinstance(error, IncompleteRead):
        return "the transfer was cut short: run `dvc repro` again"
    if isinstance(error, HTTPError):
        return f"the server answered {error.code} {error.reason.partition(chr(10))[0]}"
    return str(error.reason if isinstance(error, URLError) else error)
