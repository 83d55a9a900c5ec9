"""The query language against a reference that reads every message word by word."""

from collections import Counter
from fnmatch import fnmatchcase
from random import Random
from types import SimpleNamespace

import pytest
from hypothesis import example, given, settings
from hypothesis import strategies as st

from tag_core.search import syntax
from tag_core.search.query import parse, term
from tag_core.search.search import Search
from tag_core.search.syntax import Fact, QueryError

# Each word, and ways of writing it.
WORDS = {
    "ab": ["ab", "AB", "\uff21\uff42"],
    "abc": ["abc", "\u00c1bc", "a\u0301b\u00adc"],
    "cab": ["cab", "Cab"],
    "да": ["да", "ДА"],
    "東": ["東"],
    "が": ["が", "か\u3099"],
}
PEOPLE = ["ann@x.com", "bob@x.com", "cat@y.org", "dan@eu.y.org"]
FIELDS = ["subject", "own", "quoted", "attachment", "filename"]


@pytest.fixture(scope="module")
def mail(tmp_path_factory, made):
    random, messages, known = Random(0), [], []

    def text(field):
        parts[field].append(words := random.choices(list(WORDS), k=random.randint(0, 6)))
        gaps = [" ", "\n> ", ", ", "_", "\u3002"]
        return "".join(
            random.choice(WORDS[w]) + random.choice(gaps + [""] * 5 * (w in "東が")) for w in words
        )

    for number in range(150):
        parts = {field: [] for field in FIELDS}
        sender, to, cc = random.sample(PEOPLE, 3)
        files = [made.attachment(text("filename"), text("attachment")) for _ in range(number % 3)]
        others = {"quoted": text("quoted"), "cc": [cc], "attachments": files, "bulk": number % 5 == 0}
        day = None if number % 11 == 0 else random.randint(0, 70)
        messages.append(made.message(sender, [to], text("subject"), text("own"), day, **others))
        known.append(SimpleNamespace(parts=parts, **messages[-1]))
    return made.make_index(tmp_path_factory.mktemp("language"), messages), known


def places(phrase, words):
    fits = [at for at in range(len(words) - len(phrase) + 1) if all(map(fnmatchcase, words[at:], phrase))]
    return [(at, at + len(phrase)) for at in fits]


def written(phrase):
    return phrase[0] if len(phrase) == 1 else '"' + " ".join(phrase) + '"'


def in_text(field, query, holds):
    fields = [field] if field else FIELDS
    text = f"{field}:({query})" if field else f"({query})"
    return text, lambda m: any(holds(words) for name in fields for words in m.parts[name])


def phrase_case(field, phrase):
    return in_text(field, written(phrase), lambda words: places(phrase, words))


def near_case(field, first, second, gap):
    def holds(words):
        pairs = [(a, b) for a in places(first, words) for b in places(second, words)]
        return any(0 <= b[0] - a[1] <= gap or 0 <= a[0] - b[1] <= gap for a, b in pairs)

    return in_text(field, f"{written(first)} NEAR/{gap} {written(second)}", holds)


FACTS = [
    ("from:ann", lambda m: m.sender == PEOPLE[0]),
    ("to:BOB@x.com", lambda m: PEOPLE[1] in m.to + m.cc),
    ("cc:(cat OR dan)", lambda m: m.cc[0] in PEOPLE[2:]),
    ("person:cat@y.org", lambda m: PEOPLE[2] in [m.sender, *m.to, *m.cc]),
    ("from:@y.org", lambda m: m.sender in PEOPLE[2:]),
    ("domain:eu.y.org", lambda m: PEOPLE[3] in [m.sender, *m.to, *m.cc]),
    ("date:2024-02", lambda m: bool(m.date) and m.date.month == 2),
    ("date:..2024-01-15", lambda m: bool(m.date) and (m.date.month, m.date.day) <= (1, 15)),
    ("date:>2024-02-29", lambda m: bool(m.date) and m.date.month == 3),
    ("date:none", lambda m: not m.date),
    ("is:bulk", lambda m: m.bulk),
    ("has:attachment", lambda m: bool(m.attachments)),
]
fields = st.sampled_from(["", *FIELDS])
phrases = st.lists(st.sampled_from([*WORDS, "ab*", "*ab", "a*c", "abc*", "none"]), min_size=1, max_size=2)
terms = st.one_of(
    st.builds(phrase_case, fields, phrases),
    st.builds(near_case, fields, phrases, phrases, st.integers(0, 3)),
    st.sampled_from(FACTS),
)


def combined(parts):
    def negated(part, sign):
        return sign + part[0], lambda m: not part[1](m)

    def either_of_all(groups, joint):
        """Without inner brackets, so that it also tests which operator binds tighter."""
        text = " OR ".join(joint.join(text for text, _ in group) for group in groups)
        return f"({text})", lambda m: any(all(holds(m) for _, holds in group) for group in groups)

    groups = st.lists(st.lists(parts, min_size=1, max_size=2), min_size=1, max_size=2)
    return st.builds(negated, parts, st.just("NOT ")) | st.builds(
        either_of_all, groups, st.sampled_from([" ", " AND "])
    )


@settings(max_examples=300)
@given(st.recursive(terms, combined, max_leaves=6))
@example(near_case("own", ["ab"], ["ab"], 2))
@example(near_case("own", ["ab*"], ["abc"], 1))
@example(near_case("attachment", ["cab"], ["да"], 3))
def test_a_query_finds_what_the_reference_finds(mail, query):
    (index, known), (text, holds) = mail, query
    expected, search = [row for row, message in enumerate(known) if holds(message)], Search(index, text)
    assert sorted(search.matches().rows) == expected
    assert search.count() == len(expected)
    assert dict(search.by_month()) == Counter(
        f"{d:%Y-%m}" if (d := known[row].date) else None for row in expected
    )


@given(
    st.builds(phrase_case, st.just("own"), phrases)
    | st.builds(near_case, st.just("own"), phrases, phrases, st.integers(0, 2))
)
def test_a_text_is_highlighted_exactly_when_it_matches(mail, query):
    (index, known), (text, holds) = mail, query
    search = Search(index, text)
    assert [bool(search.spans(message.text, "own")) for message in known] == list(map(holds, known))


@pytest.mark.parametrize("order", ["best", "oldest", "newest"])
def test_pages_are_the_whole_list_cut_up(mail, order):
    search = Search(mail[0], "*ab OR 東")
    whole = search.page(order, None)
    assert whole.total > 120
    assert [row for at in range(0, 160, 7) for row in search.page(order, 7, at).rows] == whole.rows.tolist()
    dates = [mail[1][row].date for row in whole.rows]
    dated = sorted(filter(None, dates), reverse=order == "newest")
    assert list(whole.scores) == sorted(whole.scores, reverse=True)
    assert order == "best" or dates == dated + [None] * (len(dates) - len(dated))


PIECES = [
    *'()"*:-~ \u201c\x00\udc80',
    *["AND", "OR", "NOT", "NEAR/2", "not", "ab", "東", "2024", "..", "@"],
    *[f"{field}:" for field in syntax.FIELDS],
]


@settings(max_examples=400)
@given(st.lists(st.sampled_from(PIECES) | st.text(max_size=2), max_size=8), st.sampled_from(["", " "]))
def test_any_text_is_a_query_or_an_error_that_points_into_it(mail, pieces, joint):
    try:
        search = Search(mail[0], text := joint.join(pieces))
        assert len(search.hits(search.page(limit=2).rows)) == min(search.count(), 2)
    except QueryError as error:
        assert 0 <= error.position <= len(text)
        assert "\n" not in str(error)


@given(st.text(min_size=1).filter(str.strip))
def test_a_quoted_value_stays_one_value(value):
    assert parse(term("from", value)) == Fact("from", value.strip(), 5)


@pytest.mark.parametrize(
    ("query", "fault"),
    [
        ("ab >>>(cab OR abc", "never closed"),
        ("ab cab>>>)", "never opened"),
        ('ab >>>"cab abc', "never closed"),
        ("ab OR>>>", "missing at the end"),
        ("ab AND >>>OR cab", "missing before OR"),
        ("(>>>)", "missing before"),
        ("ab >>>form:ann", "did you mean from:"),
        ("ab >>>from:", "needs a value"),
        ("from:>>>nobody", "nobody's name"),
        ("from:>>>an", "did you mean ann@x.com"),
        ("date:>>>01/02/2024", "not one certain day"),
        ("date:>>>2024-03..2024-02", "is after"),
        ("hour:>>>24", "0 to 23"),
        ("is:>>>urgent", "no such filter"),
        ("ab >>>not cab", "write NOT"),
        (">>>$", "no letter or digit"),
        (">>>abc~1", "similar spelling"),
        ("ab >>>NEAR/101 cab", "at most 100"),
        ("ab >>>NEAR from:ann", "each side of NEAR"),
        ("ab NEAR cab >>>NEAR abc", "two terms"),
        ("(" * 40 + ">>>(" + "ab" + ")" * 41, "at most 40 deep"),
        ("a" * 10_000 + ">>>a", "at most 10,000"),
    ],
    ids=lambda text: text[:30],
)
def test_an_error_points_at_its_fault(mail, query, fault):
    with pytest.raises(QueryError, match=fault) as error:
        Search(mail[0], query.replace(">>>", ""))
    assert error.value.position == query.index(">>>")


@pytest.mark.parametrize(
    ("typed", "meant"),
    [
        ("ab or cab and not abc", "ab OR (cab NOT abc)"),
        ("ab | cab", "ab OR cab"),
        ("ab & cab -abc", "ab cab NOT abc"),
        ("\u201cab cab\u201d", '"ab cab"'),
        ("ab-cab", '"ab cab"'),
        ('"ab cab"~2', "ab NEAR/2 cab"),
        ("(ab OR abc) w/1 cab", "ab NEAR/1 cab OR abc NEAR/1 cab"),
        ("FROM: ann\u00a0ab", "from:ann ab"),
        ("東が\u3000\uff08ab\uff09", '"東 が" ab'),
    ],
)
def test_other_ways_of_writing_a_query(mail, typed, meant):
    found, expected = (sorted(Search(mail[0], query).matches().rows) for query in (typed, meant))
    assert found == expected
    assert 0 < len(found) < len(mail[1])
