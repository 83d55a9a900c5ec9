"""Recording a decision, a random draw or the roles. Commands and the web page do so, and no stage does."""

from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import dataclass
from datetime import UTC, datetime
from pathlib import Path

import pyarrow as pa

from tag_case.results import rankings_seen
from tag_case.results.casebook import decisions_file, load_casebook
from tag_case.results.rankings_seen import LEAD, remember, remember_stored_ranking, seen_as
from tag_case.runtime.params import param
from tag_case.runtime.workspace import ROLES, Dataset
from tag_core.base.errors import TagError
from tag_core.base.logs import Cells, append_rows, appending
from tag_core.base.store import read_table
from tag_core.calibrate.decision_wording import what_changed
from tag_core.calibrate.pac import labels_needed
from tag_core.calibrate.settings import CalibrateSettings
from tag_core.rank.assigning import assign_roles
from tag_core.rank.casebook import Casebook, Standings
from tag_core.rank.decisions import decision_row
from tag_core.rank.detectors import DetectorName, is_guided
from tag_core.rank.labels import Label, by_person, standing
from tag_core.rank.recording import Recorder
from tag_core.rank.role_log import DRAWN, GUIDE, REQUIRED
from tag_core.rank.roles import Roles
from tag_core.rank.roll import Roll
from tag_core.review.reviewer import reviewer
from tag_core.search.lookup import Directory
from tag_core.train.settings import TrainSettings


@dataclass(frozen=True)
class Recorded:
    person: str
    notes: list[str]


def standings_now(dataset: Dataset) -> Standings:
    return Standings(load_casebook(dataset), Roll(read_table(dataset.data("graph/people.parquet"))))


def roles_of(standings: Standings) -> Roles:
    return assign_roles(standings, *_rules())


def guiding_subjects(dataset: Dataset) -> list[str]:
    """The only known subjects whom another ranking, such as a matter's, may start from."""
    standings = standings_now(dataset)
    guides = [standings.roll.address(person) for person in roles_of(standings).guides.subjects.tolist()]
    remember(dataset, standings.casebook, {GUIDE: guides})
    return guides


def record_decision(
    dataset: Dataset, typed: str, subject: bool | None, reason: str = "", independent: bool = False
) -> Recorded:
    """Label anyone in the mail, by name or address. A `subject` of None withdraws the earlier decisions."""
    person = _person(dataset, typed)
    address = person["person"][0].as_py()
    with _recording(dataset) as (recorder, rows):
        before = recorder.standings
        earlier = _earlier_decisions(before.casebook, person, subject)
        key = next(iter(before.roll.named(address)))
        if independent or not before.unaccounted():
            _fix(dataset, recorder)
            if independent:
                recorder.set_aside(key, seen_as(dataset, before.roll, GUIDE))
            else:
                recorder.include([key])
        rows.append(decision_row(before.address(key), subject, reason, reviewer(), recorder.now, earlier))
    notes = (
        [] if isinstance(key, int) else ["They are outside the scope, so this does not change the ranking."]
    )
    return Recorded(address, notes + what_changed(roles_of(before), roles_of(standings_now(dataset))))


def record_draw(dataset: Dataset, size: int | None = None) -> None:
    """Draw people at random to be cleared: by default as few as will bound the false alarms."""
    rates = param(CalibrateSettings, "calibrate")
    needed = labels_needed(rates.epsilon_fp, rates.delta_fp)
    if size is not None and size < needed:
        raise TagError(
            f"a draw of {size:,} is too small: calibrate.epsilon_fp needs at least {needed:,} people"
        )
    with _recording(dataset) as (recorder, _):
        _fix(dataset, recorder)
        standings = recorder.standings
        if not standings.draw_size and len(roles_of(standings).calibrators.cleared) >= needed:
            raise TagError("the people cleared at random in your labels file already limit the false alarms")
        if not standings.draw_size and seen_as(dataset, standings.roll, DRAWN):
            raise TagError(
                f"{rankings_seen.MEMORY} shows an earlier draw that {ROLES} has lost, and a second draw "
                f"would promise nothing: restore {ROLES} from git"
            )
        recorder.draw(size or needed)
    drawn = [entry.person for entry in recorder.entries if entry.role == DRAWN]
    remember(dataset, standings.casebook, {DRAWN: drawn})


def record_roles(dataset: Dataset, decided_here: bool) -> None:
    """Fix the roles now. Unless the decisions so far were made here, anyone may have guided the way."""
    with _recording(dataset) as (recorder, _):
        standings = recorder.standings
        unknown = standings.unaccounted() and not decided_here
        seen = set(standings.status) if unknown else seen_as(dataset, standings.roll, GUIDE, LEAD)
        recorder.fix(seen, *_rules())


def decision_history(dataset: Dataset, addresses: list[str]) -> list[Label]:
    person = pa.table({"person": addresses[:1], "addresses": [addresses]})
    return by_person(load_casebook(dataset).decisions, Roll(person))[0]


@contextmanager
def _recording(dataset: Dataset) -> Iterator[tuple[Recorder, list[Cells]]]:
    """One writer at a time. The roles reach the disk first, so that no decision is ever without them."""
    with appending(decisions_file(dataset), ("person", "label")) as decisions:
        recorder = Recorder(standings_now(dataset), datetime.now(UTC))
        remember_stored_ranking(dataset, recorder.standings.casebook)
        yield recorder, decisions
        append_rows(Path(ROLES), [entry.row(dataset.name) for entry in recorder.entries], REQUIRED)


def _fix(dataset: Dataset, recorder: Recorder) -> None:
    if earlier := next(iter(recorder.standings.unaccounted().values()), None):
        raise TagError(f"the decision in {earlier.place} is older than the record of roles: run `tag roles`")
    recorder.fix(seen_as(dataset, recorder.standings.roll, GUIDE, LEAD), *_rules())


def _rules() -> tuple[bool, TrainSettings]:
    return is_guided(param(DetectorName, "detector")), param(TrainSettings, "train")


def _person(dataset: Dataset, typed: str) -> pa.Table:
    everyone = dataset.data("graph/everyone.parquet")
    people = read_table(everyone if everyone.exists() else dataset.data("graph/people.parquet"))
    if (number := Directory(people).find(typed)) is None:
        raise TagError(f"nobody in the mail has the name or address {typed[:80]!r}")
    return people.slice(number, 1)


def _earlier_decisions(casebook: Casebook, person: pa.Table, subject: bool | None) -> list[Label]:
    """A decision that contradicts labels.csv, or withdraws nothing, is refused before it is recorded."""
    listed, earlier = (by_person(rows, Roll(person))[0] for rows in (casebook.labels, casebook.decisions))
    address = person["person"][0].as_py()
    if subject is not None:
        standing([*listed, Label(address, subject, 0, "this decision")])
    elif listed:
        raise TagError(f"{listed[0]}: delete that row to take the label off")
    elif not earlier:
        raise TagError(f"there is no decision on {address} to withdraw")
    return earlier
