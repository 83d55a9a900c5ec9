"""Do the printed bounds hold? `python -m benchmarks.coverage [--draws 1000] [--only SCENARIO...]`

Each draw labels some subjects of a simulated firm at random, and works on the case as a scenario says. The
true error rates are then read off. It exits with an error if a bound failed too often to blame on chance.
"""

import argparse
import sys
from collections import defaultdict
from collections.abc import Sequence

import numpy as np
from scipy.stats import binom

from benchmarks.coverage.investigator import RATES, Investigator, UnderTheFirstRule
from benchmarks.coverage.scenarios import IN_BOTH_RULES, SCENARIOS, Scenario
from benchmarks.coverage.world import simulate

DRAWS_PER_FIRM = 20
DELTAS = {
    "misses": RATES.delta_fn,
    "false alarms": RATES.delta_fp,
    "single cut": RATES.delta_fn + RATES.delta_fp,
}

Ratios = dict[tuple[str, str], list[float]]


def coverage(draws: int, scenarios: Sequence[Scenario], rule: type[Investigator] = Investigator) -> Ratios:
    """For each scenario and bound, the true rate over the bound in each draw that printed it."""
    ratios: Ratios = defaultdict(list)
    for seed in range(draws):
        if seed % DRAWS_PER_FIRM == 0:
            firm = simulate(seed)
        world = firm.renamed(seed)
        for scenario in scenarios:
            scenario(case := rule(world, seed))
            for bound, (rate, limit) in case.errors().items():
                ratios[scenario.__name__, bound].append(rate / limit)
    return ratios


def failures(ratios: Sequence[float]) -> int:
    return int(np.count_nonzero(np.array(ratios) > 1))


def too_many(ratios: Sequence[float], delta: float) -> bool:
    """Whether a bound that holds would fail so often less than once in 1,000 runs of the benchmark."""
    return bool(binom.sf(failures(ratios) - 1, len(ratios), delta) < 0.001)


def _broken(ratios: Ratios) -> list[str]:
    checked = ((name, bound, own) for (name, bound), own in ratios.items() if bound in DELTAS)
    return [f"{name} ({bound})" for name, bound, own in checked if too_many(own, DELTAS[bound])]


def _failed(ratios: Sequence[float] | None) -> str:
    return f"{failures(ratios) / len(ratios):.1%}" if ratios else ""


def main() -> None:
    by_name = {scenario.__name__: scenario for scenario in SCENARIOS}
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--draws", type=int, default=1000)
    parser.add_argument("--only", nargs="+", choices=by_name, default=list(by_name), metavar="SCENARIO")
    args = parser.parse_args()
    scenarios = [by_name[name] for name in args.only]
    now = coverage(args.draws, scenarios)
    first = coverage(args.draws, [each for each in scenarios if each in IN_BOTH_RULES], UnderTheFirstRule)
    print("| Scenario | Bound | Printed | Failed | Failed, first rule | Rate / bound | Among the unknown |")
    print("|---" * 7 + "|")
    rows = [(name, bound) for name in args.only for bound in DELTAS if (name, bound) in now]
    for name, bound in rows:
        own, unknown = now[name, bound], now.get((name, f"{bound} among the unknown"))
        cells = [
            name.replace("_", " "),
            bound,
            f"{len(own):,}",
            _failed(own),
            _failed(first.get((name, bound))),
        ]
        print("|", " | ".join([*cells, f"{np.mean(own):.2f}", _failed(unknown)]), "|")
    print(f"\nUnder the first rule these failed too often: {', '.join(_broken(first)) or 'none'}")
    if broken := _broken(now):
        sys.exit(f"These bounds failed too often: {', '.join(broken)}")
    if args.draws >= 1000 and scenarios == SCENARIOS and not _broken(first):
        sys.exit("The first rule passed too, so this simulation can no longer detect a false bound")


if __name__ == "__main__":
    main()
