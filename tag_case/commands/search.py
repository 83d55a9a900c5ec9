"""`tag search`: find messages by keyword, by meaning or by likeness."""

from __future__ import annotations

import argparse
import sys
from contextlib import nullcontext
from datetime import datetime, timedelta
from typing import TYPE_CHECKING

from tag_case.runtime.no_pandas import without_pandas
from tag_case.runtime.workspace import Dataset
from tag_core.base.errors import TagError

if TYPE_CHECKING:
    import numpy as np

    from tag_core.search.messages import MessageFile
    from tag_core.search.search import Filter, Hits


def add_arguments(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("words", nargs="*", metavar="WORDS", help="all must occur; put a phrase in quotes")
    how = parser.add_mutually_exclusive_group()
    how.add_argument("--meaning", action="store_true", help="find what is nearest in meaning to the words")
    how.add_argument("--like", metavar="MESSAGE", help="find more like this message (its id or source path)")
    how.add_argument("--show", metavar="MESSAGE", help="print this message whole")
    parser.add_argument(
        "--person", action="append", default=[], help="only mail that they wrote or received; may be repeated"
    )
    parser.add_argument("--since", metavar="DAY", help="the first day, as 2024-01-31, in UTC")
    parser.add_argument("--until", metavar="DAY", help="the last day")
    parser.add_argument("--limit", type=int, default=20, help="how many to print (default: 20; 0 for all)")
    parser.add_argument("--full", action="store_true", help="print each message whole")


def run(args: argparse.Namespace) -> None:
    with nullcontext() if args.meaning or args.like else without_pandas():
        _search(args)


def _search(args: argparse.Namespace) -> None:
    from tag_core.base.wording import counted, one_line
    from tag_core.report.rendering import render, show
    from tag_core.search.messages import MessageFile
    from tag_core.search.search import Hit, by_keyword, find_message

    phrases = [phrase for phrase in args.words if phrase.strip()]
    _check(args, phrases)
    dataset, limit = Dataset(args.dataset), args.limit or None
    messages = MessageFile(dataset.data("messages.parquet"))
    if args.show:
        (message,) = messages.fetch([find_message(messages, args.show)]).values()
        show(render("hits.txt", hits=[Hit(message, "", "")], full=True))
        return
    among = _filter(args, dataset, messages)
    if args.meaning or args.like:
        hits = _by_meaning(dataset, messages, " ".join(phrases), args.like, among, limit)
        summary = f"The nearest {len(hits.shown):,} of {counted(hits.total, 'distinct text')} in scope."
    else:
        hits = by_keyword(messages, phrases, among, limit)
        summary = f"Found {counted(hits.total, 'message')} among {len(messages):,}."
        if len(hits.shown) < hits.total:
            summary += f" These are the oldest {len(hits.shown):,}; --limit 0 prints all."
    summary += "".join(f"\nOnly mail of {one_line(', '.join(addresses))}" for addresses in among.people)
    show(render("hits.txt", hits=hits.shown, full=args.full) + summary)


def _check(args: argparse.Namespace, phrases: list[str]) -> None:
    if args.limit < 0:
        raise TagError("--limit takes a count, or 0 for all")
    if phrases and (args.like or args.show):
        raise TagError("give either words or a message, not both")
    if args.meaning and not phrases:
        raise TagError("--meaning needs the words to search for")
    if not (phrases or args.like or args.show or args.person or args.since or args.until):
        raise TagError("give words to search for, or --person, --since, --until, --like or --show")


def _filter(args: argparse.Namespace, dataset: Dataset, messages: MessageFile) -> Filter:
    from tag_core.search.search import Filter

    since, before = _moment("--since", args.since), _moment("--until", args.until)
    if before:
        before += timedelta(milliseconds=1) if ":" in args.until else timedelta(days=1)
    if since and before and since >= before:
        raise TagError(f"--since {args.since} is after --until {args.until}")
    return Filter([_addresses(dataset, messages, typed) for typed in args.person], since, before)


def _moment(option: str, typed: str | None) -> datetime | None:
    from tag_core.base.dates import BadDate, parse_date

    if typed is None:
        return None
    try:
        moment = parse_date(typed)
    except BadDate:
        moment = None
    if moment is None or moment.year > 9000:
        raise TagError(f"{option} {typed[:40]!r} is not one certain day: write it as 2024-01-31")
    return moment


def _addresses(dataset: Dataset, messages: MessageFile, typed: str) -> list[str]:
    """All of a person's addresses, whether or not they are in scope."""
    from tag_core.base.store import read_table
    from tag_core.search.lookup import find_person, with_address, with_aliases
    from tag_core.search.search import Filter

    people = read_table(dataset.data("graph/people.parquet"))
    if not len(with_address(people, typed)):  # an address out of scope comes before a name that fits
        addresses = with_aliases(read_table(dataset.data("graph/merges.parquet")), typed)
        if any(mask.any() for mask in messages.scan(Filter([addresses]).passes)):
            return addresses
    if (number := find_person(people, typed)) is None:
        raise TagError(f"{typed[:80]!r} is nobody's name in scope, and no address in the mail")
    return people["addresses"][number].as_py()


def _by_meaning(
    dataset: Dataset, messages: MessageFile, words: str, like: str | None, among: Filter, limit: int | None
) -> Hits:
    import numpy as np

    from tag_case.results.one_run import require_one_run
    from tag_core.base.store import read_table
    from tag_core.embed.vectors import vector_blocks
    from tag_core.search.search import by_meaning, find_message, vector_at

    require_one_run(dataset, ["messages.parquet", "graph", "texts.parquet", "embeddings.parquet"])
    path = dataset.data("embeddings.parquet")
    rows = read_table(dataset.data("graph/mail.parquet"), ["row"])["row"].to_numpy()
    embedded = read_table(dataset.data("text_rows.parquet"))["text_row"].to_numpy()
    if (
        len(rows) != len(embedded)
        or rows.max() >= len(messages)
        or embedded.max() >= len(read_table(path, []))
    ):
        raise TagError(f"the files in {dataset.data('')} are from different runs: run `dvc repro`")
    if embedded.max() < 0:
        raise TagError(
            "no text is embedded, since the mail has none or the detector reads none: use keywords"
        )
    text_rows = np.full(len(messages), -1)
    text_rows[rows] = embedded
    if like is None:
        query = _encode(dataset, words, query=True)
    elif (text := text_rows[row := find_message(messages, like)]) >= 0:
        query = vector_at(vector_blocks(path), text)
        text_rows[row] = -1
    else:
        query = _encode(dataset, _wording(messages, row), query=False)
    return by_meaning(messages, query, vector_blocks(path), text_rows, among, limit)


def _wording(messages: MessageFile, row: int) -> str:
    """What would have been embedded of a message that is out of scope."""
    from tag_core.embed.texts import wording

    message = messages.fetch([row])[row]
    if not (words := wording(message.subject, message.text, message.quoted)):
        raise TagError("that message has no text to compare")
    return words


def _encode(dataset: Dataset, text: str, query: bool) -> np.ndarray:
    from tag_case.runtime.params import param
    from tag_core.base.store import read_notes
    from tag_core.embed.encoder import load_encoder
    from tag_core.embed.model_files import fingerprint
    from tag_core.embed.settings import HASHED, EmbedSettings

    settings = param(EmbedSettings, "embed")
    if read_notes(dataset.data("embeddings.parquet")).get("fingerprint") != fingerprint(settings):
        raise TagError("the mail was embedded with another encoder than params.yaml names: run `dvc repro`")
    if settings.model == HASHED:
        print("The model-free encoder matches shared words, not meaning.", file=sys.stderr)
    return load_encoder(settings).encode([text], query=query).vectors[0]
