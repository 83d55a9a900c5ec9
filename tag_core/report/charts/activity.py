"""Messages over time, as bars that each stand for a query."""

from dataclasses import dataclass

import numpy as np

MAX_PERIODS = 100
_UNITS = {"D": "day", "M": "month", "Y": "year"}
_STRAYS = 0.005  # the share of dates at each end that may lie off the axis, since some clocks are far off


@dataclass(frozen=True)
class Activity:
    unit: str
    periods: list[str]
    totals: list[int]
    wrote: list[int]  # of those, the ones that the person wrote
    elsewhere: int  # messages that are undated or off the axis

    @property
    def terms(self) -> list[str]:
        return [f"date:{period}" for period in self.periods]


class Calendar:
    """An axis of days, months or years that fits these dates."""

    def __init__(self, dates: np.ndarray) -> None:
        dated = np.sort(dates[~np.isnat(dates)].view(np.int64)).view(dates.dtype)
        self.unit, self.periods = "day", np.array([], "datetime64[D]")
        if len(dated):
            strays = int(len(dated) * _STRAYS)
            for code, self.unit in _UNITS.items():
                first, last = dated[[strays, -1 - strays]].astype(f"datetime64[{code}]")
                self.periods = np.arange(first, last + 1)[-MAX_PERIODS:]
                if self.periods[0] == first:
                    break

    @property
    def names(self) -> list[str]:
        return [str(period) for period in self.periods]

    def count(self, dates: np.ndarray) -> np.ndarray:
        """How many of the dates fall in each period."""
        edges = np.append(self.periods, self.periods[-1:] + 1).astype(dates.dtype).view(np.int64)
        return np.diff(np.searchsorted(np.sort(dates.view(np.int64)), edges))

    def activity(self, dates: np.ndarray, wrote: np.ndarray | None = None) -> Activity | None:
        """None if none of the `dates` is on the axis."""
        totals = self.count(dates)
        if not totals.any():
            return None
        written = self.count(dates[:0] if wrote is None else dates[wrote])
        return Activity(
            self.unit, self.names, totals.tolist(), written.tolist(), len(dates) - int(totals.sum())
        )
