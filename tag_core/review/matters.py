"""The matters of one dataset: a folder of small text files that belong to the user."""

import re
from dataclasses import dataclass, replace
from datetime import UTC, date, datetime, timedelta
from pathlib import Path

from tag_core.base.errors import TagError
from tag_core.base.logs import append_rows
from tag_core.base.sheets import read_sheet
from tag_core.base.store import replacing
from tag_core.base.wording import some
from tag_core.review.marks import GRADES, Entry, Mark, read_entries, stamp, standing
from tag_core.review.reviewer import reviewer
from tag_core.search.ranges import covered

FORMAT = 1
QUERY_COLUMNS = ("query", "found", "matter", "who", "when")
MAX_TEXT = 100_000  # characters of a description
_NAME = re.compile(r"\w(?:[\w .-]{0,58}\w)?")


@dataclass(frozen=True)
class Matter:
    name: str
    about: str = ""  # a description in plain words
    query: str = ""
    like: tuple[str, ...] = ()  # the ids of the messages that it started from
    since: date | None = None
    until: date | None = None  # the last day that belongs to it
    format: int = FORMAT

    __pydantic_config__ = {"extra": "forbid"}  # noqa: RUF012


class Matters:
    def __init__(self, folder: Path) -> None:
        self.folder = folder
        self._queries = folder.with_name(f"{folder.name}.queries.csv")

    def names(self) -> list[str]:
        return sorted(path.parent.name for path in self.folder.glob("*/matter.json"))

    def folder_of(self, name: str) -> Path:
        names = self.names()
        if known := name if name in names else self.known(name):
            return self.folder / known
        hint = f"the matters are {some(names, 12)}" if names else "start one with `tag matter add`"
        raise TagError(f"there is no matter {name[:60]!r}: {hint}")

    def get(self, name: str) -> Matter:
        path = self.folder_of(name) / "matter.json"
        from pydantic import TypeAdapter, ValidationError  # here, so that logging a search starts sooner

        try:
            matter = TypeAdapter(Matter).validate_json(path.read_text("utf-8-sig"))
        except ValidationError as error:
            fault = error.errors()[0]
            raise TagError(f"{path}: {' '.join([*map(str, fault['loc']), fault['msg']])}") from None
        except (OSError, UnicodeDecodeError) as error:
            raise TagError(f"{path} cannot be read as UTF-8 text ({error})") from None
        if matter.format != FORMAT:
            raise TagError(f"{path} has format version {matter.format}, and this TAG reads {FORMAT}")
        return replace(matter, name=path.parent.name)  # the folder may have been renamed

    def add(self, matter: Matter) -> None:
        if not _NAME.fullmatch(matter.name):
            raise TagError(
                f"{matter.name[:60]!r} cannot name a matter: use up to 60 letters and digits, "
                "with spaces, dots or dashes between them"
            )
        if known := self.known(matter.name):
            raise TagError(f"there is already a matter {known!r}: change it with `tag matter edit`")
        _write(self.folder / matter.name, matter)

    def replace(self, matter: Matter) -> None:
        _write(self.folder_of(matter.name), matter)

    def log_of(self, name: str) -> Path:
        return self.folder_of(name) / "marks.csv"

    def entries(self, name: str) -> list[Entry]:
        return read_entries(self.log_of(name))

    def marks(self, name: str) -> dict[str, Mark]:
        return standing(self.entries(name), str)

    def marked(self, name: str | None = None) -> dict[str, set[str]]:
        """The ids under each mark, in one matter or in any. Hot messages are relevant too."""
        ids: dict[str, set[str]] = {kind: set() for kind in (*GRADES, "privileged")}
        for matter in [name] if name else self.names():
            for message, mark in self.marks(matter).items():
                for kind, found in ids.items():
                    if {"relevant": mark.relevant, "privileged": mark.privileged}.get(
                        kind, mark.grade == kind
                    ):
                        found.add(message)
        return ids

    def log_query(self, query: str, found: int, matter: str = "") -> None:
        cells = [query, found, matter, reviewer(), stamp(datetime.now(UTC))]
        append_rows(self._queries, [dict(zip(QUERY_COLUMNS, cells, strict=True))], ["query", "when"])

    def queries(self, name: str) -> list[list[str]]:
        """The logged searches, oldest first, apart from those that were made for another matter."""
        rows = read_sheet(self._queries, ["query", "when"]) if self._queries.exists() else []
        ours = [row for row in rows if row["matter"].casefold() in ("", name.casefold())]
        return [
            [row[column] for column in QUERY_COLUMNS] for row in sorted(ours, key=lambda row: row["when"])
        ]

    def known(self, name: str) -> str | None:
        """Names that differ only in case would be one folder on some systems."""
        return next((known for known in self.names() if known.casefold() == name.strip().casefold()), None)


def day_of(end: str, typed: str) -> date | None:
    """A matter's `since` or `until`, from a day, a month or a year. Nothing leaves that end open."""
    try:
        return (
            date(1970, 1, 1) + timedelta(milliseconds=covered(typed)[end == "until"])
            if typed.strip()
            else None
        )
    except ValueError as error:
        raise TagError(f"{end}: {error}") from None


def _write(folder: Path, matter: Matter) -> None:
    if matter.since and matter.until and matter.since > matter.until:
        raise TagError(f"the matter's first day, {matter.since}, is after its last, {matter.until}")
    if len(matter.about) > MAX_TEXT:
        raise TagError(f"a description may have {MAX_TEXT:,} characters, and this has {len(matter.about):,}")
    from pydantic import TypeAdapter

    try:
        text = TypeAdapter(Matter).dump_json(matter, indent=2)
    except ValueError:
        raise TagError("the description or the query is not valid Unicode text") from None
    with replacing(folder / "matter.json") as scratch:
        scratch.write_bytes(text + b"\n")
