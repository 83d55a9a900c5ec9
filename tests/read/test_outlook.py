from compressed_rtf import compress

from tag_core.read.formats.mime.mail import read_attached
from tag_core.read.formats.outlook.message import outlook_message
from tag_core.read.formats.outlook.properties import BINARY, STRING8, UNICODE, OutlookItem
from tag_core.read.reader import Attachment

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


def test_strings_are_in_the_code_page_of_windows_whatever_the_mail_was_sent_in():
    item = OutlookItem({0x0037: (STRING8, "Счёт".encode("cp1251")), 0x3FDE: number(20866)})
    assert outlook_message("1", item, {}).subject == "Счёт"


def test_a_sent_item_takes_its_makers_address_but_not_a_delegates():
    def sender(maker):
        properties = {0x0042: "Ann Roe", 0x0C1A: maker, 0x0065: EXCHANGE, 0x3FF8: maker, 0x5D0A: "made@x.com"}
        return outlook_message("1", OutlookItem(texts(properties)), {}).sender

    assert (sender("Ann Roe"), sender("Bo Ek")) == ("made@x.com", "ann roe")


def test_an_unsent_item_is_a_draft():
    flags = [outlook_message("1", OutlookItem({0x0E07: number(flags)}), {}).draft for flags in (9, 1)]
    assert flags == [True, False]


def test_an_attached_item_is_stored_as_a_mail_with_its_own_files():
    file = {**texts({0x3707: "Übersicht.pdf"}), 0x3701: (BINARY, b"%PDF\0")}
    inner = OutlookItem(
        texts({0x0037: "Größe", 0x0C1A: "Zoë Roe", 0x0C1F: "z@x.com", 0x1000: "Ja"}), files=[file]
    )
    (attached,) = outlook_message("1", OutlookItem({}, attached=[inner]), {}).attachments
    mail = read_attached(attached)
    assert (attached.name, mail.sender, mail.subject, mail.text) == ("Größe.eml", "z@x.com", "Größe", "Ja")
    assert mail.attachments == (Attachment("Übersicht.pdf", "application/pdf", b"%PDF\0"),)
