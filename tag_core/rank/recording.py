"""The rows that a command adds to roles.csv, so that every later ranking knows who may never calibrate."""

from collections.abc import Iterable
from dataclasses import replace
from datetime import datetime

from tag_core.base.errors import TagError
from tag_core.rank.assigning import aside_by_lot, aside_on_record
from tag_core.rank.casebook import Standings
from tag_core.rank.drawing import drawn
from tag_core.rank.role_log import CALIBRATION, DRAWN, GUIDE, Entry
from tag_core.rank.roll import Key
from tag_core.train.settings import TrainSettings

SEEN_EARLIER = "may have guided an earlier ranking, or been found through one"
_DRAWN = "drawn at random"


class Recorder:
    """Collects the new rows. `standings` always shows the casebook with the rows so far."""

    def __init__(self, standings: Standings, now: datetime) -> None:
        self.standings, self.now = standings, now
        self.entries: list[Entry] = []

    def fix(self, seen: set[Key], guided: bool, settings: TrainSettings) -> None:
        """Put everyone who is labelled on record. `seen` are the guides and leads of the rankings so far."""
        standings = self.standings
        if not standings.casebook.roles:
            self._first_roles(seen, guided, settings)
        elif standings.unaccounted():
            self._add(GUIDE, dict.fromkeys(aside_on_record(standings) & seen, SEEN_EARLIER))
        self.include(standings.status)

    def _first_roles(self, seen: set[Key], guided: bool, settings: TrainSettings) -> None:
        standings = self.standings
        by_lot = aside_by_lot(standings, guided, settings)
        aside = by_lot - seen
        if guided and settings.guides and len(standings.known(aside).subjects) < settings.min_calibrators:
            aside = {key for key in aside if not standings.status[key]}
        reasons = {key: "by lot" if standings.status[key] else "cleared" for key in standings.listed}
        reasons |= dict.fromkeys(by_lot - aside, "too few subjects were left to calibrate")
        first = standings.listed.keys() - standings.decided.keys() - by_lot
        self._add(GUIDE, {key: reasons[key] for key in first}, labelled=True)
        self._add(CALIBRATION, {key: reasons[key] for key in aside}, labelled=True)
        self._add(GUIDE, {key: SEEN_EARLIER if key in seen else reasons[key] for key in by_lot - aside})

    def include(self, people: Iterable[Key]) -> None:
        """Add those of these people who have no role on record yet. They guide, unless they were drawn."""
        standings = self.standings
        placed = aside_on_record(standings) | {*standings.recorded[GUIDE], *standings.recorded[DRAWN]}
        if not (new := set(people) - placed):
            return
        reserved = drawn(standings, standings.draw_size).reserved
        self._add(DRAWN, dict.fromkeys(new & reserved, _DRAWN), standings.draw_size)
        late = dict.fromkeys(standings.listed.keys() - standings.decided.keys(), "listed after a decision")
        self._add(GUIDE, {key: late.get(key, "a decision") for key in new - reserved})

    def set_aside(self, key: Key, guided_before: set[Key]) -> None:
        """Let a new subject calibrate, who became known without TAG's help."""
        address = self.standings.address(key)
        if self.standings.on_record(key) or key in guided_before:
            raise TagError(f"{address} was labelled or drawn before, so they cannot test the ranking")
        self._extend([Entry(address, CALIBRATION, self.now, True, reason="known without TAG")])

    def draw(self, size: int) -> None:
        """Draw people from among those who are not on record."""
        if made := self.standings.draw_size:
            raise TagError(
                f"{made:,} people were drawn already, and a second draw would void what the first one "
                "promises: `tag draw` lists those who still need a decision"
            )
        draw = drawn(self.standings, size)
        if draw.size < size:
            raise TagError(f"{size:,} people cannot be drawn, since only {draw.size:,} have no label")
        self._add(DRAWN, dict.fromkeys(draw.undecided, _DRAWN), size)

    def _add(self, role: str, reasons: dict[Key, str], size: int = 0, labelled: bool = False) -> None:
        status, address = self.standings.status, self.standings.address
        entries = [
            Entry(address(key), role, self.now, status[key] if labelled else None, size, reason)
            for key, reason in reasons.items()
        ]
        self._extend(sorted(entries, key=lambda entry: entry.person))

    def _extend(self, entries: list[Entry]) -> None:
        if entries:
            self.entries += entries
            casebook = self.standings.casebook
            casebook = replace(casebook, roles=[*casebook.roles, *entries])
            self.standings = Standings(casebook, self.standings.roll)
