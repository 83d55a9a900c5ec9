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
