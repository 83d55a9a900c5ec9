"""Who may use the workspace: only someone who has its link, and no other site in their browser.

The secret is the first part of every path. A cookie would not do, because a browser sends a host's cookies
to every port of that host, and so to any other server on this machine.
"""

import secrets
from collections.abc import Iterable
from wsgiref.types import StartResponse, WSGIApplication, WSGIEnvironment

from werkzeug import Request, Response
from werkzeug.middleware.dispatcher import DispatcherMiddleware
from werkzeug.utils import redirect

_LOOPBACK = ("127.0.0.1", "localhost")
_HEADERS = {
    "Content-Security-Policy": "default-src 'none'; script-src 'self'; style-src 'self'; img-src data:; "
    "connect-src 'self'; form-action 'self'; base-uri 'none'; frame-ancestors 'none'",
    # Under "no-referrer" a browser would hide the origin of the workspace's own forms too.
    "Referrer-Policy": "same-origin",
    "Cross-Origin-Opener-Policy": "same-origin",
    "Cross-Origin-Resource-Policy": "same-origin",
    "X-Content-Type-Options": "nosniff",
    "X-DNS-Prefetch-Control": "off",
    "Cache-Control": "no-store",  # which keeps mail out of the browser's folder on disk
}


class Guard:
    """Serves `app` under /`secret`/, and refuses every other request.

    The `ticket` leads to the link once. It is what a browser is started with, since other users of the
    machine can read a program's arguments.
    """

    def __init__(self, app: WSGIApplication, secret: str, ticket: str | None = None) -> None:
        self._secret, self._tickets = secret, [ticket] if ticket else []
        self._app = DispatcherMiddleware(app, {f"/{secret}": app})

    def __call__(self, environ: WSGIEnvironment, start_response: StartResponse) -> Iterable[bytes]:
        response = Response.force_type(self._choose(Request(environ)), environ)  # type: ignore[arg-type]
        response.headers.update(_HEADERS)
        return response(environ, start_response)

    def _choose(self, request: Request) -> WSGIApplication:
        host, given = request.headers.get("Host", ""), request.path.split("/")[1]
        name, _, port = host.partition(":")
        if name not in _LOOPBACK or not (port or "80").isdecimal():
            return _refusal("This workspace answers only at 127.0.0.1.")
        if _from_another_site(request, f"http://{host}"):
            return _refusal("Other sites may not use this workspace.")
        if _same(given, self._secret) and request.environ["PATH_INFO"].startswith(f"/{given}"):
            return self._app
        if any(_same(given, ticket) for ticket in self._tickets):
            self._tickets.clear()
            return redirect(f"/{self._secret}/")
        return _refusal("Open the link that `tag serve` printed. Each start has a new one.")


def _from_another_site(request: Request, own_origin: str) -> bool:
    """Following the link from another page is allowed: that page learns nothing by it."""
    headers = request.headers
    followed = request.method == "GET" and headers.get("Sec-Fetch-Dest") == "document"
    foreign = headers.get("Sec-Fetch-Site", "none") not in ("none", "same-origin")
    return headers.get("Origin", own_origin) != own_origin or (foreign and not followed)


def _same(given: str, secret: str) -> bool:
    return secrets.compare_digest(given.encode(), secret.encode())


def _refusal(words: str) -> Response:
    return Response(words + "\n", 403, mimetype="text/plain")
