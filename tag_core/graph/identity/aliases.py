"""Which addresses the headers show to be one person's. A wrong merge is worse than a missed one."""

import re
from collections.abc import Iterator, Mapping

from tag_core.graph.identity.exchange import entry_merges, unaddressed_merges
from tag_core.graph.identity.merging import Merge
from tag_core.graph.identity.names import Name, in_full, organisation, spells
from tag_core.graph.identity.namesakes import Contacts, grouped, name_merges
from tag_core.graph.identity.profiles import Profile


def alias_merges(profiles: Mapping[str, Profile], contacts: Contacts) -> Iterator[Merge]:
    """The strongest evidence first."""
    yield from entry_merges(profiles)
    yield from _by_login(profiles)
    yield from _by_tag(profiles)
    yield from name_merges(profiles, contacts)
    yield from unaddressed_merges(profiles, contacts)


def _by_login(profiles: Mapping[str, Profile]) -> Iterator[Merge]:
    """An address named after a directory entry, as aroe@ is after /cn=aroe."""
    listed = (address for address, profile in profiles.items() if profile.entry and organisation(address))
    holders = grouped(listed, lambda a: (profiles[a].entry.rpartition("/")[2], organisation(a)))
    for address, profile in profiles.items():
        found = holders.get((address.rpartition("@")[0], organisation(address)))
        if not found or profile.entry or profile.shared or len({profiles[a].entry for a in found}) > 1:
            continue
        holder = profiles[found[0]]
        if holder.name and spells(address, holder.name) and _may_be(profile, holder.name):
            yield Merge(found[0], address, f"address is the login of a directory entry ({holder.entry})")


def _may_be(profile: Profile, name: Name) -> bool:
    """Others may get a first name roughly right, but senders know their own."""
    called = profile.name
    if called is None:
        return True
    if called.last != name.last or (called.middle and name.middle and called.middle != name.middle):
        return False
    roughly = called.first[:4].startswith(name.first[:4]) or name.first.startswith(called.first)
    return in_full(called.first) == in_full(name.first) or (roughly and not profile.self_named)


def _by_tag(profiles: Mapping[str, Profile]) -> Iterator[Merge]:
    """ann+news@ is delivered to ann@."""
    for address, profile in profiles.items():
        plain = re.sub(r"\+[^@]*@", "@", address) if "+" in address else address
        holder = profiles.get(plain) if plain != address else None
        if (
            holder
            and holder.name
            and not (holder.disputed or profile.shared)
            and _may_be(profile, holder.name)
        ):
            yield Merge(plain, address, "same address with a +tag")
