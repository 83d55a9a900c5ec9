"""The synthetic criminal sample: field reports on a chain of command and the town around it.

It has the size of the Ali Baba network in the TAG paper, and nothing else of it.
"""

from datetime import date, timedelta
from itertools import combinations
from pathlib import Path
from random import Random
from xml.sax.saxutils import escape

from tag_core.base.store import replacing
from tag_core.samples.wording import filled, invented_names

PEOPLE = 635
EDGES = 775
_LIEUTENANTS = 3
_SUSPECTS = 18  # person 0 leads, the lieutenants follow, and the rest answer to a lieutenant
_CONTACTS = 50  # of the suspects, among the townspeople

_WORDS = {
    "place": "the market|the harbour|a cafe|the station|a garage|the clinic|a warehouse|the school",
    "goods": "crates|fuel|phones|spare parts|fertiliser|textiles",
}
# Patterns for two people, A and B, and then for three.
_ORDERS = [
    "A told B to {move|hide|collect} the {goods} {at night|before the patrol}.",
    "B reported to A that {the route is clear|the money has arrived|the target is watched}.",
    "A handed B {cash|false papers|a new phone} near {place}.",
]
_SHADY = [
    "A paid B in cash for {goods}.",
    "A and B {argued|talked quietly|met after dark} at {place}.",
    "A asked B about {renting a van|guard shifts|an empty flat}.",
]
_ORDINARY = [
    "A {sold|delivered} {goods} to B.",
    "A {met|had tea with|was seen with} B at {place}.",
    "A is {a cousin|a neighbour|the landlord|an old classmate} of B.",
    "A works with B at {place}.",
    "A phoned B about {a wedding|a loan|a job|a football match}.",
]
_GROUP = ["A, B and C {shared a meal|were seen together|unloaded a van} at {place}."]


def write_criminal(path: Path, seed: int) -> list[tuple[str, str]]:
    """Write the XML, and return each suspect's id and name."""
    random = Random(seed)
    names = invented_names(PEOPLE, random)
    ids = [f"p{number:03}" for number in random.sample(range(1, PEOPLE + 1), PEOPLE)]
    roster = sorted(f'<person id="{i}" name="{name}"/>' for i, name in zip(ids, names, strict=True))
    groups = _groups(random)
    random.shuffle(groups)
    reports = []
    for number, group in enumerate(groups, 1):
        text = escape(filled(random.choice(_patterns(group, random)), _WORDS, random))
        tags = {x: f'<person ref="{ids[p]}">{names[p]}</person>' for x, p in zip("ABC", group, strict=False)}
        words = (tags[word[0]] + word[1:] if word.rstrip(",.") in tags else word for word in text.split())
        day = date(2023, 1, 1) + timedelta(days=number // 2)
        reports.append(f'<report id="r{number:03}" date="{day}"><text>{" ".join(words)}</text></report>')
    lines = [
        '<?xml version="1.0" encoding="UTF-8"?>',
        "<!-- Synthetic: every person and event is invented. -->",
        *["<case>", "<roster>", *roster, "</roster>", "<reports>", *reports, "</reports>", "</case>"],
    ]
    with replacing(path) as scratch:
        scratch.write_bytes("\n".join(lines).encode() + b"\n")
    return list(zip(ids[:_SUSPECTS], names[:_SUSPECTS], strict=True))


def _groups(random: Random) -> list[tuple[int, ...]]:
    """The people of each report. Together they make one connected graph of exactly EDGES pairs."""
    groups: list[tuple[int, ...]] = []
    pairs: set[tuple[int, ...]] = set()

    def report(*people: int) -> None:
        new = set(combinations(sorted(people), 2)) - pairs
        if len(set(people)) == len(people) and len(pairs) + len(new) <= EDGES:
            groups.append(people)
            pairs.update(new)

    for member in range(1, _SUSPECTS):
        superior = 0 if member <= _LIEUTENANTS else 1 + member % _LIEUTENANTS
        for _ in range(random.randint(1, 3)):
            report(superior, member)
        if member > 2 * _LIEUTENANTS and random.random() < 0.4:
            report(superior, member, member - _LIEUTENANTS)
    report(_SUSPECTS - 1, _SUSPECTS)
    known = [_SUSPECTS]  # each townsperson once for each acquaintance, so that some become well known
    for newcomer in range(_SUSPECTS + 1, PEOPLE):
        friend = random.choice(known)
        report(friend, newcomer)
        known += [friend, newcomer] if random.random() < 0.6 else [newcomer]
    for _ in range(_CONTACTS):
        report(random.randrange(1, _SUSPECTS), random.choice(known))
    acquainted = [group for group in groups if min(group) >= _SUSPECTS]
    while len(pairs) < EDGES:
        pair = random.choice(acquainted)
        report(*(pair if random.random() < 0.5 else pair[:1]), random.choice(known))
    return groups


def _patterns(group: tuple[int, ...], random: Random) -> list[str]:
    """Suspects are often seen doing ordinary things, and townspeople sometimes shady ones."""
    if len(group) == 3:
        return _GROUP
    suspects = sum(person < _SUSPECTS for person in group)
    odds = [(0, 1, 9), (0, 1, 1), (5, 3, 2)][suspects]
    return random.choices([_ORDERS, _SHADY, _ORDINARY], odds)[0]
