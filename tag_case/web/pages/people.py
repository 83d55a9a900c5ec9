"""The list of people, for the case or a matter, each person's dossier, and decisions about them."""

import numpy as np
from flask import Blueprint, request
from werkzeug import Response

from tag_case.results.deciding import decision_history, record_decision, record_draw
from tag_case.web.visit import day_asked, visit, whole_number
from tag_core.base.errors import TagError
from tag_core.report.charts.distribution import distribution
from tag_core.report.charts.picture import around_leads, around_person
from tag_core.report.counts import Count
from tag_core.report.dossier.change import change_around
from tag_core.report.dossier.contacts import closest
from tag_core.report.dossier.dossier import dossier_of
from tag_core.report.findings import Findings
from tag_core.report.people_order import in_order
from tag_core.report.person import Person
from tag_core.review.people import Part, rank_people
from tag_core.search.query import term

PAGE = 50  # people
PICTURED = 13  # contacts around a person
_DECISIONS = {"subject": True, "cleared": False, "withdrawn": None}
pages = Blueprint("people", __name__)


@pages.get("/people")
def people() -> str:
    findings = visit.run.ranking.now()
    asked, start = request.args, whole_number("start")
    typed, group = asked.get("q", "").strip(), asked.get("show", "")
    parts = _parts(findings) if visit.matter and asked.get("by") != "case" and not group else None
    numbers = (
        np.array(list(parts), int)
        if parts is not None
        else findings.groups.get(group or ("all" if typed else "leads"))
    )
    if numbers is None:
        raise TagError(f"there is no such group of people: {group[:40]!r}")
    if typed:
        numbers = numbers[np.isin(numbers, findings.mail.index.people.suggest(typed))]
    numbers = in_order(findings, numbers, asked.get("sort", ""), bool(asked.get("down")))
    listed = [findings.person(number) for number in numbers[start : start + PAGE]]
    values = {"people": listed, "total": len(numbers), "start": start, "most": PAGE, "parts": parts}
    return visit.page("people_list.html", findings=findings, part_counts=_counts, **values)


@pages.get("/network")
def network() -> str:
    findings = visit.run.ranking.now()
    return visit.page("network.html", findings=findings, picture=around_leads(findings))


@pages.get("/guarantee")
def guarantee() -> str:
    findings = visit.run.ranking.now()
    return visit.page("bounds.html", findings=findings, spread=distribution(findings))


@pages.get("/person")
def person() -> str:
    findings = visit.run.ranking.now()
    typed = request.args.get("who", "")
    if (number := findings.mail.index.people.find(typed)) is None:
        raise TagError(f"{typed[:80]!r} is nobody's name, and no address in the mail")
    dossier, day = dossier_of(findings, number), day_asked("around")
    days = max(whole_number("days", 90, 3650), 1)
    parts = _parts(findings) if visit.matter else {}
    part = parts.get(number)
    return visit.page(
        "person.html",
        findings=findings,
        dossier=dossier,
        picture=around_person(findings, number, closest(findings, number, PICTURED)),
        history=decision_history(visit.run.dataset, dossier.who.addresses),
        days=days,
        change=change_around(findings, number, day, days) if day else None,
        neighbours=_neighbours(findings, dossier.who, list(parts) if part else []),
        part=part,
        part_counts=_counts,
        part_messages=findings.mail.index.fetch([exhibit.row for exhibit in part.exhibits] if part else []),
    )


@pages.post("/label")
def label() -> Response:
    form = request.form
    if form["decision"] not in _DECISIONS:
        raise TagError(f"a decision is one of: {', '.join(_DECISIONS)}")
    recorded = record_decision(
        visit.run.dataset, form["who"], _DECISIONS[form["decision"]], form.get("reason", "")
    )
    words = f"Recorded for {recorded.person}: {form['decision']}. Everyone is ranked again."
    return visit.done(" ".join([words, *recorded.notes]))


@pages.post("/draw")
def draw() -> Response:
    record_draw(visit.run.dataset)
    return visit.done("Drew people at random. Decide on each of them.", visit.url("people", show="drawn"))


def _parts(findings: Findings) -> dict[int, Part]:
    """By each person's number, best first."""
    parts = rank_people(visit.review, findings.guide_addresses)
    return dict(zip(findings.mail.numbers_of([part.person for part in parts]), parts, strict=True))


def _counts(part: Part) -> list[Count]:
    """Of the matter's relevant mail: what they wrote, what they received, and how much of it is hot."""
    sender, party = (term(field, part.person) for field in ("from", "person"))
    queries = [f"marked:relevant {sender}", f"marked:relevant {party} -{sender}", f"marked:hot {party}"]
    totals = [part.wrote, part.received, part.hot]
    return [Count(query + visit.matter_dates, total) for query, total in zip(queries, totals, strict=True)]


def _neighbours(findings: Findings, who: Person, in_matter: list[int]) -> tuple[Person | None, Person | None]:
    """The people to look at before and after this one. After a decision, the next is the first undecided."""
    drawn = findings.groups["drawn"].tolist()
    order = drawn if who.number in drawn or (drawn and who.label) else in_matter or findings.leads.tolist()
    place = order.index(who.number) if who.number in order else -1
    before, after = order[place - 1 : place] if place > 0 else [], order[place + 1 : place + 2]
    return next(map(findings.person, before), None), next(map(findings.person, after), None)
