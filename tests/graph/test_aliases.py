import pytest
from hypothesis import given
from hypothesis import strategies as st

from tag_core.base.errors import TagError
from tag_core.graph.identity.names import Name, personal_name

BOSS = "boss@firm.com"


def sends(*headers):
    return [(header, BOSS) for header in headers]


def exchange(address, display, login, site="HQ"):
    return address, BOSS, {"from_header": f"{display} </O=FIRM/OU={site}/CN=RECIPIENTS/CN={login}>"}


def merged(network):
    return [sorted(addresses) for addresses in network.people["addresses"].to_pylist() if len(addresses) > 1]


ONE_PERSON = {
    "name in either order": sends("Ann B Roe <ann.roe@firm.com>", '"Roe, Ann B." <b..roe@firm.com>'),
    "accents": sends("José Núñez <jose.nunez@firm.com>", "JOSE NUNEZ <jnunez@mail.firm.com>"),
    "receive-only": [("Ann Roe <ann.roe@firm.com>", "x@y.com"), ("x@y.com", "Ann Roe <aroe@firm.com>")],
    "directory entry": [
        exchange("ann@firm.com", "Roe, Ann", "AR1"),
        exchange("b@firm.com", "Roe, Annie", "ar1"),
    ],
    "login": [exchange("ann.roe@firm.com", "Roe, Ann", "AROE"), (BOSS, "aroe@firm.com")],
    "short first name": sends("Ben Roe <ben.roe@firm.com>", "Benjamin Roe <benjamin.roe@firm.com>"),
    "tag": [("Ann Roe <ar@gmail.com>", BOSS), (BOSS, "ar+shop@gmail.com")],
    "names between semicolons": [
        ("Ann Roe <ann.roe@firm.com>", BOSS),
        (BOSS, "aroe@firm.com, cdoe@firm.com", {"to_header": "Roe, Ann; Doe, Cy"}),
    ],
    "firm after the name": [
        ("Ann B Roe <ann.roe@firm.com>", BOSS),
        *[(BOSS, "Ann Roe <aroe@firm.com>")] * 4,
        (BOSS, '"Ann Roe, Firm" <aroe@firm.com>'),
    ],
    "names without addresses": [
        ("Ann Roe <ann.roe@firm.com>", BOSS),
        (BOSS, "cdoe@firm.com, aroe@firm.com", {"to_header": "Ann Roe, Ed Poe, Cy Doe"}),
    ],
}

TWO_PEOPLE = {
    "middle initials": sends("Ann B Roe <ann.roe@firm.com>", "Ann C Roe <aroe@firm.com>"),
    "could be either": sends(
        "Ann B Roe <broe@firm.com>", "Ann C Roe <croe@firm.com>", "Ann Roe <aroe@firm.com>"
    ),
    "entries": [
        exchange("ann.roe@firm.com", "Roe, Ann", "AROE"),
        exchange("aroe@firm.com", "Roe, Ann", "AROE2"),
    ],
    "sites": [
        exchange("roe@firm.com", "Roe, Ann", "AR"),
        exchange("ann.roe@firm.com", "Roe, Ann", "AR", "UK"),
    ],
    "initial and surname": sends("Ann Roe <ann.roe@firm.com>", "Al Roe <aroe@firm.com>"),
    "numbered": sends("Ann Roe <ann.roe@firm.com>", "Ann Roe <ann.roe2@firm.com>"),
    "father and son": sends("Al Roe <al.roe@firm.com>", "Al Roe Jr. <aroe@firm.com>"),
    "other organisation": sends("Ann Roe <ann.roe@firm.com>", "Ann Roe <ann.roe@firm.net>"),
    "under a registry": sends("Ann Roe <ann.roe@one.co.uk>", "Ann Roe <ann.roe@two.co.uk>"),
    "branches": sends("Ann Roe <ann.roe@uk.firm.com>", "Ann Roe <ann.roe@us.firm.com>"),
    "public provider": sends("Ann Roe <ann.roe@hotmail.com>", "Ann Roe <aroe@hotmail.com>"),
    "assistant": sends("Ann Roe <ann.roe@firm.com>", "Ann Roe <cy.doe@firm.com>"),
    "assistant's entry": [
        exchange("ann.roe@firm.com", "Roe, Ann", "AROE"),
        exchange("cy.doe@firm.com", "Roe, Ann", "AROE"),
    ],
    "list rewrites From": sends("Ann Roe <ann.roe@firm.com>", "Ann Roe <talk@firm.com>"),
    "team": sends("Sales Team <sales.team@firm.com>", "Sales Team <steam@firm.com>"),
    "write to each other": [
        ("Ann Roe <ann.roe@firm.com>", "aroe@firm.com"),
        *sends("Ann Roe <aroe@firm.com>"),
    ],
    "addressed together": [
        *sends("Ann Roe <ann.roe@firm.com>", "Ann Roe <aroe@firm.com>"),
        (BOSS, "ann.roe@firm.com, aroe@firm.com"),
    ],
    "someone else's login": [
        exchange("ann.roe@firm.com", "Roe, Ann", "AROE"),
        (BOSS, "Al Roe <aroe@firm.com>"),
    ],
    "look-alike at a login": [
        exchange("dan.roe@firm.com", "Roe, Dan", "DROE"),
        *sends("Dana Roe <droe@firm.com>"),
    ],
    "short for either": sends("Chris Roe <chris.roe@firm.com>", "Christine Roe <christine.roe@firm.com>"),
    "common surname": sends(
        "Ben Roe <ben.roe@firm.com>",
        "Benjamin Roe <broe@firm.com>",
        *(f"{n} Roe <{n}@firm.com>" for n in ("Al", "Cy", "Di")),
    ),
    "no header evidence": sends("ann.roe@firm.com", "ann_roe@firm.com"),
}


@pytest.mark.parametrize("case", ONE_PERSON)
def test_aliases_are_merged_with_a_reason(build, case):
    network = build(*ONE_PERSON[case])
    [row] = network.merges.to_pylist()
    assert merged(network) == [sorted([row["person"], row["address"]])]
    assert row["reason"]
    assert not merged(build(*ONE_PERSON[case], merge_aliases=False))


@pytest.mark.parametrize("case", TWO_PEOPLE)
def test_look_alikes_stay_apart(build, case):
    assert merged(build(*TWO_PEOPLE[case])) == []


def test_the_main_address_sends_and_is_well_formed(build):
    mails = sends(*["Ann B Roe <b..roe@firm.com>"] * 3, "Ann Roe <roe@firm.com>")
    network = build(*mails, *[(BOSS, "Ann Roe <aroe@firm.com>")] * 9)
    assert network.people.select(["person", "name", "addresses"]).to_pylist()[1] == {
        "person": "roe@firm.com",
        "name": "Ann Roe",
        "addresses": ["roe@firm.com", "aroe@firm.com", "b..roe@firm.com"],
    }


def test_the_user_forces_merges_of_any_addresses(build):
    network = build(("1", "2"), ("3", "2"), ("4", "2"), merge=[("1", "3"), ("3", "4")], merge_aliases=False)
    assert merged(network) == [["1", "3", "4"]]
    reasons = ["listed in the merges file", "listed in the merges file, through 3"]
    assert network.merges["reason"].to_pylist() == reasons


def test_no_chain_of_merges_joins_addresses_ruled_apart(build):
    mails = sends("Ann Roe <ann.roe@firm.com>", "Ann Roe <aroe@firm.com>", "Ann Roe <roe@firm.com>")
    assert len(merged(build(*mails))[0]) == 3
    assert merged(build(*mails, apart=[("aroe@firm.com", "roe@firm.com")])) == [
        ["ann.roe@firm.com", "aroe@firm.com"]
    ]


@pytest.mark.parametrize(
    ("rulings", "message"),
    [
        (
            {"merge": [("a", "b"), ("b", "c")], "apart": [("a", "c")]},
            "both joins . and . and keeps them apart",
        ),
        ({"merge": [("a", "typo")]}, "in no message: typo"),
        ({"apart": [("a", "a")]}, "apart from itself"),
    ],
)
def test_impossible_rulings_are_named(build, rulings, message):
    with pytest.raises(TagError, match=message):
        build(("a", "b, c"), **rulings)


@pytest.mark.parametrize(
    ("display", "name"),
    [
        ("Roe Jr., Dr. Ann B. (Legal)", Name("ann", "roe", "b", "jr")),
        ("Ann O'Roe/HQ/Firm@Firm", Name("ann", "oroe")),
        ("B. Ann Roe", Name("ann", "roe", "b")),
        ("Ann", None),
        ("Ann Roe via Talk", None),
    ],
)
def test_personal_names(display, name):
    assert personal_name(display) == name


@given(st.lists(st.text('ab Roe,;<>"@/=(.é', max_size=30), min_size=4, max_size=4))
def test_garbled_headers_lose_no_address(build, headers):
    network = build(
        ("aroe@f.com", "b.roe@f.com", {"from_header": headers[0], "to_header": headers[1]}),
        ("b.roe@f.com", "c", {"from_header": headers[2], "to_header": headers[3]}),
    )
    assert sorted(network.people["addresses"].combine_chunks().flatten().to_pylist()) == [
        "aroe@f.com",
        "b.roe@f.com",
        "c",
    ]


ENTRY = "/O=EXCHANGELABS/OU=HQ/CN=RECIPIENTS/CN=7F3A"
WRAPPED = "IMCEAEX-_O=EXCHANGELABS_OU=HQ_CN=RECIPIENTS_CN=7F3A@namprd01.outlook.com"


@pytest.mark.parametrize("written", [ENTRY, WRAPPED])
def test_an_exchange_name_joins_the_one_address_of_that_name_in_its_firm(build, written):
    def people(*addresses):
        mails = [(f"Ann Roe <{address}>", "bo@f.com") for address in (written, *addresses)]
        return {row["person"]: len(row["addresses"]) for row in build(*mails).people.to_pylist()}

    assert people("ann.roe@f.com", "ann.roe@other.com")["ann.roe@f.com"] == 2
    assert written.lower() in people("ann.roe@other.com")
    assert written.lower() in people("ann.roe@f.com", "ann.roe2@f.com")


def test_one_directory_entry_does_not_join_two_firms(build):
    shown = {"from_header": f"Roe, Ann <{ENTRY}>"}
    network = build(
        *[(address, "bo@f.com", shown) for address in ("aroe@f.com", "aroe@g.com", "aroe@gmail.com")]
    )
    assert merged(network) == []


def test_an_exchange_name_with_no_display_name_joins_its_entry(build):
    network = build(("ann@f.com", WRAPPED, {"from_header": f"Roe, Ann <{ENTRY}>"}), ("bo@f.com", ENTRY))
    assert network.people["person"].to_pylist() == ["ann@f.com", "bo@f.com"]
