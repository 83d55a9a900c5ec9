import io

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from tag_core.base.decoding import decode, decoded_lines

POLISH = "Proszę przelać pieniądze jeszcze dziś, bo księgowość zamyka miesiąc. Dziękuję, Łukasz Wałęsa"


@pytest.mark.parametrize(
    ("text", "codec", "label"),
    [
        ("הכסף", "iso8859-8", "iso-8859-8-i"),
        ("โอนเงิน", "cp874", '"Windows-874"'),
        ("①髙橋様", "cp932", "shift_jis"),
        ("朱镕基", "gbk", "gb2312"),
        ("똠방", "cp949", "ks_c_5601-1987"),
        ("€5 “now”", "cp1252", "iso-8859-1"),
        ("Müller", "utf-8", "iso-8859-1"),
        ("Müller", "cp1252", "utf-8"),
        ("Müller", "cp1252", "us-ascii"),
        ("Müller", "cp1252", "base64"),
        ("Müller", "utf-7", "utf-7"),
        ("Müller", "utf-16", "utf-16"),
        ("送金", "cp932", 932),
        ("送金", "iso2022_jp", 50220),
        ("Иван", "koi8-r", 20866),
        ("Łódź", "iso8859-2", 28592),
        ("Please pay £5,000 by Friday.", "cp1252", None),
        ("© 2002 Windows® by Søren", "cp1252", None),
        ("þFROMþ\x14þTEXTþ\r\nþannþ\x14þSeñor Peñaþ\r\n", "cp1252", None),
        ("Переведите деньги сегодня", "cp1251", None),
        (POLISH, "cp1250", None),
        ("送金の件について、本日中に口座をご確認ください。", "cp932", None),
        ("送金の件", "iso2022_jp", None),
        ("from,to", "utf-16-le", None),
        ("from,to", "utf-16-be", None),
        ("from,to", "utf-8-sig", None),
    ],
)
def test_text_comes_back(text, codec, label):
    assert decode(text.encode(codec), label) == text


def test_one_damaged_character_leaves_the_rest_utf8():
    assert decode("Grüße für Jürgen ü".encode()[:-1], "utf-8") == "Grüße für Jürgen \ufffd"


@pytest.mark.parametrize("codec", ["cp1252", "utf-8-sig", "utf-16", "utf-16-be"])
def test_lines_are_read_when_the_telling_byte_comes_late(codec):
    lines = ["ann,bo" * 100 + "\r\n"] * 2000 + ["Müller,Søren\r", "last"]
    assert list(decoded_lines(io.BytesIO("".join(lines).encode(codec)), "file")) == lines


@settings(max_examples=150, derandomize=True, deadline=None)
@given(st.binary(max_size=40), st.none() | st.text(max_size=8) | st.integers(0, 70000))
def test_any_bytes_with_any_label_give_text(data, label):
    assert isinstance(decode(data, label), str)
