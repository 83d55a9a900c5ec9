from datetime import UTC, datetime

import pytest
from hypothesis import given
from hypothesis import strategies as st
from pydantic import ValidationError

from tag_core.base.errors import TagError
from tag_core.graph.build import build_network
from tag_core.graph.network import Network
from tag_core.graph.settings import Scope


def people(network):
    return network.people["person"].to_pylist()


def links(network):
    names = people(network)
    return [
        (names[link["source"]], names[link["target"]], link["mail"]) for link in network.links.to_pylist()
    ]


def on(*moment):
    return {"date": datetime(*moment, tzinfo=UTC)}


def test_everyone_is_kept_by_default(build):
    network = build(("a", "a, b"), ("spammer", ""), ("diarist", "diarist"), (None, "loner"), (None, "a, c"))
    assert people(network) == ["a", "b", "c", "diarist", "loner", "spammer"]
    assert links(network) == [("a", "b", 0), ("a", "c", 3), ("c", "a", 3)]
    assert network.mail.drop_columns("date").to_pydict() == {
        "row": [0, 1, 2, 4],
        "sender": [0, 5, 3, -1],
        "audience": [1, 0, 0, 2],
    }
    assert network.account["messages"] == {"found": 5, "kept": 4, "left_out": {"no_sender_or_link": 1}}


def test_a_domain_holds_its_subdomains_and_anyone_with_an_address_in_it(build):
    mails = [("a@f.com", "b@uk.f.com, c@off.com, d@f.com.org, home@x.org"), ("a@f.com", "c@off.com")]
    mails += [("home@x.org", "c@off.com"), ("c@off.com", "work@f.com")]
    network = build(*mails, domains=["@F.com"], merge=[("home@x.org", "work@f.com")])
    assert people(network) == ["a@f.com", "b@uk.f.com", "home@x.org"]
    assert network.mail.select(["row", "audience"]).to_pylist() == [{"row": 0, "audience": 4}]


def test_two_way_counts_other_people_in_scope_after_merging(build):
    mails = [
        ("a@f.com", "b@f.com, deaf@f.com"),
        ("b2@f.com", "a@f.com"),
        ("deaf@f.com", "deaf@f.com, x@y.com"),
    ]
    network = build(*mails, domains=["f.com"], two_way=True, merge=[("b@f.com", "b2@f.com")])
    assert people(network) == ["a@f.com", "b2@f.com"]
    assert network.account["people"]["left_out"] == {"outside_domains": 1, "not_two_way": 1}


def test_a_date_range_holds_both_of_its_days(build):
    mails = [("early", "a", on(2020, 1, 31, 23, 59)), ("a", "b", on(2020, 2, 1))]
    mails += [
        ("b", "c", on(2020, 2, 2, 23, 59)),
        ("a", "late", on(2020, 2, 3)),
        ("a", "never", {"date": None}),
    ]
    network = build(*mails, since="2020-02-01", until="2020-02-02")
    assert people(network) == ["a", "b", "c"]
    assert network.account["messages"]["left_out"] == {
        "undated": 1,
        "outside_dates": 2,
        "no_sender_or_link": 0,
    }


@pytest.mark.parametrize(
    ("scope", "message"),
    [
        ({"domains": ["other.com"]}, r"scope.domains \(other.com\)"),
        ({"domains": ["f.com"]}, r"no message is in scope: scope.domains"),
        ({"two_way": True}, "scope.two_way"),
        ({"since": "2021-01-01"}, r"scope.since \(2021-01-01\): they run from 2020-01-01"),
    ],
)
def test_an_empty_scope_names_the_setting(build, scope, message):
    with pytest.raises(TagError, match=message):
        build(("a@f.com", "b@g.com"), **scope)


@pytest.mark.parametrize(
    "scope",
    [
        {"since": 2001},
        {"until": "1/2/2001"},
        {"since": "2002-01-01", "until": "2001-01-01"},
        {"domains": ["a@f.com"]},
    ],
)
def test_a_doubtful_scope_is_refused(scope):
    with pytest.raises(ValidationError):
        Scope(**scope)


ADDRESS = st.sampled_from(
    ["a@f.com", "b@f.com", "c@f.com", "Al Roe <aroe@f.com>", "Al Roe <roe@f.com>", "x@y.org"]
)
MAILS = st.lists(st.tuples(st.none() | ADDRESS, st.lists(ADDRESS, max_size=4).map(", ".join)), max_size=12)


@given(MAILS, st.booleans(), st.randoms(use_true_random=False))
def test_counts_add_up_and_the_order_of_edges_is_irrelevant(tables, mails, narrow, random):
    messages, edges = tables([("a@f.com", "b@f.com"), ("b@f.com", "a@f.com"), *mails])
    scope = Scope(domains=["f.com"] * narrow, two_way=narrow)
    network = build_network(messages, edges, scope)
    for kind, kept in (("people", len(network)), ("messages", network.mail.num_rows)):
        assert kept + sum(network.account[kind]["left_out"].values()) == network.account[kind]["found"]
    assert people(network) == sorted(people(network))
    assert len(set(links(network))) == network.links.num_rows
    assert not network.counts.diagonal().any()
    assert (network.received.sum(axis=0) <= network.mail["audience"].to_numpy()).all()
    assert build_network(messages, edges.take(random.sample(range(len(edges)), len(edges))), scope) == network


def test_a_saved_network_loads_back(build, tmp_path):
    network = build(("a", "b"), (None, "b, c"))
    network.save(tmp_path)
    assert Network.load(tmp_path) == Network(network.people, network.mail, network.links)
