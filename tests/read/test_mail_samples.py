"""The public samples and their right answers."""

import csv
import json
from collections import Counter
from email.utils import parsedate_to_datetime
from hashlib import sha1
from itertools import islice

import pytest

from benchmarks.parse import lost_recipients
from tag_core.base.errors import TagError
from tag_core.parse.settings import ParseSettings
from tag_core.read.formats.mime.mail import parse_mail
from tag_core.read.walk import walk


@pytest.fixture
def samples(shared):
    return shared / "mail_formats"


def test_mailing_list_archives(samples, parsed):
    assert len(parsed(samples / "mbox/httpd-users-2020-07.mbox").messages) == 108
    both = parsed(*sorted(samples.glob("mbox/maven-dev-*")))
    assert ([source["read"] for source in both.intake["sources"]], len(both.messages)) == ([320, 317], 317)


def test_replies(samples, parsed):
    assert [message["text"] for message in parsed(samples / "replies").messages] == ["Hello"] * 6


def test_html_only_mail(samples, parsed):
    texts = [message["text"] for message in parsed(samples / "mbox/nexus-html-only.mbox").messages]
    assert len(texts) == 3
    assert all("Description:" in text and "<div" not in text for text in texts)


def test_pst(samples, parsed):
    pytest.importorskip("pypff")
    messages = parsed(samples / "pst/testPST.pst").messages
    assert len(messages) == 7
    assert all(
        message["sender"] and message["to"] and message["date"] and message["text"] for message in messages
    )
    (forward,) = (message for message in messages if message["attachments"])
    assert "This is the first email" in forward["quoted"] or "First email" in forward["quoted"]
    for name in ("contacts", "dist-list"):
        with pytest.raises(TagError, match="not mail"):
            parsed(samples / f"pst/{name}.pst")


@pytest.mark.parametrize("name", ["sent", "test1", "msgInMsg"])
def test_msg(samples, parsed, name):
    fields = json.loads((samples / f"msg/{name}.json").read_bytes())
    result = parsed(samples / f"msg/{name}.msg")
    (message,) = result.messages
    assert (message["sender"], message["subject"]) == (fields.get("senderEmail"), fields["subject"])
    assert message["text"] == fields["body"].strip()
    assert message["date"] == parsedate_to_datetime(
        fields.get("clientSubmitTime", fields["messageDeliveryTime"])
    )
    for kind in ("to", "cc"):
        assert message[kind] == [row["email"] for row in fields["recipients"] if row["recipType"] == kind]
    assert len(result.edges) == (len(fields["recipients"]) if message["sender"] else 0)
    for attachment in fields["attachments"]:
        assert attachment.get("innerMsgContentFields", {}).get("body", "").strip() in message["quoted"]


def test_the_standard_library_finds_no_other_recipient(shared):
    mails = list(islice(walk(shared / "enron/maildir.tar.xz", ParseSettings()), 3000))
    assert len(mails) == 3000
    assert not [mail.path for mail in mails if lost_recipients(mail)]


def test_every_attachment_is_stored_with_its_bytes(shared):
    with (shared / "attachments/attachments.csv").open(encoding="utf-8") as listing:
        expected = Counter((row["eml"], row["name"], row["sha1"]) for row in csv.DictReader(listing))
    mails = list(map(parse_mail, islice(walk(shared / "attachments/mail.tar.xz", ParseSettings()), 150)))
    names = {mail.path.rpartition("/")[2]: mail.attachments for mail in mails}
    found = Counter(
        (name, file.name, sha1(file.content).hexdigest()) for name in names for file in names[name]
    )
    assert found == {key: count for key, count in expected.items() if key[0] in names}
