import bz2
import gzip
import hashlib
import io
import lzma
import os
import sys
import tarfile
import zipfile

import pytest

from tag_core.base.errors import TagError
from tag_core.read.formats.mime import mbox


def tarred(files, layout=tarfile.PAX_FORMAT):
    with tarfile.open(fileobj=(buffer := io.BytesIO()), mode="w", format=layout) as archive:
        for name, data in files.items():
            member = tarfile.TarInfo(name)
            member.size = len(data)
            archive.addfile(member, io.BytesIO(data))
    return buffer.getvalue()


def zipped(files):
    with zipfile.ZipFile(buffer := io.BytesIO(), "w", zipfile.ZIP_DEFLATED) as archive:
        for name, data in files.items():
            archive.writestr(name, data)
    return buffer.getvalue()


def boxed(*mails):
    return b"".join(b"From 1789@xxx Mon Apr 02 09:00:00 +0000 2012\n" + data + b"\n" for data in mails)


def paths(result):
    return {message["text"]: message["sources"] for message in result.messages}


def test_formats_mix_in_folders_and_archives(mail, saved, parsed):
    apple = mail("6")
    inner = zipped({"Takeout/All mail.mbox.bz2": bz2.compress(boxed(mail("3"), mail("4")))})
    files = {
        "ann/cur/17.host:2,S": mail("1"),
        "ann/note.eml": b"\xef\xbb\xbf" + mail("2").replace(b"\n", b"\r\n"),
        "bo.tar.xz": lzma.compress(tarred({"./in/more.zip": inner})),
        "calls.csv.gz": gzip.compress(b"from,to,text\na,b,5\n"),
        "7.emlx": b"%d   \n%b<?xml?><plist/>" % (len(apple), apple),
    }
    assert paths(parsed(saved(files))) == {
        "1": ["ann/cur/17.host:2,S"],
        "2": ["ann/note.eml"],
        "3": ["bo.tar.xz/in/more.zip/Takeout/All mail.mbox.bz2#1"],
        "4": ["bo.tar.xz/in/more.zip/Takeout/All mail.mbox.bz2#2"],
        "5": ["calls.csv.gz#2"],
        "6": ["7.emlx"],
    }


@pytest.mark.parametrize("layout", [tarfile.PAX_FORMAT, tarfile.GNU_FORMAT, tarfile.USTAR_FORMAT])
def test_long_names_and_large_members_of_a_tar(mail, saved, parsed, layout):
    name, body = "é" * 40 + "/" + "f" * 90, "word " * 50_000 + "end"
    source = saved({"m.tar": tarred({name: mail(body), "x.bin": bytes(70_001), "2": mail("2")}, layout)})
    assert paths(parsed(source / "m.tar")) == {body: [name], "2": ["2"]}


@pytest.mark.parametrize("block", [1100, 1 << 20])
@pytest.mark.parametrize("line_end", [b"\n", b"\r\n"])
def test_mbox_splits_only_between_mails(mail, saved, parsed, monkeypatch, block, line_end):
    monkeypatch.setattr(mbox, "_BLOCK", block)
    mails = [mail(f"{n} {'x' * 7 * n}\n\nFrom here on\nNote: this\n>From there") for n in range(60)]
    result = parsed(saved({"box": boxed(*mails).replace(b"\n", line_end)}))
    assert len(result.messages) == 60
    assert all(text.endswith("From here on\nNote: this\nFrom there") for text in paths(result))


def test_what_cannot_be_read_is_counted_and_listed(mail, saved, parsed):
    files = {"good": mail(), "empty": b"", "photo.jpg": b"\xff\xd8\xff", "nobody": mail(From=None)}
    source = saved({**files, "cut.zip": zipped(files)[:90], "bad.xml": b"<reports><report>"})
    (source / "linked").symlink_to(saved({"1": mail("unseen")}))
    (source / "dangling").symlink_to("nowhere")
    os.mkfifo(source / "pipe")
    result = parsed(source)
    reasons = {row["path"]: row["reason"] for row in result.skipped}
    assert set(reasons) == {
        "empty",
        "photo.jpg",
        "nobody",
        "cut.zip",
        "bad.xml",
        "linked",
        "dangling",
        "pipe",
    }
    assert "a source of its own" in reasons["linked"]
    assert sum(result.intake["sources"][0]["skipped_why"].values()) == 8
    assert paths(result) == {"Hello": ["good"]}


def test_a_bad_source_is_an_error_that_names_the_cause(mail, saved, parsed):
    whole = tarred({str(n): mail(str(n)) for n in range(200)})
    packed = gzip.compress(whole)
    files = {
        "empty.mbox": (b"", "empty"),
        "book.xlsx": (zipped({"a": b"b"}), "save the sheet as CSV"),
        "cut.tar": (whole[:100_000], "cut short"),
        "cut.tgz": (packed[:-200], "damaged"),
        "checksum.tgz": (packed[:-8] + bytes(8), "damaged"),
        "header.tar": (whole[:2048] + b"?" + whole[2049:], "damaged header"),
        "bad.xml": (b"<reports><report>", "bad.xml"),
    }
    folder = saved({name: data for name, (data, _) in files.items()})
    for name, (_, cause) in {**files, "missing": (b"", "does not exist")}.items():
        with pytest.raises(TagError, match=cause):
            parsed(folder / name)
    with pytest.raises(TagError, match="holds no messages"):
        parsed(saved({}))


def test_member_names_never_leave_the_source(mail, saved, parsed):
    source = saved({"m.zip": zipped({"../../up": mail("1"), "/root/abs": mail("2"), "..\\win": mail("3")})})
    assert paths(parsed(source / "m.zip")) == {"1": ["up"], "2": ["root/abs"], "3": ["win"]}
    assert list(source.iterdir()) == [source / "m.zip"]


def test_a_file_name_that_is_not_utf8(mail, saved, parsed):
    assert paths(parsed(saved({os.fsdecode(b"caf\xe9"): mail()}))) == {"Hello": ["caf\\xe9"]}


def test_limits(mail, saved, parsed):
    large, nested = mail("x" * (1 << 20)), mail("deep")
    for _ in range(9):
        nested = gzip.compress(nested)
    padded = {"1": bytes(9 << 20)}
    files = {"large": large, "box": boxed(large, mail()), "nested": nested}
    files |= {"bomb.zip": zipped(padded), "bomb.tgz": gzip.compress(tarred(padded))}
    result = parsed(saved(files), max_message_mb=1, max_expansion=10)
    assert paths(result) == {"Hello": ["box#2"]}
    limits = {"large": "max_message_mb", "box#1": "max_message_mb", "nested": "max_archive_depth"}
    limits |= {"bomb.zip": "max_expansion", "bomb.tgz": "max_expansion"}
    reasons = {row["path"]: row["reason"] for row in result.skipped}
    assert all(limit in reasons[path] for path, limit in limits.items())


def test_pst_without_the_extra_says_what_to_install(mail, saved, parsed, monkeypatch):
    monkeypatch.setitem(sys.modules, "pypff", None)
    with pytest.raises(TagError, match="pip install libpff-python"):
        parsed(saved({"1": mail(), "box.pst": b"!BDN"}))


def test_source_hashes(mail, saved, parsed):
    digest = hashlib.sha256(mail()).hexdigest()
    folder = saved({"a/1": mail(), "a.eml": mail()})
    of_folder, of_file = parsed(folder, folder / "a.eml").intake["sources"]
    assert of_file["sha256"] == digest
    assert of_folder["sha256"] == hashlib.sha256(f"{digest}  a.eml\n{digest}  a/1\n".encode()).hexdigest()
