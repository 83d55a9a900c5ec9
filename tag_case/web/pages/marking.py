"""Marking a message, and taking a mark back."""

from flask import Blueprint, request
from werkzeug import Response

from tag_case.web.visit import visit
from tag_core.base.wording import counted, one_line

pages = Blueprint("marking", __name__)


@pages.post("/mark")
def mark() -> Response:
    """A grade moves on to the next message. A note alone, or a change of privilege, stays on this one."""
    form, index = request.form, visit.run.mail.index
    row, grade = index.find(form["message"]), form.get("grade")
    privileged = {"1": True, "0": False}.get(form.get("privileged", ""))
    visit.review.mark([row], grade, privileged=privileged, note=form.get("note", ""))
    said = grade or {True: "privileged", False: "not privileged", None: ""}[privileged]
    subject = one_line(index.fetch([row])[0].subject, 50) or "(no subject)"
    words = f"Marked {said}: {subject}" if said else f"Added a note to: {subject}"
    return visit.done(words, form.get("then" if grade else "stay", ""))


@pages.post("/undo")
def undo() -> Response:
    """It opens the message whose mark was taken back."""
    rows = visit.review.undo()
    listing = request.form.get("list", "")
    if not rows or "?" not in listing:
        return visit.done("Took back the last mark.")
    (message,) = visit.run.mail.index.fetch(rows[:1])
    words = one_line(message.subject, 50) if len(rows) == 1 else counted(len(rows), "message")
    return visit.done(f"Took back the last mark: {words}", f"{listing}&open={message.message}")
