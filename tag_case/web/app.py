"""The workspace as a Flask application. It knows nothing of who may use it: see access.py."""

from flask import Flask, g, redirect, request, send_from_directory
from werkzeug import Response
from werkzeug.exceptions import HTTPException

from tag_case.web.desk import Desk, NoResults
from tag_case.web.pages import coverage, downloads, marking, matters, people, reading
from tag_case.web.visit import TEMPLATES, Visit, visit
from tag_core.base.errors import TagError
from tag_core.report.rendering import STATIC

_WORDS = {404: "There is no such page.", 500: "This is a fault in TAG. `tag serve` has printed its details."}


def make_app(desk: Desk) -> Flask:
    app = Flask(__name__)
    for module in (reading, marking, matters, people, coverage, downloads):
        app.register_blueprint(module.pages)

    @app.before_request
    def begin() -> None:
        if request.endpoint not in ("static", "shared"):
            g.visit = Visit(desk)

    @app.get("/")
    def home() -> Response:
        """The queue of the matter that was worked on last, or else the mail."""
        matters = visit.run.matters

        def last_change(name: str) -> float:
            return max(path.stat().st_mtime for path in matters.folder_of(name).iterdir())

        name = visit.matter or max(matters.names(), key=last_change, default="")
        return redirect(visit.url("queue" if name else "search", matter=name))

    @app.get("/shared/<name>")
    def shared(name: str) -> Response:
        return send_from_directory(STATIC, name)

    def fault(error: Exception) -> tuple[str, int]:
        waiting = isinstance(error, NoResults)
        words, status = str(error), 503 if waiting else 400
        if isinstance(error, HTTPException):
            status = error.code or status
            words = _WORDS.get(status, error.description or "")
        page = TEMPLATES.get_template("fault.html")
        return page.render(words=words, waiting=waiting, root=request.script_root), status

    for kind in (TagError, OSError, HTTPException):
        app.register_error_handler(kind, fault)
    return app
