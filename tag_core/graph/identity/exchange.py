"""People whom some mail names only by their entry in an Exchange directory, with no mail address."""

import re
from collections import Counter, defaultdict
from collections.abc import Iterator, Mapping
from functools import partial

from tag_core.graph.identity.merging import Merge
from tag_core.graph.identity.names import is_mail_address, organisation, spells
from tag_core.graph.identity.namesakes import Contacts, grouped
from tag_core.graph.identity.profiles import Profile


def entry_merges(profiles: Mapping[str, Profile]) -> Iterator[Merge]:
    """Addresses of one entry and surname. Two firms can have the same entry, so theirs stay apart."""
    listed = {address: (p.entry, p.name.last) for address, p in profiles.items() if p.entry and p.name}
    for (entry, _), group in grouped(listed, listed.__getitem__).items():
        firms = grouped(
            (address for address in group if is_mail_address(address)), partial(_firm, entry=entry)
        )
        parts = [group] if len(firms) < 2 else [*firms.values(), [a for a in group if not is_mail_address(a)]]
        for part in parts:
            yield from (Merge(part[0], other, f"same directory entry ({entry})") for other in part[1:])


def unaddressed_merges(profiles: Mapping[str, Profile], contacts: Contacts) -> Iterator[Merge]:
    """An entry with no address, and the only address of that name in the directory's own organisation."""
    addressed = {p.entry for address, p in profiles.items() if p.entry and is_mail_address(address)}
    alone = {a: p for a, p in profiles.items() if p.entry and p.name and p.entry not in addressed}
    if not alone:
        return
    homes = _homes(profiles, contacts)
    entries, holders = defaultdict(set), defaultdict(list)
    for address, profile in profiles.items():
        if profile.name and address in alone:
            entries[profile.name[:2], homes.get(_directory(profile))].add(profile.entry)
        elif profile.name and is_mail_address(address):
            holders[profile.name[:2], organisation(address)].append(address)
    for address, profile in alone.items():
        name = profile.name
        key = (name and name[:2], homes.get(_directory(profile)))
        if name and len(entries[key]) == 1 and len(holders[key]) == 1:
            (other,) = holders[key]
            called = profiles[other].name or name
            differ = any(len({*values} - {""}) > 1 for values in zip(name, called, strict=True))
            wrote = contacts.wrote_to(address, other) and contacts.wrote_to(other, address)
            if spells(other, name) and not (
                differ or wrote or profiles[other].entry or profiles[other].disputed
            ):
                yield Merge(
                    other, address, f"only address with the name of a directory entry ({profile.entry})"
                )


def _directory(profile: Profile) -> str:
    return profile.entry.partition("/")[0]


def _firm(address: str, entry: str) -> str:
    """An address's organisation. Domains that are named after the directory count as one."""
    domain = organisation(address)
    return "" if domain and _is_named_after(domain, entry.partition("/")[0]) else domain or address


def _is_named_after(domain: str, directory: str) -> bool:
    return re.sub(r"\W", "", domain.partition(".")[0]) == re.sub(r"\W", "", directory)


def _homes(profiles: Mapping[str, Profile], contacts: Contacts) -> dict[str, str]:
    """The organisation of each directory: that of its addresses, or else of their correspondents."""
    listed = (address for address, profile in profiles.items() if profile.entry)
    homes = {}
    for directory, members in grouped(listed, lambda address: _directory(profiles[address])).items():
        witnesses = list(filter(is_mail_address, members)) or filter(
            is_mail_address, contacts.correspondents(members)
        )
        votes = Counter(filter(None, map(organisation, witnesses)))
        ranked = sorted(
            votes, key=lambda domain: (not _is_named_after(domain, directory), -votes[domain], domain)
        )
        if ranked and (_is_named_after(ranked[0], directory) or 2 * votes[ranked[0]] > votes.total()):
            homes[directory] = ranked[0]
    return homes
