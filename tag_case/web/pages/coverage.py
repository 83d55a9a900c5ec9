"""What was collected, and what is missing from it."""

import pyarrow.compute as pc
from flask import Blueprint, request

from tag_case.web.visit import visit, whole_number
from tag_core.report.coverage import carriers, mailboxes, much_addressed

MAILBOXES, PEOPLE, ITEMS = 40, 12, 100  # on one page
pages = Blueprint("coverage", __name__)


@pages.get("/coverage")
def coverage() -> str:
    run, start = visit.run, whole_number("start")
    mail, everyone = run.mail, run.mail.everyone
    problems = pc.value_counts(run.unread_files["problem"]).to_pylist()
    return visit.page(
        "coverage.html",
        mailboxes=mailboxes(mail, run.mailboxes.slice(start, MAILBOXES)),
        total=len(run.mailboxes),
        start=start,
        most=MAILBOXES,
        missing=much_addressed(mail, everyone["mail_missing"].to_numpy(), PEOPLE),
        outside=much_addressed(mail, ~everyone["in_scope"].to_numpy(), PEOPLE),
        problems=sorted(
            ((found["values"], found["counts"]) for found in problems), key=lambda pair: -pair[1]
        ),
    )


@pages.get("/skipped")
def skipped() -> str:
    table, start = visit.run.skipped, whole_number("start")
    items = table.slice(start, ITEMS).to_pylist()
    return visit.page("skipped.html", items=items, total=len(table), start=start, most=ITEMS)


@pages.get("/unread-files")
def unread_files() -> str:
    run, start, problem = visit.run, whole_number("start"), request.args.get("problem", "")
    table = run.unread_files.filter(pc.equal(run.unread_files["problem"], problem))
    shown = table.slice(start, ITEMS)
    rows = carriers(run.mail, shown["row"]).tolist()
    messages = [run.mail.index.fetch([row])[0] if row >= 0 else None for row in rows]
    files = list(zip(shown.to_pylist(), messages, strict=True))
    return visit.page("unread_files.html", files=files, total=len(table), start=start, most=ITEMS)
