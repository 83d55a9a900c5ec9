import bz2
import gzip
import hashlib
import io
import lzma
import os
import sys
import tarfile
import zipfile
import zlib

import pytest

from tag_core.base.errors import TagError
from tag_core.read.formats.mime import mbox
from tests.packing import boxed, tarred, zipped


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
        "book.docx": (zipped({"a": b"b"}), "not in a format"),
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


def test_names_that_are_not_utf8(mail, saved, parsed):
    name = os.fsdecode(b"caf\xe9")
    folder = saved({f"{name}/{name}": mail(), f"{name}.tar": tarred({name: mail()}), f"{name}.csv": b"x"})
    assert paths(parsed(folder)) == {"Hello": ["caf\\xe9.tar/caf\\xe9", "caf\\xe9/caf\\xe9"]}
    assert paths(parsed(folder / name / name)) == {"Hello": ["caf\\xe9"]}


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


def test_pst_without_the_extra_is_listed_with_what_to_install(mail, saved, parsed, monkeypatch):
    monkeypatch.setitem(sys.modules, "pypff", None)
    folder = saved({"1": mail(), "box.pst": b"!BDN"})
    result = parsed(folder)
    assert paths(result) == {"Hello": ["1"]}
    assert "pip install libpff-python" in result.skipped[0]["reason"]
    with pytest.raises(TagError, match="pip install libpff-python"):
        parsed(folder / "box.pst")


@pytest.mark.parametrize("error", [KeyError("caf\udce9 \ud800"), MemoryError(), RecursionError()])
def test_whatever_a_reader_raises_costs_only_its_file(mail, saved, parsed, monkeypatch, error):
    def fail(file, settings):
        raise error

    monkeypatch.setattr(mbox, "read", fail)
    result = parsed(saved({"box": boxed(mail("1")), "m.zip": zipped({"box": boxed(mail("2")), "z": mail()})}))
    assert paths(result) == {"Hello": ["m.zip/z"]}
    assert [row["path"] for row in result.skipped] == ["box", "m.zip/box"]


def deflate64_zip(name, data, checksum=None):
    """Its one block holds `data`, and then repeats it by a length code that only Deflate64 has."""
    bits = "110" + "".join(f"{0x30 + byte:08b}" for byte in data)  # the last block, in the fixed codes
    extra = len(data) - 257  # a distance of 257 to 384 is code 16, with seven more bits
    bits += "11000101" + f"{len(data) - 3:016b}"[::-1] + "10000" + f"{extra:07b}"[::-1] + "0000000"
    packed = int(bits[::-1], 2).to_bytes(len(bits) // 8 + 1, "little")
    with zipfile.ZipFile(buffer := io.BytesIO(), "w") as archive:
        archive.writestr(name, packed)
        member = archive.getinfo(name)
        member.compress_type, member.file_size, member.CRC = (
            9,
            2 * len(data),
            checksum or zlib.crc32(data * 2),
        )
    return buffer.getvalue()


def test_deflate64(mail, saved, parsed):
    entry = boxed(mail("x" * 150))
    result = parsed(
        saved({"good.zip": deflate64_zip("box", entry), "bad.zip": deflate64_zip("box", entry, 1)})
    )
    assert paths(result) == {"x" * 150: ["good.zip/box#1", "good.zip/box#2"]}
    assert "CRC" in result.skipped[0]["reason"]


@pytest.mark.parametrize("layout", [tarfile.PAX_FORMAT, tarfile.GNU_FORMAT])
def test_a_hard_link_in_a_tar_is_a_copy(mail, saved, parsed, layout):
    first = "ann/" + "x" * 120
    packed = gzip.compress(tarred({first: mail(), "bo/1": first, "cy/1": first, "di/1": "gone"}, layout))
    folder = saved({"m.tgz": packed})
    assert paths(parsed(folder / "m.tgz")) == {"Hello": [first, "bo/1", "cy/1"]}
    result = parsed(saved({"outer.zip": zipped({"m.tgz": packed})}))
    assert paths(result)["Hello"][1:] == ["outer.zip/m.tgz/bo/1", "outer.zip/m.tgz/cy/1"]
    assert [row["path"] for row in result.skipped] == ["outer.zip/m.tgz/di/1"]


def test_source_hashes(mail, saved, parsed):
    digest = hashlib.sha256(mail()).hexdigest()
    folder = saved({"a/1": mail(), "a.eml": mail()})
    of_folder, of_file = parsed(folder, folder / "a.eml").intake["sources"]
    assert of_file["sha256"] == digest
    assert of_folder["sha256"] == hashlib.sha256(f"{digest}  a.eml\n{digest}  a/1\n".encode()).hexdigest()
