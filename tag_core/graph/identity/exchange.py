"""People whom some mail names only by their entry in an Exchange directory, with no mail address."""

import re
from collections import Counter
from collections.abc import Iterator, Mapping
from functools import partial

from tag_core.graph.identity.merging import Merge
from tag_core.graph.identity.names import is_mail_address, organisation, spells
from tag_core.graph.identity.namesakes import Contacts, grouped
from tag_core.graph.identity.profiles import Profile
from tag_core.graph.identity.sightings import directory_entry


def entry_merges(profiles: Mapping[str, Profile]) -> Iterator[Merge]:
    """Addresses of one entry and surname. Two firms can have the same entry, so theirs stay apart."""
    listed = {address: (p.entry, p.name.last) for address, p in profiles.items() if p.entry and p.name}
    nameless = grouped((a for a in profiles if not is_mail_address(a) and a not in listed), directory_entry)
    groups = grouped(listed, listed.__getitem__)
    surnames = Counter(entry for entry, _ in groups)
    groups |= {(entry, ""): [] for entry in nameless if entry and not surnames[entry]}
    for (entry, _), group in groups.items():
        group += nameless.get(entry, []) if surnames[entry] < 2 else []
        firms = grouped(
            (address for address in group if is_mail_address(address)), partial(_firm, entry=entry)
        )
        parts = [group] if len(firms) < 2 else [*firms.values(), [a for a in group if not is_mail_address(a)]]
        for part in parts:
            yield from (Merge(part[0], other, f"same directory entry ({entry})") for other in part[1:])


def unaddressed_merges(profiles: Mapping[str, Profile], contacts: Contacts) -> Iterator[Merge]:
    """An entry with no address, and the only address of that name in the directory's own organisation."""
    addressed = {p.entry for address, p in profiles.items() if p.entry and is_mail_address(address)}
    names = {address: profile.name for address, profile in profiles.items() if profile.name}
    alone = [a for a in names if profiles[a].entry and profiles[a].entry not in addressed]
    if not alone:
        return
    homes = _homes(profiles, contacts)
    holders = grouped(filter(is_mail_address, names), lambda a: (names[a][:2], organisation(a)))
    for key, group in grouped(
        alone, lambda a: (names[a][:2], homes.get(_directory(profiles[a]), "?"))
    ).items():
        entry, *other_entries = {profiles[address].entry for address in group}
        if other_entries or len(holders.get(key, ())) != 1:
            continue
        (holder,) = holders[key]
        if profiles[holder].entry or profiles[holder].disputed or not spells(holder, names[holder]):
            continue
        for address in group:
            differ = any(
                len({*values} - {""}) > 1 for values in zip(names[address], names[holder], strict=True)
            )
            if not differ and not (contacts.wrote_to(address, holder) and contacts.wrote_to(holder, address)):
                yield Merge(holder, address, f"only address with the name of a directory entry ({entry})")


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
