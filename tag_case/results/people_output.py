"""How commands print people, as text or as CSV."""

from collections.abc import Sequence

import pyarrow as pa

from tag_case.results.search_output import print_table
from tag_core.base.wording import one_line
from tag_core.calibrate.wording import VERDICT_NAMES
from tag_core.report.exports import plain
from tag_core.report.rendering import show


def print_people(people: pa.Table, csv: bool) -> None:
    """`people` has the columns of people.csv."""
    if csv:
        columns = (
            [plain(column).to_pylist() for column in part.columns] for part in people.to_batches(10_000)
        )
        print_table(people.column_names, (row for part in columns for row in zip(*part, strict=True)))
        return
    rows = [
        (
            f"{row['rank']:,}",
            f"{row['score']:.2f}",
            VERDICT_NAMES.get(row["verdict"], ""),
            row["person"],
            row["name"],
        )
        for row in people.select(["rank", "score", "verdict", "person", "name"]).to_pylist()
    ]
    print_columns(["rank", "score", "verdict", "person", "name"], rows, csv)


def print_columns(headings: Sequence[str], rows: Sequence[Sequence[str]], csv: bool) -> None:
    """As text, a column with nothing in it is left out."""
    if csv:
        print_table(headings, rows)
    elif rows:
        columns = [
            [one_line(cell or "", 80) for cell in column] for column in zip(headings, *rows, strict=True)
        ]
        padded = [
            [cell.ljust(width) for cell in c] for c in columns if any(c[1:]) for width in [max(map(len, c))]
        ]
        show("\n".join("  ".join(line).rstrip() for line in zip(*padded, strict=True)))
