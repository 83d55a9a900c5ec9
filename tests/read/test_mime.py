from datetime import UTC, datetime
from email.message import EmailMessage

import pytest
from hypothesis import given
from hypothesis import strategies as st

from tag_core.parse.own_words.quotes import split_body
from tag_core.read.formats.mime.dates import header_date
from tag_core.read.formats.mime.headers import decode_words
from tag_core.read.formats.mime.html_text import html_to_text
from tag_core.read.formats.mime.mail import parse_mail
from tag_core.read.formats.mime.parts import MAX_DEPTH, MAX_PARTS
from tag_core.read.reader import RawMail

WORDS = st.lists(st.text("abcé日本ж=_?", min_size=1, max_size=12), min_size=1, max_size=30).map(" ".join)


def read(data):
    return parse_mail(RawMail("1", data))


@given(
    WORDS.filter(lambda text: "=?" not in text),
    WORDS,
    st.sampled_from(["base64", "quoted-printable", "8bit"]),
    st.booleans(),
)
def test_what_the_standard_library_writes_is_read_back(subject, body, encoding, crlf):
    written = EmailMessage()
    written["From"], written["To"], written["Subject"] = "Zoë <z@x.com>", '"Müller, Jo" <j@x.com>', subject
    written.set_content(body, cte=encoding)
    written.add_alternative(f"<p>{body}</p>", subtype="html")
    written.add_attachment("not the body", filename="notes.txt")
    message = read(written.as_bytes(policy=written.policy.clone(linesep="\r\n" if crlf else "\n")))
    assert (message.sender, message.to, message.text.strip()) == ("z@x.com", ("j@x.com",), body)
    assert "".join(message.subject.split()) == "".join(subject.split())


@pytest.mark.parametrize(
    ("charset", "data", "text"),
    [
        ("iso-8859-1", b"\x93caf\xe9\x94", "“café”"),
        ("koi8-r", "да".encode("koi8-r"), "да"),
        ("us-ascii", "café".encode(), "café"),
        ("no-such", b"plain", "plain"),
        ("zlib", b"plain", "plain"),
    ],
)
def test_charsets(mail, charset, data, text):
    assert read(mail(data, Content_Type=f"text/plain; charset={charset}")).text.strip() == text


def test_a_character_split_over_two_encoded_words():
    assert decode_words("=?utf-8?q?caf=C3?= =?UTF-8?q?=A9_noir?= now") == "café noir now"


def test_repeated_and_encoded_recipient_fields(mail):
    message = read(b"To: =?utf-8?q?Roe=2C_Cy?= <c@x.com>\n" + mail())
    assert message.to == ("c@x.com", "bo@x.com")


def test_a_body_with_no_blank_line_above_it_is_kept():
    assert read(b"From: a@x.com\nSubject: Hi\nCall me\n").text == "Call me"


@pytest.mark.parametrize(
    ("written", "expected"),
    [
        ("Mon, 23 Apr 2001 12:41:00 -0700 (PDT)", datetime(2001, 4, 23, 19, 41, tzinfo=UTC)),
        ("23 Apr 01 12:41 EST", datetime(2001, 4, 23, 17, 41, tzinfo=UTC)),
        ("2001-04-23T12:41:00+02:00", datetime(2001, 4, 23, 10, 41, tzinfo=UTC)),
        ("Mon, 23 Apr 0001 12:41:00 -0700", None),
        ("Mon, 31 Dec 1979 16:00:00 -0800", None),
        ("Mon, 4 Jan 2044 14:48:58 -0800", None),
        ("31 Feb 2001 10:00:00 +0000", None),
        ("soon", None),
    ],
)
def test_dates(written, expected):
    assert header_date(written) == expected


def test_html_keeps_words_and_marks_quotes():
    html = (
        "<html><head><style>p {x}</style></head><body><p>Tom &amp;\n<b>Jerry</b></p><!-- no -->"
        '<script>run()</script><blockquote type="cite">Earlier<br>mail</blockquote>1 < 2'
    )
    own, quoted = split_body(html_to_text(html))
    assert own.split() == ["Tom", "&", "Jerry", "1", "<", "2"]
    assert quoted.startswith("> Earlier\n> mail")


def test_trees_past_the_limits_are_refused(mail):
    def nested(depth):
        inner = "".join(
            f"--{n}\nContent-Type: multipart/mixed; boundary={n + 1}\n\n" for n in range(1, depth)
        )
        return read(mail(f"{inner}--{depth}\n\ncore", Content_Type="multipart/mixed; boundary=1"))

    assert nested(MAX_DEPTH).text.strip() == "core"
    assert "nested over" in nested(MAX_DEPTH + 1).reason
    assert (
        "of them" in read(mail("--b\n\nx\n" * MAX_PARTS, Content_Type="multipart/mixed; boundary=b")).reason
    )


def test_html_that_nests_without_end_keeps_its_words():
    assert html_to_text("one" + "<font>" * 30_000 + " two<iframe src=x><b>three</b>").split() == [
        "one",
        "two",
        "three",
    ]


@pytest.mark.parametrize(
    ("fields", "sent", "offset"),
    [
        ({"Date": "Tue, 5 Mar 2024 05:15:00 -0500"}, "10:15", -300),
        ({"Date": "Tue, 5 Mar 2024 10:15:00 -0000"}, "10:15", None),
        ({"Date": "Tue, 5 Mar 2024 11:15:00 MET"}, "10:15", 60),
        ({"Date": "Tuesday, March 05, 2024 3:45 PM +05:30"}, "10:15", 330),
        ({"Date": "Tue Mar  5 12:15:00 2024"}, "12:15", None),
        ({"Date": "5 Mar 124 05:15:00 +-0500"}, "10:15", -300),
        ({"Date": "5 Mar 2024 12:15:00 XYZ", "Received": "by x; 5 Mar 2024 10:16:00 +0000"}, "10:15", 120),
        ({"Date": "5 Mar 2024 12:15:00 AM GMT"}, "00:15", 0),
        (
            {"Date": "1 Jan 1970 00:00:00 +0000", "Received": "by x;\n 5 Mar 2024 11:15:00 +0100"},
            "10:15",
            None,
        ),
    ],
)
def test_the_moment_and_the_senders_zone(mail, fields, sent, offset):
    message = read(b"Received: by last; 6 Mar 2024 01:00:00 +0000\n" + mail(**fields))
    assert (message.date, message.utc_offset) == (datetime.fromisoformat(f"2024-03-05T{sent}Z"), offset)


@pytest.mark.parametrize(
    "data",
    [
        b"Received: by x\n\nFrom: a@x.com\nTo: b@x.com, c@x.com\nSubject: Plan\n\nPay",
        "From: a@x.com\nTo: b@x.com, c@x.com\nSubject: Plan\n\nPay".encode("utf-16"),
        b"From: a@x.com\n\nTo: b@x.com, c@x.com\nSubject: Plan\n\nPay",
        b"From: a@x.com\nscanned by a gateway\nTo: b@x.com,\nc@x.com\nSubject : Plan\n\nPay",
        b"From: a@x.com\rTo: b@x.com,\r c@x.com\rSubject: Plan\r\rPay",
        b"From: a@x.com\r\r\nTo: b@x.com, c@x.com\r\r\nSubject: Plan\r\r\n\r\r\nPay",
        b"From: a@x.com\nTo: b@x.com, c@x.com\nSubject: Plan\n \nPay",
        b"\xef\xbb\xbfInternet headers\r\nFrom: a@x.com\r\nTo: b@x.com, c@x.com\r\nSubject: Plan\r\n\r\nPay",
    ],
)
def test_untidy_headers(data):
    message = read(data)
    assert (message.sender, message.to, message.subject) == ("a@x.com", ("b@x.com", "c@x.com"), "Plan")
    assert message.text.strip() == "Pay"


def test_a_memo_in_the_body_is_not_taken_for_headers(mail):
    message = read(mail("To: All staff\nRe: Parking\n\nIt is full.", To=None))
    assert (message.to, message.text.split("\n")[0]) == ((), "To: All staff")


def test_bytes_in_headers_are_in_the_charset_of_the_body(mail):
    data = "Subject: Счёт\n".encode("koi8-r") + mail(Subject=None, Content_Type="text/plain; charset=koi8-r")
    assert (read(data).subject, read(data).headers[:13]) == ("Счёт", "Subject: Счёт")


def test_flowed_text_keeps_its_quotes_and_signature(mail):
    body = "> Is it \n> paid?\nIt is re \npaid.\n-- \nAnn"
    text = read(mail(body, Content_Type="text/plain; format=flowed; DelSp=Yes")).text
    assert text.strip() == "> Is itpaid?\nIt is repaid.\n-- \nAnn"


LIST = {"List_Post": "<mailto:dev@x.org>", "To": "dev@x.org"}


@pytest.mark.parametrize(
    ("fields", "sender"),
    [
        ({"From": "Ann Roe via Dev <dev@x.org>", "Reply_To": "Ann Roe <ann@y.com>", **LIST}, "ann@y.com"),
        (
            {"From": "Ann Roe via Dev <dev@x.org>", "Cc": "Bo <bo@y.com>, Ann Roe <ann@y.com>", **LIST},
            "ann@y.com",
        ),
        ({"From": "Ann Roe via Dev <dev@x.org>", "X_MailFrom": "ann@y.com", **LIST}, "ann@y.com"),
        ({"From": '"Ann Roe via groups.io" <ann=y.com@groups.io>', **LIST}, "ann@y.com"),
        ({"From": '"Ann Roe ann@y.com [dev]" <dev@x.org>', **LIST}, "ann@y.com"),
        ({"From": "Ann Roe <ann@y.com.INVALID>", **LIST}, "ann@y.com"),
        ({"From": "ann at y.com (Ann Roe)"}, "ann@y.com"),
        (
            {"From": "Ann Roe <ann@y.com>", "Reply_To": "dev@x.org", "X_MailFrom": "b@y.com", **LIST},
            "ann@y.com",
        ),
        ({"From": "Ann Roe via Signing <bot@z.com>", "Reply_To": "ann@y.com"}, "bot@z.com"),
    ],
)
def test_the_author_behind_a_list(mail, fields, sender):
    message = read(mail(**fields))
    assert message.sender == sender
    assert sender in message.from_header
    assert "Ann Roe" in message.from_header


def test_a_redirected_mail_reached_its_new_recipients(mail):
    message = read(mail(Resent_From="bo@x.com", Resent_To="Cy <cy@x.com>"))
    assert (message.sender, message.to, message.bcc) == ("ann@x.com", ("bo@x.com",), ("cy@x.com",))


@pytest.mark.parametrize(
    ("path", "fields", "draft"),
    [
        ("1", {"X_Unsent": "1"}, True),
        ("1", {"X_Gmail_Labels": "Archiviert,=?UTF-8?Q?Entw=C3=BCrfe?="}, True),
        ("1", {"X_Gmail_Labels": "Sent,Contract drafts"}, False),
        ("ann/.Drafts/cur/1", {}, True),
        ("Drafts#3", {}, True),
        ("ann/cur/1:2,DS", {}, True),
        ("ann/drafts/1", {"Received": "by x"}, False),
        ("ann/drafts/merger/1", {}, False),
    ],
)
def test_drafts(mail, path, fields, draft):
    assert parse_mail(RawMail(path, mail(**fields))).draft is draft


@pytest.mark.parametrize(
    ("fields", "bulk"),
    [
        ({}, False),
        ({"Auto_Submitted": "auto-generated"}, True),
        ({"List_Unsubscribe": "<mailto:u@x.com>"}, True),
        ({"Precedence": "bulk", "List_Post": "<mailto:dev@x.com>"}, False),
    ],
)
def test_bulk_mail(mail, fields, bulk):
    assert read(mail(**fields)).bulk is bulk
