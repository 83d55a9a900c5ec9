import tracemalloc

import numpy as np
import pandas as pd
import pytest

from tag_core.base.errors import TagError
from tag_core.embed.settings import EmbedSettings
from tag_core.notebook import open_mail, rank


@pytest.fixture
def calls():
    rng = np.random.default_rng(0)
    pairs = [rng.choice(100, 2, replace=False) for _ in range(500)]
    pairs += [rng.choice(5, 2, replace=False) for _ in range(40)]
    return pd.DataFrame(pairs, columns=["source", "target"])


def test_a_graph_without_text_needs_no_model(calls):
    people = rank(calls, subjects=[0, "nobody"], embed=EmbedSettings(model="/no/such/model"))
    assert list(people.columns[:6]) == ["rank", "person", "addresses", "score", "verdict", "broker_score"]
    assert len(people) == 100 and {"1", "2", "3", "4"} <= set(people.person[:8])
    assert people.attrs["absent"] == ["nobody"]
    assert any("Nobody is marked clear" in line for line in people.attrs["guarantee"])


def test_text_guides_the_ranking(calls):
    calls["text"] = [f"routine report {n % 9}" for n in range(500)] + ["offshore vehicle"] * 40
    people = rank(calls, subjects="0", detector="similar", embed=EmbedSettings(model="hashed"))
    assert set(people.person[:5]) == {"0", "1", "2", "3", "4"}


def test_brokers_can_be_the_ranking(calls):
    people = rank(calls, detector="brokers")
    assert people.score.equals(people.broker_score)


def test_unknown_columns_are_named():
    with pytest.raises(TagError, match="sender"):
        rank(pd.DataFrame({"x": ["a"], "y": ["b"], "z": ["c"]}))


def test_a_mail_to_5000_people_costs_neither_their_pairs_nor_a_vector_for_each_edge(calls):
    everyone, hashed = ";".join(f"p{n}@firm.example" for n in range(5000)), EmbedSettings(model="hashed")
    rows = [("0", everyone, f"notice{number}") for number in range(20)]
    edges = pd.concat([calls.astype(str), pd.DataFrame(rows, columns=["source", "target", "text"])])
    rank(calls.assign(text="imports and compiles"), embed=hashed)
    tracemalloc.start()
    try:
        assert len(rank(edges, subjects="0", embed=hashed)) == 5100
        peak = tracemalloc.get_traced_memory()[1]
    finally:
        tracemalloc.stop()
    assert peak < 4 * min(5000 * 5000, 20 * 5000 * 384)


def test_mail_is_searched_and_ranked_by_matter_and_the_marks_are_kept(calls, tmp_path):
    calls["text"] = [f"routine report {n}" for n in range(500)] + [f"offshore vehicle {n}" for n in range(40)]
    mail = open_mail(calls, folder=tmp_path, vectors=False)
    hits = mail.search("offshore OR nothing", limit=5)
    assert len(hits) == 5 and hits.attrs["total"] == 40 and mail.search("nothing").empty
    matter = mail.matter("funds", like=hits.message[0])
    offered = matter.next(20)
    assert offered.text.str.contains("offshore").all()
    matter.mark(offered, "hot", note="seen")
    assert set(matter.people(subjects="0", limit=5).person) == set("01234")
    again = open_mail(calls, folder=tmp_path, vectors=False)
    assert (
        again.matter("funds", like=hits.message[0]).recall().found
        == 21
        == len(again.search("marked:relevant"))
    )


@pytest.mark.filterwarnings("error")
def test_a_matter_in_one_call_with_no_text_or_date_can_be_read_to_its_end():
    mail = open_mail(pd.DataFrame({"source": ["a"], "target": ["b"]}), embed=EmbedSettings(model="/no/model"))
    matter = mail.matter("m", "anything")
    assert matter.people().empty and matter.marks().empty
    matter.mark(matter.sample(5), "hot")
    assert (
        matter.next().empty and list(matter.people().person) == ["b", "a"] and matter.recall().at_least == 1
    )
