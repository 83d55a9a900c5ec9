from compressed_rtf import compress

from tag_core.read.formats.outlook.properties import BINARY, STRING8, UNICODE, OutlookItem, outlook_message

EXCHANGE = "/O=ACME/CN=AROE"


def texts(values):
    return {key: (UNICODE, value.encode("utf-16-le")) for key, value in values.items()}


def number(value):
    return 3, value.to_bytes(4, "little")


def test_an_exchange_name_is_looked_up_or_gives_way_to_the_display_name():
    sent = OutlookItem(texts({0x0C1A: "Ann Roe", 0x0C1F: EXCHANGE}))
    received = OutlookItem({}, [texts({0x3003: EXCHANGE.lower(), 0x39FE: "Ann@x.com"})])
    assert outlook_message("1", sent, received.directory()).sender == "ann@x.com"
    assert outlook_message("1", sent, {}).sender == "ann roe"


def test_recipient_kinds():
    rows = [{**texts({0x3003: f"p{kind}@x.com"}), 0x0C15: number(kind)} for kind in (3, 2, 1)]
    message = outlook_message("1", OutlookItem({}, rows), {})
    assert (message.to, message.cc, message.bcc) == (("p1@x.com",), ("p2@x.com",), ("p3@x.com",))


def test_bodies_in_a_code_page_html_or_rtf():
    bodies = [
        {0x1000: (STRING8, "да".encode("cp1251")), 0x3FFD: number(1251), 0x3FDE: number(65001)},
        {0x1013: (BINARY, "<p>да</p>".encode()), 0x3FFD: number(1251), 0x3FDE: number(65001)},
        {0x1009: (BINARY, compress(rb"{\rtf1\ansi\ansicpg1251 \'e4\'e0}"))},
    ]
    assert [outlook_message("1", OutlookItem(body), {}).text for body in bodies] == ["да"] * 3
