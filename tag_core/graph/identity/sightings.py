"""What the headers call each address: display names, and entries in an Exchange directory."""

import re
from collections import Counter, defaultdict
from collections.abc import Iterable, Iterator
from functools import lru_cache
from itertools import chain
from typing import NamedTuple

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from tag_core.base.addresses import parse_mailboxes
from tag_core.base.short_hash import short_hash
from tag_core.graph.columns import Columns, batches, encoded, matching
from tag_core.graph.identity.names import personal_name, shown_name, spells

_HEADERS_PER_ADDRESS = 12  # distinct recipient headers read for one address, the shortest first
_LONG_HEADER = 1000  # bytes; a longer header is read only for an address that no shorter one holds
# One entry, where its end is certain; otherwise all up to the next closing bracket.
_PART = re.compile(r'([^",;<(]*+(?=, (?![^",<(]*+[<(])|$)|[^>]*+(?:>(?!, )[^>]*+)*+>?)(?:, )?')
_entries = lru_cache(maxsize=1 << 17)(parse_mailboxes)  # the same people recur in many lists
_MOST_TO_MATCH = 30  # in a longer list, names without an address are matched by position only
_MAY_HOLD_A_NAME = r"[<(]|[^,;\s] |\pL, \pL+(;|$)"
_ENTRY = re.compile(r"/o=.*/cn=[^/]+")
_WRAPPED_ENTRY = re.compile(r"imceaex-(_o=[^@]*)@.*")
_ESCAPE = re.compile(r"\+([0-9a-f]{2})")
_REMARK = re.compile(r" (?:\([^()/]*\))?(?=/)")  # which is lost where the name is read as a display name
_GATEWAY_ENTRY = re.compile(r"/cn=[0-9a-f]+(-[0-9a-f]+){3}$")  # a contact copied from another mail system


class Sighting(NamedTuple):
    display: str
    entry: str  # in the directory, as firm/site/login; or ""
    as_sender: bool


def sightings(messages: Columns) -> dict[str, Counter[Sighting]]:
    """For each address, how many messages call it what."""
    written: dict[tuple[str, str, str, bool], int] = defaultdict(int)
    for _, batch in batches(messages, ["sender", "from_header"]):
        senders = pa.table(batch).filter(pc.field("sender") != pc.field("from_header"))
        distinct = senders.group_by(["sender", "from_header"], use_threads=False).aggregate(
            [([], "count_all")]
        )
        for address, header, count in zip(*distinct.to_pydict().values(), strict=True):
            written[address, *_sender(header), True] += count
    for field in ("to", "cc"):
        for header, addresses, count in _recipient_headers(messages, field):
            for address, display, target in _aligned(header, addresses):
                written[address, display, target, False] += count
    seen: dict[str, Counter[Sighting]] = defaultdict(Counter)
    for (address, display, target, as_sender), count in written.items():
        entry = directory_entry(target)
        name = "" if "@" in address and display.lower().strip("'") == address else shown_name(display)
        if name or entry:
            seen[address][Sighting(name, entry, as_sender)] += count
    return seen


def directory_entry(target: str) -> str:
    """The organisation, site and login of a distinguished name, which each site spells in its own way."""
    if wrapped := _WRAPPED_ENTRY.fullmatch(target):
        target = _ESCAPE.sub(lambda code: chr(int(code[1], 16)), wrapped[1].replace("_", "/")).lower()
    if not _ENTRY.fullmatch(target) or _GATEWAY_ENTRY.search(target):
        return ""
    firm, *rest = (part.partition("=")[2] for part in _REMARK.sub("", target).split("/")[1:])
    return "/".join([firm, *[part for part in rest if part != "recipients"][-2:]])


def _sender(header: str) -> tuple[str, str]:
    """A From header holds one entry, so a comma in it separates nothing."""
    display, bracket, rest = header.partition("<")
    if bracket or "@" not in header:
        return display.replace('"', "").replace("\\", "").strip(), rest.rstrip("> ").lower()
    return next(iter(parse_mailboxes(header)), ("", ""))


def _recipient_headers(messages: Columns, field: str) -> Iterator[tuple[str, list[str], int]]:
    """Distinct headers with their addresses and counts: a few per address, however much mail there is."""
    columns = [f"{field}_header", field]
    keys, sizes, rows = [], [], []
    for start, batch in batches(messages, columns[:1]):
        named = matching(batch[0], _MAY_HOLD_A_NAME)
        headers = batch[0].filter(named).dictionary_encode()
        hashes = np.array(list(map(short_hash, headers.dictionary.cast(pa.binary()).to_pylist())), np.int64)
        keys.append(hashes[headers.indices.to_numpy()])
        sizes.append(pc.binary_length(headers.dictionary).take(headers.indices).to_numpy())
        rows.append(start + np.flatnonzero(named))
    key, first, counts = np.unique(np.concatenate(keys), return_index=True, return_counts=True)
    order = np.argsort(first)
    row, size, key, counts = (
        np.concatenate(rows)[first[order]],
        np.concatenate(sizes)[first[order]],
        key[order],
        counts[order],
    )
    if not len(row):
        return
    chosen = _few_for_each_address(_rows(messages, [field], row), size, key)
    left = iter(counts[chosen].tolist())
    for batch in _rows(messages, columns, row[chosen]):
        for header, addresses in zip(*batch.to_pydict().values(), strict=True):
            yield header, addresses, next(left)


def _rows(messages: Columns, columns: list[str], rows: np.ndarray) -> Iterator[pa.RecordBatch]:
    for start, batch in batches(messages, columns):
        first, last = np.searchsorted(rows, [start, start + len(batch)])
        yield batch.take(rows[first:last] - start)


def _few_for_each_address(lists: Iterable[pa.RecordBatch], size: np.ndarray, key: np.ndarray) -> np.ndarray:
    """Which headers to read, given each one's addresses, its size, and a key that breaks ties."""
    lengths, pieces = [], []
    for batch in lists:
        lengths.append(batch[0].value_lengths().fill_null(0).to_numpy())
        pieces.append(encoded([batch[0].flatten()]))
    address = pa.chunked_array(pieces).combine_chunks().indices.to_numpy().astype(np.int64)
    by_size = np.lexsort((key, size))
    entries = np.sort(address << 32 | np.repeat(np.argsort(by_size), np.concatenate(lengths)))
    earlier = np.arange(len(entries)) - np.searchsorted(entries, entries >> 32 << 32)
    holder = by_size[entries & 0xFFFFFFFF]
    return np.unique(holder[earlier < np.where(size > _LONG_HEADER, 1, _HEADERS_PER_ADDRESS)[holder]])


def _aligned(header: str, addresses: list[str]) -> Iterator[tuple[str, str, str]]:
    """Each address with its entry in a header, which may give a name alone, or list other people too."""
    parts = [header] if ";" in header else _PART.findall(header)
    entries = list(chain.from_iterable(map(_entries, parts)))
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
