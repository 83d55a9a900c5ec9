"""Where report XML keeps each thing."""

from typing import Annotated, Literal

from pydantic import AfterValidator, PositiveInt

from tag_core.base.dates import DateOrder
from tag_core.base.settings import Settings
from tag_core.read.formats.xml.tree import checked_path

XmlPath = Annotated[str, AfterValidator(checked_path)]


class XmlSettings(Settings):
    """A path is an ElementTree path that may end in @attribute. Of `a|b`, the first that is there counts."""

    report: XmlPath = ".//report"  # from the root
    report_id: XmlPath = "@id|id"  # from a report, as are the next four
    date: XmlPath = "@date|date"
    title: XmlPath = "title|@title|subject"
    text: XmlPath = "text|body|."
    person: XmlPath = ".//person"  # a tagged person
    roster: XmlPath = "roster/person|people/person"  # from the root
    person_id: XmlPath = "@id|@ref|id"  # from a tagged person or a roster entry; without it, their name
    person_name: XmlPath = "@name|name|."
    person_alias: XmlPath = "alias|aliases/alias"  # from a roster entry
    find_people: Literal["auto", "tags", "text"] = "auto"  # auto: by tags if any report has one
    date_order: DateOrder | None = None  # for dates such as 01/02/2024
    max_mb: PositiveInt = 256  # one file, which is held in memory
    max_people: PositiveInt = 1000  # in one report; every pair of them is an edge
