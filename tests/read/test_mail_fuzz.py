"""Damaged input gives messages, listed skips or a TagError, and nothing else. TAG_FUZZ_RUNS lengthens it."""

import gzip
import io
import os
import random
import re
import tarfile
import zipfile

import pytest

from tag_core.base.errors import TagError
from tag_core.parse.own_words.quotes import forwarded_text, split_body
from tag_core.parse.settings import ParseSettings
from tag_core.read.copies import to_copies
from tag_core.read.walk import walk

RUNS = int(os.environ.get("TAG_FUZZ_RUNS", "150"))
MAIL = b"""From: "Roe, Ann" <ann@x.com>
To: =?utf-8?b?Qm8=?= <bo@x.com>, Team: cy@x.com (Cy);
Date: Mon, 2 Apr 2012 09:00:00 +0000
Subject: =?iso-8859-1?q?caf=E9?=
Content-Type: multipart/mixed; boundary="b"

--b
Content-Type: text/html; charset=utf-8
Content-Transfer-Encoding: quoted-printable

<p>Yes &#233;=20</p>On 2 April 2012, Bo wrote:<blockquote type=3Dcite>No</blockquote>
--b
Content-Type: message/rfc822

From: bo@x.com
Content-Transfer-Encoding: base64

SGVsbG8=
--b

--- Forwarded by Bo on 01/31/2001 ---
Cy
01/30/2001 10:10 AM
To: Bo
cc:
Subject: Plan
--b--
"""
PIECES = [
    b"\n",
    b"\n\n",
    b"\r",
    b"\0",
    b"\xff" * 4,
    b'"',
    b"<",
    b">",
    b"(",
    b"=?",
    b"--",
    b"9" * 30,
    b":",
    b"\nFrom ",
]


def damaged(data, generator):
    data = bytearray(data)
    for _ in range(generator.choice([1, 2, 8])):
        at, other = generator.randrange(len(data) + 1), generator.randrange(len(data) + 1)
        piece = generator.choice(
            [generator.randbytes(1), generator.choice(PIECES), data[other : other + 40], b""]
        )
        data[at : at + generator.choice([len(piece), len(piece), len(piece), 0, 9])] = piece
    return data


def seeds():
    with tarfile.open(fileobj=(tar := io.BytesIO()), mode="w") as archive:
        member = tarfile.TarInfo("é/1")
        member.size = len(MAIL)
        archive.addfile(member, io.BytesIO(MAIL))
    with zipfile.ZipFile(packed := io.BytesIO(), "w", zipfile.ZIP_DEFLATED) as archive:
        archive.writestr(zipfile.ZipInfo("é/1"), MAIL, zipfile.ZIP_DEFLATED)
    box = (b"From a Mon Apr  2 09:00:00 2012\n" + MAIL) * 2
    return {
        "eml": MAIL,
        "mbox": box,
        "tar": tar.getvalue()[:4096],
        "zip": packed.getvalue(),
        "gz": gzip.compress(box, mtime=0),
    }


def outcomes(data, path, runs):
    """How many damaged variants gave a message."""
    generator, read = random.Random(0), 0
    for _ in range(runs):
        path.write_bytes(damaged(data, generator))
        try:
            rows, _, skipped = to_copies(list(walk(path, ParseSettings())))
        except TagError:
            continue
        rows.validate(full=True)
        assert not [
            item for item in skipped if re.match(r"\w+Error: ", item.detail)
        ]  # a fault that was caught
        for body in rows["text"].to_pylist():
            forwarded_text(split_body(body)[1])
        read += bool(len(rows))
    return read


@pytest.mark.parametrize("kind", seeds())
def test_damaged_files(kind, tmp_path):
    assert 0 < outcomes(seeds()[kind], tmp_path / f"1.{kind}", RUNS) < RUNS


@pytest.mark.parametrize("name", ["msg/sent.msg", "msg/msgInMsg.msg", "pst/testPST.pst"])
def test_damaged_outlook_files(shared, name, tmp_path):
    if name.endswith(".pst"):
        pytest.importorskip("pypff")
    assert outcomes((shared / "mail_formats" / name).read_bytes(), tmp_path / name[4:], RUNS // 5) > 0
