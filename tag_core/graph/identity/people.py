"""From addresses to people."""

from dataclasses import dataclass

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from tag_core.base.errors import TagError
from tag_core.graph.columns import Columns
from tag_core.graph.identity.aliases import alias_merges
from tag_core.graph.identity.merging import Rulings, join, reasons
from tag_core.graph.identity.names import first_name_first, is_mail_address
from tag_core.graph.identity.namesakes import Contacts
from tag_core.graph.identity.profiles import Profile, profile
from tag_core.graph.identity.sightings import sightings
from tag_core.graph.settings import GraphSettings
from tag_core.graph.traffic import Traffic

MERGES = pa.schema([("person", pa.string()), ("address", pa.string()), ("reason", pa.string())])


@dataclass(frozen=True)
class Identities:
    person: np.ndarray  # per address, the number of its person
    people: pa.Table  # person, name and addresses, sorted by person
    shared: np.ndarray  # per address, whether mail leaves it under many names
    merges: pa.Table


def identify(
    messages: Columns, addresses: pa.Array, traffic: Traffic, settings: GraphSettings, rulings: Rulings
) -> Identities:
    seen = sightings(messages)
    ruled = sorted({address for pair in rulings.merge + rulings.apart for address in pair})
    wanted = pc.or_(
        pc.match_substring_regex(addresses, "@|^/o="), pc.is_in(addresses, pa.array([*seen, *ruled], "str"))
    )
    number = dict(
        zip(addresses.filter(wanted).to_pylist(), pc.indices_nonzero(wanted).to_pylist(), strict=True)
    )
    if unknown := [address for address in ruled if address not in number]:
        raise TagError(f"the merges file names addresses that are in no message: {', '.join(unknown[:10])}")
    profiles = {address: profile(address, seen.pop(address, {})) for address in number}
    proposed = alias_merges(profiles, Contacts(traffic, number)) if settings.merge_aliases else ()
    sent, received = traffic.count(traffic.sender), traffic.count(traffic.target)

    def standing(address: str) -> tuple[bool, bool, bool, int, str]:
        """The main address is a real one, sends, is plain, and is the busiest of those."""
        place, malformed = number[address], address[0] in ".'" or ".." in address or "+" in address
        return (
            not is_mail_address(address),
            not sent[place],
            malformed,
            -sent[place] - received[place],
            address,
        )

    main = np.arange(len(addresses))
    rows = []
    for tree in join(proposed, rulings):
        person = min((address for merge in tree for address in merge[:2]), key=standing)
        for address, reason in reasons(tree, person).items():
            main[number[address]] = number[person]
            rows.append({"person": person, "address": address, "reason": reason})
    merges = pa.Table.from_pylist(rows, MERGES).sort_by([("person", "ascending"), ("address", "ascending")])
    shared = np.zeros(len(addresses), bool)
    shared[[number[address] for address, found in profiles.items() if found.shared]] = True
    return Identities(*_people(addresses, main, profiles), shared, merges)


def _people(
    addresses: pa.Array, main: np.ndarray, profiles: dict[str, Profile]
) -> tuple[np.ndarray, pa.Table]:
    """`main` holds each address's main address, which comes first in its person's list."""
    is_main = main == np.arange(len(main))
    person = (np.cumsum(is_main, dtype=np.int32) - 1)[main]
    listed = addresses.take(np.lexsort((~is_main, person)))
    starts = np.concatenate([[0], np.cumsum(np.bincount(person))])
    displays = {
        address: first_name_first(found.display) for address, found in profiles.items() if found.display
    }
    display = pc.index_in(listed, pa.array(list(displays), pa.string())).fill_null(-1).to_numpy()
    places = np.where(display >= 0, np.arange(len(listed)), len(listed))
    first_named = np.append(display, len(displays))[np.minimum.reduceat(places, starts[:-1])]
    return person, pa.table(
        {
            "person": addresses.filter(is_main),
            "name": pa.array([*displays.values(), ""]).take(first_named),
            "addresses": pa.ListArray.from_arrays(starts.astype(np.int32), listed),
        }
    )
