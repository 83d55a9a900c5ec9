"""Attachments, and bodies that come wrapped up."""

import binascii
import struct
from base64 import b64encode
from hashlib import sha256

import pytest
from asn1crypto import cms
from compressed_rtf import compress

from tag_core.base.store import read_table
from tag_core.parse.own_words.quotes import forwarded_text
from tag_core.read.formats.mime import mail as mime
from tag_core.read.reader import Attachment, RawMail

PDF = b"%PDF-1.4\0\xff\r\nfigures"


def part(kind, content, disposition=None):
    head = f"Content-Type: {kind}\nContent-Transfer-Encoding: base64\n"
    head += f"Content-Disposition: {disposition}\n" if disposition else ""
    return f"{head}\n{b64encode(content.encode() if isinstance(content, str) else content).decode()}"


def several(kind, *parts):
    return f'Content-Type: multipart/{kind}; boundary="{kind}"\n\n' + "".join(
        [*(f"--{kind}\n{one}\n" for one in parts), f"--{kind}--\n"]
    )


def sent(entity, head=""):
    return f"{head}From: ann@x.com\nTo: bo@x.com\nDate: 2 Apr 2012 09:00:00 +0000\n{entity}".encode()


def read(entity, head=""):
    return mime.parse_mail(RawMail("1", sent(entity, head)))


def with_file(content, name="a.pdf", kind="application/pdf"):
    return several(
        "mixed", part("text/plain", "See this"), part(kind, content, f"attachment; filename={name}")
    )


@pytest.mark.parametrize(
    "disposition",
    [
        "attachment; filename*=iso-8859-1'de'Gr%F6%DFe.pdf",
        "attachment; filename*0*=utf-8''Gr%C3%B6;\n filename*1*=%C3%9Fe.pdf",
        'inline; filename="=?utf-8?q?Gr=C3=B6=C3=9Fe.pdf?="',
        'attachment filename="Größe.pdf"',
    ],
)
def test_names(disposition):
    message = read(several("mixed", "\nHi", part("application/pdf", PDF, disposition)))
    assert (message.text, message.attachments) == ("Hi", (Attachment("Größe.pdf", "application/pdf", PDF),))


def test_a_file_inside_the_html_version_is_listed_and_a_signature_is_not():
    html = several("related", part("text/html", "<p>Pay him</p>"), part("image/png", b"\x89PNG"))
    versions = several("alternative", part("text/plain", "Pay *him*"), html)
    message = read(several("signed", versions, part("application/pgp-signature", "...")))
    assert (message.text, [file.name for file in message.attachments]) == ("Pay *him*", ["unnamed.png"])


def test_a_stub_gives_way_to_the_real_body_and_is_kept_aside():
    html = part("text/html", "<p>Pay him on Friday</p>")
    message = read(several("alternative", html, part("text/plain", "View it in a browser")))
    assert (message.text, message.quoted) == ("Pay him on Friday", "View it in a browser")


def test_a_stray_line_among_the_headers_of_a_part():
    wrapped = part("text/plain;\ncharset=koi8-r", "Счёт".encode("koi8-r"))
    assert read(several("mixed", wrapped)).text == "Счёт"


def test_a_body_in_rtf_alone():
    rtf = part("text/rtf", rb"{\rtf1\ansi\ansicpg932 \'8c\'fb\'8d\'c0}")
    assert (read(rtf).text, read(several("mixed", "\n", rtf)).text) == ("口座", "口座")


def test_a_uuencoded_file():
    message = read(f"\nHi\nbegin 644 a.pdf\n{binascii.b2a_uu(PDF).decode()}`\nend\nBye")
    assert message.text.split() == ["Hi", "Bye"]
    assert message.attachments == (Attachment("a.pdf", "application/pdf", PDF),)


@pytest.mark.parametrize(("before", "files"), [("", 1), ("Hi\r\n", 1), ("Such files ", 0)])
def test_a_uuencoded_file_begins_at_the_start_of_a_line(before, files):
    message = read(f"\n{before}begin 644 a.pdf\n{binascii.b2a_uu(PDF).decode()}`\nend\n")
    assert len(message.attachments) == files


def tnef(*attributes):
    fields = (struct.pack("<BHHI", 1, key, 0, len(value)) + value + b"\0\0" for key, value in attributes)
    return b"\x78\x9f\x3e\x22\0\0" + b"".join(fields)


def one_property(kind, key, value):
    named = struct.pack("<HH16xIII", 3, 0x8001, 0, 7, 7)
    return (
        struct.pack("<I", 2)
        + named
        + struct.pack("<HHII", kind, key, 1, len(value))
        + value
        + bytes(-len(value) % 4)
    )


def test_winmail_gives_its_body_files_and_mail():
    inner = bytes(16) + tnef((0x8004, b"Old\0"), (0x800C, b"Earlier words\0"))
    winmail = tnef(
        (0x9003, one_property(0x102, 0x1009, compress(rb"{\rtf1 Pay him}"))),
        (0x9002, b""), (0x8010, b"LONGNA~1.PDF\0"), (0x800F, PDF),
        (0x9005, one_property(0x1F, 0x3707, "long name.pdf\0".encode("utf-16-le"))),
        (0x9002, b""), (0x9005, one_property(0xD, 0x3701, inner)),
    )  # fmt: skip
    message = read(part("application/octet-stream; name=ATT1.dat", winmail))
    file, attached = message.attachments
    assert (message.text, file) == ("Pay him", Attachment("long name.pdf", "application/pdf", PDF))
    assert mime.read_attached(attached).text == "Earlier words"
    cut_short = read(part("application/ms-tnef; name=winmail.dat", winmail[:-30]))
    assert [file.name for file in cut_short.attachments] == ["winmail.dat"]


def test_signed_mail_is_opened():
    content = {"content_type": "data", "content": with_file(PDF).encode()}
    signed = {"version": "v1", "digest_algorithms": [], "encap_content_info": content, "signer_infos": []}
    data = cms.ContentInfo({"content_type": "signed_data", "content": signed}).dump()
    message = read(part("application/x-pkcs7-mime; name=smime.p7m", data))
    assert (message.text, [file.content for file in message.attachments]) == ("See this", [PDF])


def test_a_journal_report_gives_the_mail_and_everyone_who_got_it():
    envelope = "Sender: ann@x.com\nTo: cy@x.com, Expanded: bo@x.com\nRecipient: di@x.com\n"
    report = several("mixed", part("text/plain", envelope), part("message/rfc822", sent(with_file(PDF))))
    message = read(report, "X-MS-Journal-Report:\nFrom: exchange@x.com\n")
    assert (message.sender, message.text, message.bcc) == ("ann@x.com", "See this", ("cy@x.com", "di@x.com"))
    assert [file.content for file in message.attachments] == [PDF]
    assert read(report).text == envelope


def test_attached_mail_is_quoted_and_stored_byte_for_byte(mail, saved, parsed):
    inner = mail("The figures are wrong.", From="cy@x.com").replace(b"\n", b"\r\n")
    result = parsed(
        saved({"1": sent(several("mixed", "\nSee", f"Content-Type: message/rfc822\n\n{inner.decode()}\r"))})
    )
    (message,) = result.messages
    assert (message["text"], forwarded_text(message["quoted"])) == ("See", "The figures are wrong.")
    assert read_table(result.folder / "sources/a/files.parquet")["content"].to_pylist() == [inner]


def test_other_attachments_make_another_message_and_each_is_stored_once(saved, parsed):
    mails = [
        with_file(PDF),
        with_file(PDF, "renamed.pdf"),
        with_file(PDF + b"2"),
        with_file("a\nb"),
        with_file("a\r\nb"),
    ]
    mails += [with_file(sent(inner), "old.eml", "application/octet-stream") for inner in (mails[0], mails[2])]
    result = parsed(saved({str(number): sent(entity) for number, entity in enumerate(mails)}))
    by_sources = {"".join(message["sources"]): message for message in result.messages}
    assert sorted(by_sources) == ["01", "2", "34", "5", "6"]
    listed = {"name": "a.pdf", "type": "application/pdf", "size": len(PDF), "sha256": sha256(PDF).hexdigest()}
    assert by_sources["01"]["attachments"] == [listed]
    assert by_sources["01"]["source_hashes"] == [sha256(sent(entity)).hexdigest() for entity in mails[:2]]
    assert len(read_table(result.folder / "sources/a/files.parquet")) == 6


def test_a_fault_in_one_mail_costs_only_that_mail(mail, saved, parsed, monkeypatch):
    body_of = mime.body_of
    monkeypatch.setattr(mime, "body_of", lambda root: 1 / 0 if root.content() == b"Bad\n" else body_of(root))
    result = parsed(saved({"1": mail("Bad"), "2": mail()}))
    assert (len(result.messages), [row["path"] for row in result.skipped]) == (1, ["1"])
