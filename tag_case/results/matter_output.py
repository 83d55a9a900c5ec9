"""How the commands print a matter's messages, progress and sample costs."""

from collections.abc import Sequence

from tag_case.results.search_output import print_hits, print_table
from tag_core.base.wording import counted
from tag_core.review.recall import forecast, percent
from tag_core.review.review import Review
from tag_core.search.export import COLUMNS, message_row
from tag_core.search.search import Search

_AT_A_TIME = 500  # messages in memory, however many are printed


def print_messages(
    review: Review, rows: Sequence[int], why: Sequence[list[str]], full: bool, csv: bool
) -> None:
    """Each message, with the passage that holds the words which speak for it."""
    index = review.collection.index
    if not csv:
        queries = (" OR ".join(f'"{word}"' for word in words) for words in why)
        print_hits(
            (Search(index, query).hits([row]) for row, query in zip(rows, queries, strict=True)), full, csv
        )
        return
    messages = (
        message
        for start in range(0, len(rows), _AT_A_TIME)
        for message in index.fetch(rows[start : start + _AT_A_TIME])
    )
    print_table(
        [*COLUMNS, "why", *["text", "quoted"] * full],
        (
            [*message_row(message), " ".join(words), *[message.text, message.quoted] * full]
            for message, words in zip(messages, why, strict=True)
        ),
    )


def progress_line(review: Review) -> str:
    done = review.progress()
    line = (
        f"{review.name}: {done.read:,} of {done.total:,} read, {done.relevant:,} relevant ({done.hot:,} hot)."
    )
    if done.read > len(done.recent):
        line += f" Of the last {len(done.recent)} marked, {sum(done.recent)} were relevant."
    if done.lost:
        line += f" No longer in the mail: {counted(done.lost, 'marked message')}."
    return line


def forecast_lines(review: Review, sizes: Sequence[int] | None = None) -> str:
    if not (forecasts := forecast(review, sizes)):
        return "Once something relevant is found, this says what a sample could certify." * (
            not review.found().any()
        )
    lines = ["The recall that a further sample would certify:", "     size   if none is relevant   if 3 are"]
    lines += [
        f"{each.size:>9,}   {percent(each.at_best):>19}   {percent(each.with_three):>8}" for each in forecasts
    ]
    return "\n".join(lines)
