"""The one HTTP client, for downloads and for a language model's endpoint."""

import ssl
import urllib.request as web
from collections.abc import Iterator, Mapping
from contextlib import contextmanager
from http.client import HTTPException, IncompleteRead
from typing import Any
from urllib.error import HTTPError, URLError
from urllib.parse import urlsplit

_CHUNK = 1 << 20


class NoAnswer(Exception):
    """The server gave no whole answer. `lasting` says that asking again will not help."""

    def __init__(self, cause: str, lasting: bool) -> None:
        super().__init__(cause)
        self.lasting = lasting


class Reply:
    """An answer with any status."""

    def __init__(self, response: Any) -> None:
        self._response, self.headers = response, response.headers
        self.status: int = response.status
        self.reason: str = response.reason.partition("\n")[0]
        self.size: int | None = getattr(response, "length", None)

    def chunks(self) -> Iterator[bytes]:
        with _faults():
            while chunk := self._response.read1(_CHUNK):
                yield chunk
            if getattr(self._response, "length", None):  # http.client ends a short transfer quietly
                raise IncompleteRead(b"")


@contextmanager
def request(
    url: str,
    timeout: float,
    body: bytes | None = None,
    headers: Mapping[str, str] | None = None,
    use_proxy: bool = True,
) -> Iterator[Reply]:
    """GET, or POST a `body`. A body is never sent on to where a redirect points."""
    opener = web.build_opener(_Redirects, web.ProxyHandler(None if use_proxy else {}))
    with _faults():
        try:
            response = opener.open(
                web.Request(url, body, {"User-Agent": "tag", **(headers or {})}), None, timeout
            )
        except HTTPError as error:
            response = error
    with response:
        yield Reply(response)


class _Redirects(web.HTTPRedirectHandler):
    def redirect_request(self, request: web.Request, *response: Any) -> web.Request | None:
        if request.data is not None:
            return None
        scheme = urlsplit(response[-1]).scheme
        if scheme not in ("https", request.type):
            raise URLError(f"it redirects from {request.type} to {scheme}")
        return super().redirect_request(request, *response)


@contextmanager
def _faults() -> Iterator[None]:
    try:
        yield
    except (OSError, HTTPException, ValueError) as error:
        reason = error.reason if isinstance(error, URLError) else error
        cause = "the transfer was cut short" if isinstance(error, IncompleteRead) else str(reason)
        raise NoAnswer(cause, isinstance(reason, ssl.SSLCertVerificationError)) from None
