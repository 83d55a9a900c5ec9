"""A matter as a whole: starting and changing it, its recall, its chronology and its export."""

from dataclasses import replace
from datetime import datetime
from pathlib import Path

from flask import Blueprint, request
from werkzeug import Response

from tag_case.results.matters import export_matter
from tag_case.web.visit import day_asked, visit, whole_number
from tag_core.base.errors import TagError
from tag_core.base.wording import counted
from tag_core.report.matter_story import events_of
from tag_core.review.matters import Matter
from tag_core.review.recall import certify, forecast, percent
from tag_core.review.review import edit_matter, start_matter
from tag_core.review.sampling import draw_sample

EVENTS = 200  # on one page of the chronology
pages = Blueprint("matters", __name__)


@pages.get("/matter")
def form() -> str:
    """For a new matter, or to change the one that the address names."""
    typed = vars(visit.review.matter) if visit.matter else request.args
    return visit.page("matter.html", typed=typed, fault=None)


@pages.post("/matter")
def save() -> Response | tuple[str, int]:
    typed, run = request.form, visit.run
    try:
        about, query = (typed.get(name, "").strip() for name in ("about", "query"))
        like = tuple(typed.get("like", "").split())
        matter = Matter(
            typed.get("name", "").strip(), about, query, like, day_asked("since"), day_asked("until")
        )
        if visit.matter:
            old = visit.review.matter
            matter = replace(matter, name=old.name, like=old.like)
            edit_matter(run.matters, run.collection, matter)
        else:
            start_matter(run.matters, run.collection, matter)
    except TagError as error:
        return visit.page("matter.html", typed=typed, fault=str(error)), 400
    return visit.done(f"Saved the matter {matter.name}.", visit.url("queue", matter=matter.name))


@pages.get("/recall")
def recall() -> str:
    review, size = visit.review, whole_number("size")
    forecasts = forecast(review, [size] if size else None)
    return visit.page("recall.html", recall=certify(review), forecasts=forecasts, percent=percent)


@pages.post("/sample")
def draw() -> Response:
    drawn = counted(len(draw_sample(visit.review, whole_number("size"))), "message")
    return visit.done(f"Drew {drawn}. Read and mark all of them.", visit.url("sample"))


@pages.get("/chronology")
def chronology() -> str:
    if not visit.matter:
        return visit.page("no_matter.html")
    marked, start = visit.review.chronology(), whole_number("start")
    marked = [entry for entry in marked if entry[1].grade == "hot"] if request.args.get("hot") else marked
    most = len(marked) if request.args.get("all") else EVENTS
    events = events_of(visit.review, marked[start : start + most])
    folder = f"exports/{visit.review.name}-{datetime.now():%Y%m%d-%H%M%S}"
    return visit.page(
        "chronology.html", events=events, total=len(marked), start=start, most=most, folder=folder
    )


@pages.post("/export")
def export() -> str:
    if not (folder := request.form.get("folder", "").strip()):
        raise TagError("name the folder to export to")
    exported = export_matter(visit.run.dataset, visit.review, Path(folder).expanduser().absolute())
    return visit.page("exported.html", exported=exported)
