import pytest


def marked(network, mark):
    return network.people.filter(network.people[mark])["person"].to_pylist()


def test_automated_senders(build):
    feed = [("feed@f.com", "a@f.com", {"subject": f"Prices at {hour}:00"}) for hour in range(40)]
    talk = [("a@f.com", "b@f.com", {"subject": subject}) for subject in ["Re: lunch", "", None] * 40]
    others = [("no-reply@g.com", "a@f.com"), ("shop@g.com", "a@f.com", {"bulk": True})]
    others += [("b@f.com", "a@f.com", {"bulk": away}) for away in (True, False, False)]
    assert marked(build(*feed, *talk, *others), "automated") == ["feed@f.com", "no-reply@g.com", "shop@g.com"]


def test_role_accounts(build):
    relayed = [(f"Ann {name} <relay@f.com>", "a@f.com") for name in ("Roe", "Doe", "Poe", "Low", "Coe")]
    network = build(
        *relayed,
        ("Al Roe <roe-legal@f.com>", ""),
        ("a@f.com", "info@f.com, legal.team@f.com, rosales@f.com, a+news@g.com"),
    )
    assert marked(network, "role_account") == ["info@f.com", "legal.team@f.com", "relay@f.com"]


@pytest.mark.parametrize(
    ("inbox", "sent"),
    [
        ("dump/x/inbox/1.", "dump/x/sent_items/1."),
        ("x.pst/Top/Deals/1", "x.pst/Top/Old/1"),
        ("x/cur/1", "x/cur/2"),
    ],
)
def test_the_owner_of_a_mailbox_is_not_the_assistant_who_wrote_from_it(build, inbox, sent):
    mails = [(f"p{n}", "chief", {"sources": [inbox]}) for n in range(6)]
    mails += [("assistant", f"p{n}", {"sources": [sent]}) for n in range(4)]
    assert marked(build(*mails), "mailbox_owner") == ["chief"]


def test_a_table_of_messages_is_nobodys_mailbox(build):
    assert not marked(build(*[("a", "b", {"sources": ["calls.csv"]})] * 9), "mailbox_owner")


def test_an_account_named_for_a_thing_is_a_role_account_and_a_person_is_not(build):
    talk = [(f"p{n}@f.com", "a@f.com", {"subject": "The copy room will mark the price"}) for n in range(3)]
    names = ["Copy Room", "Copyroom", "Mark Price", "Mark Osei", "Mark Tanaka", "Price", "Ifeoma Room"]
    network = build(*talk, *[(f"{name} <{name.replace(' ', '.')}@f.com>", "a@f.com") for name in names])
    assert marked(network, "role_account") == ["copy.room@f.com", "copyroom@f.com"]


def test_assistants_write_from_a_sent_folder_or_on_behalf(build):
    chief, sent = "Ann Roe <ann@f.com>", {"sources": ["dump/7/sent/1"]}
    mails = [(f"p{n}@f.com", chief, {"sources": ["dump/7/inbox/1"]}) for n in range(20)]
    mails += [("Bo Ek <bo@f.com>", "p1@f.com", sent), ("Annie Roe <a.r@f.com>", "p1@f.com", sent)] * 5
    mails += [("Cy Low <cy@f.com>", "di@f.com", {"sent_by": "di@f.com"})] * 5
    mails += [("Ed Poe <ed@f.com>", "p1@f.com", sent)]
    people = build(*mails).people.select(["person", "writes_for"]).drop_null()
    assert people.to_pydict() == {"person": ["bo@f.com", "di@f.com"], "writes_for": ["ann@f.com", "cy@f.com"]}


def test_own_mail_is_missing_for_someone_who_is_only_written_to(build):
    mails = (
        [("a", "quiet, busy"), ("no-reply@f.com", "watcher")] * 20 + [("busy", "a")] * 3 + [("quiet", "a")]
    )
    assert marked(build(*mails), "mail_missing") == ["quiet"]


def test_everyone_is_listed_first_name_first_whatever_the_scope(build):
    network = build(("a@f.com", 'b@f.com, "Roe, Ann B." <ann@g.com>'), domains=["f.com"])
    assert network.everyone.select(["person", "name", "in_scope", "received"]).to_pylist()[1] == {
        "person": "ann@g.com", "name": "Ann B. Roe", "in_scope": False, "received": 1,
    }  # fmt: skip


def test_a_mailbox_holds_all_its_folders(build):
    paths = ["ann/inbox/1"] * 5 + ["ann/deals/old/1", "loose/1"]
    (box,) = build(
        *[(f"p{n}", "ann", {"sources": [path]}) for n, path in enumerate(paths)]
    ).mailboxes.to_pylist()
    assert box == {"mailbox": "ann/", "owner": "ann", "rows": [0, 1, 2, 3, 4, 5]}
