import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from scipy.stats import binom

from tag_core.calibrate import pac

rates = st.floats(0.01, 0.6)


@given(st.integers(0, 400), rates, rates)
def test_k_is_the_largest_that_the_binomial_tail_allows(n, epsilon, delta):
    k = pac.allowed_errors(n, epsilon, delta)
    assert binom.cdf(0 if k is None else k + 1, n, epsilon) > delta - 1e-12
    assert k is None or binom.cdf(k, n, epsilon) <= delta + 1e-12
    assert pac.allowed_errors(pac.labels_needed(epsilon, delta) + 1, epsilon, delta) is not None


@given(st.lists(st.integers(0, 5), min_size=30, max_size=200), st.floats(0.1, 0.6))
def test_ties_never_add_errors(scores, epsilon):
    scores = np.array(scores, float)
    k = pac.allowed_errors(len(scores), epsilon, 0.05)
    above, below = pac.false_alarm_threshold(scores, epsilon, 0.05), pac.miss_threshold(scores, epsilon, 0.05)
    assert (scores > above).sum() <= k < (scores >= above).sum()
    assert (scores < below).sum() <= k < (scores <= below).sum()


def test_what_few_subjects_can_certify():
    assert [pac.best_epsilon(11, 0.05, misses) for misses in range(3)] == [0.239, 0.365, 0.471]
    assert pac.labels_needed(0.05, 0.05) == 59
    assert pac.miss_threshold(np.arange(58.0), 0.05, 0.05) is None
    assert pac.miss_threshold(np.arange(59.0), 0.05, 0.05) == 0


def test_the_single_cut_pays_for_each_miss():
    normal, subjects = np.arange(1000.0), np.full(11, 2000.0)
    assert pac.single_cut(normal, subjects, 0.05, 0.05).epsilon == 0.239
    subjects[0] = -1
    assert pac.single_cut(normal, subjects, 0.05, 0.05).epsilon == 0.365
    assert pac.single_cut(normal, subjects[:1], 0.05, 0.05) is None


def test_p_values_count_ties_against_the_person():
    assert pac.p_values(np.array([0, 2, 9]), np.array([1, 2, 2])) == pytest.approx([1, 3 / 4, 1 / 4])
