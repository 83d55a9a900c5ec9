import pytest
from hypothesis import given
from hypothesis import strategies as st

from tag_core.base.addresses import parse_addresses, parse_mailboxes


@pytest.mark.parametrize(
    ("header", "expected"),
    [
        ("a@x.com, b@x.com,", ["a@x.com", "b@x.com"]),
        ("a@x.com; B@X.com", ["a@x.com", "b@x.com"]),
        ("a@x.com b@x.com", ["a@x.com", "b@x.com"]),
        ('"Roe, Ann" <a@x.com>, Bo <b@x.com>', ["a@x.com", "b@x.com"]),
        ("Roe, Ann <a@x.com>, Young, Cy <c@x.com>", ["a@x.com", "c@x.com"]),
        ('"Ann <a@x.com>, "Bo" <b@x.com>', ["a@x.com", "b@x.com"]),
        ('"boss@x.com" <other@y.com>', ["other@y.com"]),
        ("'a@x.com'; \"b@x.com\"", ["a@x.com", "b@x.com"]),
        ("a@x.com (Roe, Ann)", ["a@x.com"]),
        ("Team: a@x.com, b@x.com;, c@x.com", ["a@x.com", "b@x.com", "c@x.com"]),
        ("Ann [mailto:a@x.com]", ["a@x.com"]),
        ("legal <.roe@x.com>", [".roe@x.com"]),
        ("o'neil@x.com, a@x.com, A@x.com", ["o'neil@x.com", "a@x.com"]),
        ("undisclosed-recipients:;", []),
        ("<>", []),
        ("Roe, Ann; Young, Cy", ["roe, ann", "young, cy"]),
        ("Ann Roe, b@x.com", ["ann roe", "b@x.com"]),
    ],
)
def test_lists_as_people_write_them(header, expected):
    assert parse_addresses(header) == expected


def test_names_come_with_their_addresses():
    header = "Roe, Ann <a@x.com>, b@x.com (Bo), c@x.com"
    assert parse_mailboxes(header) == [("Roe, Ann", "a@x.com"), ("Bo", "b@x.com"), ("", "c@x.com")]


@given(
    st.lists(st.sampled_from(["{}", "<{}>", "Al Bo <{}>", '"Bo, Al" <{}>', "{} (Al; Bo)"]), max_size=320),
    st.sampled_from([", ", ",", "; ", ",\n\t"]),
)
def test_no_recipient_is_lost(forms, separator):
    addresses = [f"p.{number}@x.com" for number in range(len(forms))]
    assert parse_addresses(separator.join(map(str.format, forms, addresses))) == addresses


@given(st.lists(st.sampled_from(["a@x.com", "B.c@y", "Al ", '"A, b"', "<a@z.org>", ", ", ",", " ", "."])))
def test_the_quick_path_agrees_with_the_general_one(pieces):
    header = "".join(pieces)
    assert parse_addresses(header) == list(dict.fromkeys(address for _, address in parse_mailboxes(header)))


@pytest.mark.parametrize("header", ['"bo@x.com" <Bo>', "'bo@x.com' <bo>", '"Ek, Bo (bo@x.com)" <Bo Ek>'])
def test_an_address_in_the_place_of_the_name(header):
    assert parse_addresses(header) == ["bo@x.com"]
