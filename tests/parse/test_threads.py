from collections import defaultdict

import pytest

from tests.parse.test_merge import after


@pytest.fixture
def threads(mail, saved, parsed):
    """The threads of mails that are sent a day apart, each as a string of their numbers."""

    def threads(*mails):
        files = {
            str(n): mail(f"Text {n}", **{"Date": after(24 * n), **fields}) for n, fields in enumerate(mails)
        }
        messages = sorted(parsed(saved(files)).messages, key=lambda message: message["date"])
        found = defaultdict(list)
        for message in messages:
            found[message["thread"]].append(message)
        assert all(thread == members[0]["message"] for thread, members in found.items())
        return sorted("".join(message["sources"][0] for message in members) for members in found.values())

    return threads


def test_reply_headers_count_for_more_than_subjects(threads):
    assert threads(
        {"Message_ID": "<0@x>"},
        {"Subject": "Other words", "In_Reply_To": "<0@x>"},
        {"Subject": "Re: Plan", "References": "<lost@x> <also-lost@x>"},
        {"Subject": "Re: Plan", "References": "<lost@x>"},
    ) == ["01", "23"]


def test_without_them_a_reply_or_forward_joins_the_mail_that_its_sender_had(threads):
    assert threads(
        {},
        {"From": "cy@x.com", "To": "bo@x.com"},
        {"From": "bo@x.com", "To": "ann@x.com", "Subject": "AW: plan"},
        {"From": "ann@x.com", "To": "di@x.com", "Subject": "Fwd: AW: Plan"},
        {"From": "ed@x.com", "To": "bo@x.com", "Subject": "Re: Plan"},
        {},
        {"From": "bo@x.com", "To": "ann@x.com", "Subject": "Re: Plan", "Date": after(24 * 100)},
    ) == ["023", "1", "4", "5", "6"]


def test_an_empty_subject_ties_nothing(threads):
    assert threads({"Subject": None}, {"From": "bo@x.com", "To": "ann@x.com", "Subject": "Re:"}) == ["0", "1"]
