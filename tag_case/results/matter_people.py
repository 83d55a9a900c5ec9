"""`tag people --matter`: a matter's ranking, as text or in the columns of people.csv."""

from collections.abc import Iterator, Sequence

import pyarrow as pa
import pyarrow.compute as pc

from tag_case.results.deciding import guiding_subjects, standings_now
from tag_case.results.matters import open_review
from tag_case.results.people import people_now
from tag_case.results.people_output import print_people
from tag_case.results.search_output import print_note
from tag_case.runtime.workspace import Dataset
from tag_core.base.wording import counted, one_line
from tag_core.review.people import Part, parts_table, rank_people
from tag_core.review.review import Review

_EXHIBITS = 3  # printed for each person; the CSV has more


def print_matter_people(dataset: Dataset, name: str, limit: int | None, csv: bool) -> None:
    review, standings = open_review(dataset, name), standings_now(dataset)
    parts = rank_people(review, guiding_subjects(dataset), limit)
    subjects = list(map(standings.roll.address, standings.known().subjects.tolist()))
    if csv:
        print_people(_beside(parts_table(review, parts), people_now(dataset)[0]), csv)
    lines = [] if csv else [line for part in parts for line in _lines(review, part, subjects)]
    lines.append(
        f"Ranked by {counted(review.progress().relevant, 'message')} marked relevant, and by the "
        "head of the queue. A part in a matter is a lead, never a finding."
    )
    print_note("\n".join([*lines, *review.caveats()]), csv)


def _beside(matter: pa.Table, everyone: pa.Table) -> pa.Table:
    """The matter's own columns replace those of the same name. Who is out of scope has no others."""
    theirs = everyone.take(pc.index_in(matter["person"], everyone["person"].cast(pa.string())))
    return pa.table({name: table[name] for table in (theirs, matter) for name in table.column_names})


def _lines(review: Review, part: Part, subjects: Sequence[str]) -> Iterator[str]:
    name = f"{part.name} <{part.person}>" if part.name and part.name != part.person else part.person
    counts = f"wrote {part.wrote:,} and received {part.received:,} of the relevant mail; {part.hot:,} hot"
    yield f"{part.rank:>4}  {one_line(name)}{' (known subject)' * (part.person in subjects)}: {counts}"
    shown = part.exhibits[:_EXHIBITS]
    for exhibit, message in zip(
        shown, review.collection.index.fetch([each.row for each in shown]), strict=True
    ):
        facts = (
            f"{message.short_id}  {message.when[:10]:<10}  {exhibit.grade or 'unread':<8}  {exhibit.role:<8}"
        )
        yield f"        {facts}  {one_line(message.subject, 70) or '(no subject)'}"
