"""Reports about people, in XML like the Ali Baba data set's. Those named in one report are linked."""

from collections.abc import Iterator
from datetime import datetime
from xml.etree.ElementTree import Element

from tag_core.base.dates import AmbiguousDate, BadDate, evident_order, fault_of_column, parse_date
from tag_core.base.errors import TagError
from tag_core.base.spelling import tidy
from tag_core.parse.settings import ParseSettings
from tag_core.read.formats.xml.roster import Roster
from tag_core.read.formats.xml.settings import XmlSettings
from tag_core.read.formats.xml.tree import elements, load_xml, value, values
from tag_core.read.reader import Copy, Item, Remark, Skipped, SourceFile


def recognises(file: SourceFile) -> bool:
    return file.suffix == ".xml" or (file.is_source and b"<?xml" in file.head[:8])


def read(file: SourceFile, settings: ParseSettings) -> Iterator[Item]:
    return read_reports(file, settings.xml)


def read_reports(file: SourceFile, xml: XmlSettings) -> Iterator[Item]:
    root = load_xml(file.stream, file.path, xml.max_mb)
    document = Element("document")  # so that a file may be a single report
    document.append(root)
    reports = elements(root, xml.report) or elements(document, xml.report)
    if not reports:
        raise TagError(f"{file.path} has no {xml.report} under <{root.tag}>: set parse.xml.report")
    roster = _roster(root, xml)
    tagged = any(elements(report, xml.person) for report in reports)
    by_tags = tagged if xml.find_people == "auto" else xml.find_people == "tags"
    if not (tagged if by_tags else roster.names):
        raise TagError(
            f"{file.path} names no people: set parse.xml.person (now {xml.person}) for tagged people, "
            f"or parse.xml.roster (now {xml.roster}) to match them in the text"
        )
    paths = [f"{file.path}#{value(report, xml.report_id) or n}" for n, report in enumerate(reports, 1)]
    dates, undated = _dates(reports, paths, xml)
    if undated:
        yield Remark(file.path, f"reports kept without a date: {len(undated):,}, such as {undated[0]}")
    for report, path, date in zip(reports, paths, dates, strict=True):
        title, text = value(report, xml.title), "\n".join(values(report, xml.text))
        if by_tags:
            people = _tagged(report, xml, roster)
        else:
            people = {person: roster.names[person] for person in roster.named_in(f"{title}; {text}")}
        if not people:
            yield Skipped(path, "report that names nobody")
        elif len(people) > xml.max_people:
            yield Skipped(path, "report that names more than parse.xml.max_people", f"{len(people):,}")
        else:
            header = "; ".join(_mailbox(person, name) for person, name in people.items())
            yield Copy(path, None, tuple(people), date=date, subject=title, text=text, to_header=header)
    for name in sorted(roster.shared):
        yield Skipped(file.path, "name that several people on the roster bear", name)


def _roster(root: Element, xml: XmlSettings) -> Roster:
    roster = Roster()
    for entry in elements(root, xml.roster):
        name = value(entry, xml.person_name)
        if person := tidy(value(entry, xml.person_id) or name).lower():
            roster.add(person, name, values(entry, xml.person_alias))
    return roster


def _tagged(report: Element, xml: XmlSettings, roster: Roster) -> dict[str, str]:
    """Each tagged person's name, by their id."""
    people: dict[str, str] = {}
    for tag in elements(report, xml.person):
        name = value(tag, xml.person_name)
        if person := tidy(value(tag, xml.person_id) or roster.bearer(name) or name).lower():
            people.setdefault(person, roster.names.get(person) or name)
    return people


def _mailbox(person: str, name: str) -> str:
    quoted = name.replace("\\", " ").replace('"', "'")
    return f'"{quoted}" <{person}>'


def _dates(
    reports: list[Element], paths: list[str], xml: XmlSettings
) -> tuple[list[datetime | None], list[str]]:
    """Each report's date, and a line on each date that could not be read."""
    spellings = [value(report, xml.date) for report in reports]
    order = xml.date_order or evident_order(spellings)
    dates: list[datetime | None] = []
    faults, lines = [], []
    for path, spelling in zip(paths, spellings, strict=True):
        try:
            dates.append(parse_date(spelling, order))
        except BadDate as fault:
            fix = ": set parse.xml.date_order to day_first or month_first"
            dates.append(None)
            faults.append(fault)
            lines.append(
                f"{path}: the date {spelling[:40]!r} {fault}{fix * isinstance(fault, AmbiguousDate)}"
            )
    if (culprit := fault_of_column(faults, sum(map(bool, dates)))) is not None:
        raise TagError(lines[culprit])
    return dates, lines
