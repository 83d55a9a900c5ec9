import unicodedata

import pytest
from hypothesis import given
from hypothesis import strategies as st

from tag_core.search.highlight import snippet, spans
from tag_core.search.query import parse
from tag_core.search.syntax import sought
from tag_core.search.words import words


def marked(text, query):
    return [text[start:end] for start, end in spans(text, sought(parse(query)))]


@pytest.mark.parametrize(
    ("text", "query", "found"),
    [
        ("Die STRAẞE, die Straße", "strasse", ["STRAẞE", "Straße"]),
        ("Łódź and İstanbul", "lodz OR istanbul", ["Łódź", "İstanbul"]),
        ("ΟΔΌΣ", "οδος", ["ΟΔΌΣ"]),
        ("мой мои", "МОЙ", ["мой"]),
        ("הוא שָׁלוֹם", "שלום", ["שָׁלוֹם"]),
        ("قال مُحَمَّد", "محمد", ["مُحَمَّد"]),
        ("हिन्दी हिन्द", "हिन्दी", ["हिन्दी"]),
        ("我们在北京开会LJM项目", "北京 ljm", ["北京", "LJM"]),
        ("京北", "北京", []),
        ("ｶﾞｽの価格、カス", "ガス", ["ｶﾞｽ"]),
        ("삼성전자는 좋다", "삼성", ["삼성"]),
        ("ประชุมพรุ่งนี้", "พรุ่งนี้", ["พรุ่งนี้"]),
        (
            "the \ufb01nal Raptor\u2122 of\u00adfer",
            "final raptor offer",
            ["\ufb01nal", "Raptor", "of\u00adfer"],
        ),
        ("raptors, LJM2, a raptor", "raptor OR ljm", ["raptor"]),
        ("a b c a x x x c", "a NEAR/1 c NOT x", ["a", "c", "a"]),
    ],
)
def test_words_in_any_script(text, query, found):
    assert marked(text, query) == found


letters = st.characters(categories=["L", "N", "Zs", "Po"])


@given(st.text(letters))
def test_composed_and_decomposed_letters_give_the_same_words(text):
    assert words(unicodedata.normalize("NFD", text)) == words(unicodedata.normalize("NFC", text))


@given(st.text(), st.text())
def test_a_highlight_is_in_place_whatever_stands_around_it(before, after):
    assert marked(f"{before} Ra\u0301ptor {after}", "raptor") == ["Ra\u0301ptor"]


def test_a_snippet_shows_the_words_where_they_meet():
    text = "gas " + "filler " * 100 + "the gas price " + "filler " * 100
    assert "the gas price" in snippet(text, spans(text, sought(parse("gas price"))))
