"""`tag serve`: review the case in a browser."""

import argparse
import os
import secrets
import socket
import threading

from tag_case.runtime.workspace import Dataset
from tag_core.base.errors import TagError

HOST = "127.0.0.1"


def add_arguments(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("--port", type=int, default=0, help="by default, or with 0, a free one is picked")
    parser.add_argument("--no-browser", action="store_true", help="only print the link")


def run(args: argparse.Namespace) -> None:
    """The link is printed before anything is loaded. A browser that comes early waits for its page."""
    from tag_case.runtime.params import param

    listener = _listen(args.port)
    address = f"http://{HOST}:{listener.getsockname()[1]}"
    secret, ticket = secrets.token_urlsafe(24), None if args.no_browser else secrets.token_urlsafe(24)
    print(f"{address}/{secret}/", flush=True)
    print("Anyone on this machine who has this link can read the mail. Press Ctrl+C to stop.", flush=True)
    if others := [name for name in param(dict[str, object], "datasets") if name != args.dataset]:
        print(
            f"This is the dataset {args.dataset}. --dataset chooses another: {', '.join(others)}.", flush=True
        )

    import logging
    import webbrowser

    import waitress

    from tag_case.web.access import Guard
    from tag_case.web.app import make_app
    from tag_case.web.desk import Desk

    if ticket:
        threading.Thread(target=webbrowser.open, args=[f"{address}/{ticket}"], daemon=True).start()
    logging.getLogger("waitress.queue").setLevel(logging.ERROR)
    desk = Desk(Dataset(args.dataset))
    threading.Thread(target=desk.watch, daemon=True).start()
    app = Guard(make_app(desk), secret, ticket)
    waitress.create_server(app, sockets=[listener], max_request_body_size=1_000_000).run()


def _listen(port: int) -> socket.socket:
    if not 0 <= port <= 65535:
        raise TagError(f"--port must be between 0 and 65535, not {port}")
    try:
        return socket.create_server((HOST, port))
    except OSError as error:
        cause = os.strerror(error.errno or 0)
        raise TagError(f"cannot use port {port} ({cause}): leave out --port to get a free one") from None
