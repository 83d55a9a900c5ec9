import numpy as np

from benchmarks.coverage.__main__ import DELTAS, coverage, failures, too_many
from benchmarks.coverage.investigator import UnderTheFirstRule
from benchmarks.coverage.scenarios import SCENARIOS, leads_moved_into_labels


def test_the_bounds_hold_in_every_scenario_and_are_not_idle():
    ratios = coverage(12, SCENARIOS)
    for bound, delta in DELTAS.items():
        pooled = [ratio for (_, name), own in ratios.items() if name == bound for ratio in own]
        assert len(pooled) >= 24 and failures(pooled) <= 4 * delta * len(pooled) and np.mean(pooled) > 0.15
    assert all((scenario.__name__, "misses") in ratios for scenario in SCENARIOS)


def test_the_rule_of_the_first_release_fails_where_this_one_holds():
    now, first = (
        coverage(100, [leads_moved_into_labels]),
        coverage(100, [leads_moved_into_labels], UnderTheFirstRule),
    )
    key = leads_moved_into_labels.__name__, "misses"
    assert too_many(first[key], DELTAS["misses"]) and not too_many(now[key], DELTAS["misses"])
