"""What the headers call each address: display names, and entries in an Exchange directory."""

import re
from collections import Counter, defaultdict
from collections.abc import Iterator
from functools import lru_cache
from typing import NamedTuple

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from tag_core.base.addresses import parse_mailboxes
from tag_core.graph.columns import Columns
from tag_core.graph.identity.names import personal_name, shown_name, spells

_HEADERS_PER_ADDRESS = 12  # distinct recipient headers read for one address, the shortest first
_LONG_HEADER = 1000  # bytes; a longer header is read only for an address that no shorter one holds
# One entry, where its end is certain; otherwise all up to the next closing bracket.
_PART = re.compile(r'([^",;<(]*+(?=, (?![^",<(]*+[<(])|$)|[^>]*+(?:>(?!, )[^>]*+)*+>?)(?:, )?')
_entries = lru_cache(maxsize=1 << 17)(parse_mailboxes)  # the same people recur in many lists
_MOST_TO_MATCH = 30  # in a longer list, names without an address are matched by position only
_MAY_HOLD_A_NAME = r"[<(]|[^,;\s] |\pL, \pL+(;|$)"
_ENTRY = re.compile(r"/o=.*/cn=[^/]+")
_GATEWAY_ENTRY = re.compile(r"/cn=[0-9a-f]+(-[0-9a-f]+){3}$")  # a contact copied from another mail system


class Sighting(NamedTuple):
    display: str
    entry: str  # in the directory, as firm/site/login; or ""
    as_sender: bool


def sightings(messages: Columns) -> dict[str, Counter[Sighting]]:
    """For each address, how many messages call it what."""
    written: dict[tuple[str, str, str, bool], int] = defaultdict(int)
    senders = messages.select(["sender", "from_header"]).drop_null()
    senders = senders.filter(pc.not_equal(senders["sender"], senders["from_header"]))
    distinct = senders.group_by(["sender", "from_header"]).aggregate([([], "count_all")])
    for address, header, count in zip(*distinct.to_pydict().values(), strict=True):
        written[address, *_sender(header), True] += count
    for field in ("to", "cc"):
        for header, addresses, count in _recipient_headers(messages, field):
            for address, display, target in _aligned(header, addresses):
                written[address, display, target, False] += count
    seen: dict[str, Counter[Sighting]] = defaultdict(Counter)
    for (address, display, target, as_sender), count in written.items():
        entry = _directory_entry(target)
        name = "" if "@" in address and display.lower().strip("'") == address else shown_name(display)
        if name or entry:
            seen[address][Sighting(name, entry, as_sender)] += count
    return seen


def _directory_entry(target: str) -> str:
    """The organisation, site and login of a distinguished name, which each site spells in its own way."""
    if not _ENTRY.fullmatch(target) or _GATEWAY_ENTRY.search(target):
        return ""
    firm, *rest = (part.partition("=")[2] for part in target.split("/")[1:])
    return "/".join([firm, *[part for part in rest if part != "recipients"][-2:]])


def _sender(header: str) -> tuple[str, str]:
    """A From header holds one entry, so a comma in it separates nothing."""
    display, bracket, rest = header.partition("<")
    if bracket or "@" not in header:
        return display.replace('"', "").replace("\\", "").strip(), rest.rstrip("> ").lower()
    return next(iter(parse_mailboxes(header)), ("", ""))


def _recipient_headers(messages: Columns, field: str) -> Iterator[tuple[str, list[str], int]]:
    """Distinct headers with their addresses and counts: a few per address, however much mail there is."""
    headers = messages[f"{field}_header"]
    rows = pa.table({"header": headers, "row": np.arange(len(headers))})
    rows = rows.filter(pc.match_substring_regex(headers, _MAY_HOLD_A_NAME))
    if not rows.num_rows:
        return
    distinct = rows.group_by("header").aggregate([("row", "min"), ("row", "count")])
    distinct = distinct.append_column("size", pc.binary_length(distinct["header"]))
    distinct = distinct.sort_by([("size", "ascending"), ("header", "ascending")])
    lists = messages[field].take(distinct["row_min"]).combine_chunks()
    address = pc.list_flatten(lists).dictionary_encode().indices.to_numpy()
    order = np.argsort(address, kind="stable")
    earlier = np.arange(len(order)) - np.searchsorted(address[order], address[order])
    holder = pc.list_parent_indices(lists).to_numpy()[order]
    allowance = np.where(distinct["size"].to_numpy() > _LONG_HEADER, 1, _HEADERS_PER_ADDRESS)
    chosen = np.unique(holder[earlier < allowance[holder]])
    columns = (distinct["header"], lists, distinct["row_count"])
    for batch in np.array_split(chosen, len(chosen) // 4096 + 1):
        yield from zip(*(column.take(batch).to_pylist() for column in columns), strict=True)


def _aligned(header: str, addresses: list[str]) -> Iterator[tuple[str, str, str]]:
    """Each address with its entry in a header, which may give a name alone, or list other people too."""
    parts = [header] if ";" in header else _PART.findall(header)
    entries = [entry for part in parts for entry in _entries(part)]
    listed = set(addresses)
    yield from ((target, display, target) for display, target in entries if target in listed)
    unmatched = [entry for entry in entries if entry[1] not in listed and "@" not in entry[1].split("/")[0]]
    if not unmatched:
        return
    targets = {target for _, target in entries}
    rest = [address for address in addresses if address not in targets]
    for place, (display, target) in enumerate(unmatched):
        if not (name := personal_name(display)):
            continue
        if len(rest) == len(unmatched) and spells(rest[place], name):
            yield rest[place], display, target
        elif len(entries) <= _MOST_TO_MATCH:
            fitting = [address for address in rest if name.last in address and spells(address, name)]
            if len(fitting) == 1 and sum(name.last in other.lower() for other, _ in unmatched) == 1:
                yield fitting[0], display, target
