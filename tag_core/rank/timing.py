"""Which of two decisions is the later, when some dates were typed by hand in an unknown time zone."""

from dataclasses import dataclass
from datetime import UTC, datetime, time, timedelta

LONG_AGO = datetime.min.replace(tzinfo=UTC)
_ZONE_GAP = timedelta(hours=14)  # no clock is further from UTC


@dataclass(frozen=True)
class When:
    moment: datetime
    exact: bool = False  # the date names its time zone
    dated: bool = True  # otherwise `moment` is the newest date above this row
    replaces_up_to: datetime = LONG_AGO  # it is known to follow the rows dated up to then

    @property
    def reach(self) -> datetime:
        return max(self.moment, self.replaces_up_to)

    @property
    def timed(self) -> bool:
        return self.exact or self.moment.time() != time.min

    def stands_against(self, lower: "When") -> bool:
        """Whether this decision is surely later than one further down the file. In doubt the lower is."""
        if not lower.dated or lower.replaces_up_to > self.reach:
            return False
        if self.replaces_up_to > lower.reach and lower.timed:
            return True
        if self.moment.date() == lower.moment.date() and not (self.timed and lower.timed):
            return False
        doubt = timedelta() if self.exact == lower.exact else _ZONE_GAP
        if not lower.timed and self.exact:
            doubt += timedelta(days=1)
        return self.moment - lower.moment > doubt


def stamp(moment: datetime) -> str:
    return f"{moment.astimezone(UTC):%Y-%m-%dT%H:%M:%SZ}"  # spreadsheets leave this spelling alone
