from datetime import date
from pathlib import Path

import numpy as np
import pyarrow as pa
import pytest
from scipy import sparse
from sklearn.linear_model import LogisticRegression

from tag_core.base.errors import TagError
from tag_core.embed.vectors import Encoded, text_keys, vector_table, vector_writer
from tag_core.review import features, learner
from tag_core.review.collection import Collection
from tag_core.review.meanings import Meanings
from tag_core.review.people import rank_people
from tag_core.review.review import Review
from tag_core.review.term_matrix import TermMatrix
from tag_core.review.terms import word_counts


def offered(case, review, limit):
    return case.names([offer.row for offer in review.next(limit)])


def test_marks_lead_on_to_mail_that_lacks_the_first_words(case):
    review = case.start(about="Falcons")
    assert set(offered(case, review, 6)) == set(case.deals[:6])
    review.mark(case.rows(*case.deals[:6]), "relevant")
    assert set(offered(case, review, 6)) == set(case.deals[6:])
    assert {"hedge", "vehicle"} <= set(review.next(1)[0].why)


def test_a_querys_matches_come_first_even_if_it_has_no_words(case):
    assert {name[:6] for name in offered(case, case.start(query="from:press@x.com"), 15)} == {"digest"}


def test_attachments_and_first_messages_start_a_matter(case):
    assert offered(case, case.start(about="narwhal"), 1) == ["hostile"]
    review = case.start("like", like=("deal7.eml",))
    assert review.progress().relevant == 1 and set(offered(case, review, 3)) < set(case.deals) - {"deal7"}


def test_dates_bound_the_queue_but_keep_undated_mail(case):
    review = case.start(since=date(2024, 3, 1), until=date(2024, 3, 1))
    assert set(offered(case, review, None)) == {"usual60", "Okapi", "hostile"}
    assert "Nothing in the mail fits" in review.caveats()[0]
    with pytest.raises(TagError):
        case.start("bad", query="(falcon")
    assert review.matters.names() == ["m"]


def test_a_review_sees_the_marks_of_another_process_and_of_former_ids(case):
    review = case.start(about="falcon")
    (row,) = case.rows(first := offered(case, review, 1)[0])
    Review(review.matters, "m", case.collection).mark([row], "irrelevant")
    assert first not in offered(case, review, None)
    facts = case.collection.index.facts
    former = pa.array([["f0" * 12] * (number == row) for number in range(len(facts))], pa.list_(pa.string()))
    case.collection.index.facts = facts.drop_columns("former_ids").append_column("former_ids", former)
    with Path("matters/case/m/marks.csv").open("a") as log:
        log.write(
            f"{'f0' * 12},hot,,,ann,2999-01-01T00:00:00Z,\n{'e0' * 12},hot,,,ann,2999-01-01T00:00:00Z,\n"
        )
    done = review.progress()
    assert (done.hot, done.irrelevant, done.lost) == (1, 0, 1)


@pytest.mark.parametrize("shortlist", [1000, 150])
def test_vectors_join_messages_that_share_no_word(case, tmp_path, monkeypatch, shortlist):
    monkeypatch.setattr(learner, "_SHORTLIST", shortlist)
    vectors, text_rows = np.eye(3, dtype=np.float32), np.zeros(len(case.collection), int)
    text_rows[case.rows("deal0", "usual99")], text_rows[case.rows("usual5")] = 2, -1
    with vector_writer(tmp_path / "vectors", {}) as write:
        for part in (slice(0, 2), slice(2, 3)):
            write(vector_table(text_keys("abc"[part]), Encoded(vectors[part], np.zeros(3, bool)[part]), 0))
    plain = case.start(like=("deal0.eml",))
    meant = Collection(case.collection.index, lambda: Meanings(tmp_path / "vectors", text_rows))
    assert "usual99" not in offered(case, plain, 13)
    assert "usual99" in offered(case, Review(plain.matters, "m", meant), 13)


def test_the_fit_is_scikit_learns():
    random = np.random.default_rng(0)
    terms, dense = sparse.random_array((60, 30), density=0.2, rng=random).tocsr(), random.normal(size=(60, 3))
    relevant, weights = random.random(60) < 0.3, random.random(60) + 0.2
    ours = np.concatenate(learner._fit(terms.astype("f4"), dense.astype("f4"), relevant, weights))
    theirs = LogisticRegression(fit_intercept=False).fit(
        np.hstack([terms.toarray(), dense]), relevant, weights
    )
    assert np.allclose(ours, theirs.coef_[0], atol=0.01)


def test_features_do_not_depend_on_the_size_of_a_batch(case, monkeypatch):
    whole, index, rows = case.collection.features, case.collection.index, np.array([150, 3, 77, 3, 40])
    monkeypatch.setattr(features, "_BATCH", 40)
    expected = whole._blocks[0][rows].copy()
    features.build_features(index, index.folder)
    assert abs(TermMatrix(index.folder).take(rows) - expected).max() < 1e-6


def test_words_are_counted_in_any_script():
    counts = word_counts(["Partnerships, partner! Хедж 東京", "", " ... "], 1 << 16)
    assert sorted(counts[[0]].data) == [1, 1, 1, 2] and counts[1:].nnz == 0


@pytest.mark.parametrize("marked", [False, True])
def test_those_who_worked_on_it_lead_and_not_the_sender_of_digests(case, marked):
    review = case.start(query="falcon")
    if marked:
        review.mark(case.rows(*case.deals[:6], *(f"digest{number}" for number in range(15))), "relevant")
    assert {part.person for part in rank_people(review)[:2]} == {"ann@x.com", "bob@x.com"}


def test_exhibits_are_hot_then_relevant_then_unread_and_never_irrelevant(case):
    review = case.start(about="hedge")
    for name, grade in [("deal1", "relevant"), ("deal2", "irrelevant"), ("deal4", "hot")]:
        review.mark(case.rows(name), grade)
    ann = next(part for part in rank_people(review, exhibits=None) if part.person == "ann@x.com")
    names = case.names([exhibit.row for exhibit in ann.exhibits])
    assert names[:2] == ["deal4", "deal1"] and "deal2" not in names and ann.exhibits[2].grade is None
    assert (ann.wrote, ann.received, ann.hot) == (1, 1, 1)


def test_mail_with_a_known_subject_counts_for_more(case):
    review = case.start()
    review.mark(case.rows("later", "hostile"), "hot")

    def score(*subjects):
        return {part.person: part.score for part in rank_people(review, subjects)}

    assert score("eve@x.com")["fay@x.com"] > 1.5 * score()["fay@x.com"]
    assert score("eve@x.com")["eve@x.com"] == score()["eve@x.com"]
