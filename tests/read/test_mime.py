from datetime import UTC, datetime
from email.message import EmailMessage

import pytest
from hypothesis import given
from hypothesis import strategies as st

from tag_core.parse.own_words.quotes import forwarded_text, split_body
from tag_core.read.formats.mime.headers import decode_words, header_date
from tag_core.read.formats.mime.html_text import html_to_text
from tag_core.read.formats.mime.mail import MAX_DEPTH, parse_mail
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
    written.add_alternative("<p>other</p>", subtype="html")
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


def test_an_attached_mail_is_quoted(mail):
    inner = mail("The figures are wrong.", From="cy@x.com").decode()
    body = f"--b\n\nSee this\n--b\nContent-Type: message/rfc822\n\n{inner}\n--b--"
    own, quoted = split_body(read(mail(body, Content_Type="multipart/mixed; boundary=b")).text)
    assert (own, forwarded_text(quoted)) == ("See this", "The figures are wrong.")


def test_deep_nesting_is_refused(mail):
    def nested(depth):
        return read(
            mail("Content-Type: message/rfc822\n\n" * depth + "\ncore", Content_Type="message/rfc822")
        )

    assert "core" in nested(MAX_DEPTH - 1).text
    assert "nested over" in nested(MAX_DEPTH).reason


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
