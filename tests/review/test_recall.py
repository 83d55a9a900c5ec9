from pathlib import Path

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from benchmarks.review.recall import REVIEWERS, failures, simulate
from tag_case.results.matters import open_review
from tag_core.base.errors import TagError
from tag_core.review import bound
from tag_core.review.recall import certify, forecast
from tag_core.review.sampling import draw_sample, unread_in_samples


@pytest.fixture
def review(case):
    review = case.start()
    review.mark(case.rows(*case.deals), "relevant")
    return review


def sampled(review, size, seed=0):
    return draw_sample(review, size, np.random.default_rng(seed))


@pytest.mark.parametrize("reviewer", [name for name in REVIEWERS if not name.startswith("control")])
def test_the_bound_seldom_fails_for_any_reviewer(reviewer):
    assert failures(reviewer, 0.1, 20, messages=3000) <= 2


def test_the_factors_of_the_relevant_mail_multiply_to_one_on_average():
    """The pooled bound rests on this, also when the reviewer reads on between samples."""
    products = []
    for seed in range(600):
        review = simulate(0.1, seed, hidden=1, messages=100)
        for _ in range(3):
            review.read[review.sample(10)] = True
            review.read_on(5)
        *_, (logs, _) = bound._moments(review.draws, np.arange(100), ~review.read)
        products.append(np.exp(logs[:, review.relevant].sum(axis=1)))
    assert np.allclose(np.mean(products, axis=0)[2:], 1, atol=0.08)


def test_a_clean_first_sample_gives_the_hypergeometric_bound():
    drawn = bound.draw(np.arange(10_000), 500, 0, np.empty(0, int), np.random.default_rng(0))
    unknown = ~np.isin(np.arange(10_000), drawn.rows)
    left = bound._exact(drawn, 10_000, np.zeros(10_000, bool), unknown, 0.05)
    none_drawn = np.cumprod(1 - 500 / (10_000 - np.arange(100)))
    assert left == (none_drawn > 0.05).sum() == 58


@given(st.integers(1, 500), st.lists(st.booleans(), max_size=200))
def test_at_least_half_of_a_sample_is_random(size, marked):
    assert 0 <= bound.head_size(size, np.array(marked, bool)) <= size / 2


def test_the_shares_of_delta_never_sum_to_more_than_all():
    assert 0.99 < sum(map(bound.share_of_delta, range(1000))) <= 1


def test_no_figure_before_a_sample_and_the_forecast_comes_true(review):
    assert certify(review).at_least is None and "%" not in certify(review).statement
    (expected,) = forecast(review, [100])
    rows = sampled(review, 100)
    assert len(set(rows)) == 100 and not set(rows) & set(review.marks)
    review.mark(rows, "irrelevant")
    assert certify(review).at_least == expected.at_best > expected.with_three
    assert f"At least {int(expected.at_best * 100)}% " in certify(review).statement


def test_unread_and_remarked_parts_of_a_sample_count_against_the_figure(review):
    rows = sampled(review, 100)
    review.mark(rows[:-10], "irrelevant")
    partly = certify(review)
    assert unread_in_samples(review) == rows[-10:] and partly.sample_unread == 10
    review.mark(rows[-10:], "irrelevant")
    clean = certify(review).at_most_left
    review.mark(rows[50:53], "relevant")
    review.mark(rows[50:53], "irrelevant")
    assert partly.at_most_left > clean < certify(review).at_most_left
    review.undo(), review.undo()
    assert certify(review).at_most_left == clean


def test_a_mark_that_is_taken_off_was_never_covered_by_the_sample(review, case):
    review.mark(sampled(review, 100), "irrelevant")
    before = certify(review).at_most_left
    review.mark(case.rows(*case.deals[:5]), "unread")
    assert certify(review).at_most_left >= before + 5


def test_small_samples_add_up_and_none_may_be_dropped(review):
    figures = []
    for seed in range(4):
        review.mark(sampled(review, 25, seed), "irrelevant")
        figures.append(certify(review).at_least)
    assert figures == sorted(figures) and figures[-1] > figures[0] + 0.2
    min(Path("matters/case/m/samples").iterdir(), key=lambda path: path.stat().st_size).unlink()
    with pytest.raises(TagError, match="is missing"):
        certify(review)


def test_new_mail_keeps_the_marks_and_withdraws_the_figure(review, case):
    review.mark(sampled(review, 100), "irrelevant")
    case.write_mail(Path("mail"), "new", "ann", "bob", "New", "falcon hedge", 200)
    case.run_stages()
    review = open_review(case.dataset, "m")
    recall = certify(review)
    assert recall.found == 12 and recall.at_least is None and "changed" in recall.statement
    review.mark(sampled(review, 20), "irrelevant")
    assert certify(review).sampled <= 20 and certify(review).at_least


def test_a_sample_of_everything_leaves_nothing(review):
    review.mark(sampled(review, 10_000), "irrelevant")
    assert certify(review).at_least == 1
    with pytest.raises(TagError, match="nothing left"):
        sampled(review, 1)
