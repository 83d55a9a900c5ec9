"""An investigator who is never wrong, at work on a simulated case with TAG's own roles and calibration."""

from dataclasses import replace
from datetime import UTC, datetime

import numpy as np

from benchmarks.coverage.world import GUIDED, World
from tag_core.calibrate.guarantee import judge
from tag_core.calibrate.settings import CalibrateSettings
from tag_core.rank.assigning import assign_roles
from tag_core.rank.casebook import Casebook, Standings
from tag_core.rank.labels import Label
from tag_core.rank.recording import Recorder
from tag_core.rank.roles import Known, Roles
from tag_core.rank.roll import Key
from tag_core.rank.scoring import first_leads, scores_before_review
from tag_core.rank.timing import When
from tag_core.train.settings import TrainSettings

RATES = CalibrateSettings()
NOW = datetime(2024, 3, 1, 12, tzinfo=UTC)
LEADS_PER_ROUND = 10


class Investigator:
    def __init__(self, world: World, seed: int) -> None:
        rng = np.random.default_rng([seed, 2])
        self.world, self.batch = world, world.whole
        self.views: tuple[str, ...] = GUIDED
        self.settings, self.casebook = TrainSettings(seed=seed), Casebook()
        self._unlisted = {True: rng.permutation(world.subjects), False: rng.permutation(world.others)}
        self._seen: set[str] = set()  # what a machine remembers of its rankings

    def change(self, **settings: object) -> None:
        self.settings = self.settings.model_copy(update=settings)

    def list_more(self, count: int, subject: bool = True) -> None:
        """Add people to labels.csv, picked at random, and sort the file anew."""
        labels = [*self.casebook.labels, *(Label(new, subject, 0, "") for new in self._learn(count, subject))]
        self.casebook = replace(self.casebook, labels=sorted(labels, key=lambda label: label.person[::-1]))

    def add_independent(self, count: int) -> None:
        recorder = self._recorder()
        keys = [key for new in self._learn(count, True) for key in self.batch.roll.named(new)]
        keys = [key for key in keys if key not in recorder.standings.status]
        for key in keys:
            recorder.set_aside(key, set())
        self._decide(keys, recorder)

    def review(self, rounds: int = 1, by_hand: bool = False) -> None:
        for _ in range(rounds):
            scores, roles = self.rank()
            leads = first_leads(scores, roles)[:LEADS_PER_ROUND].tolist()
            self._decide(leads, None if by_hand else self._recorder(leads))

    def read_known_subjects_mail(self, contacts: int) -> None:
        """Decide on the closest contacts of each subject in labels.csv, wherever the ranking puts them."""
        standings, counts = self._standings(), self.batch.evidence.network.counts
        known = standings.known()
        between = (counts[known.subjects] + counts[:, known.subjects].T).toarray()
        between[:, known.everyone] = 0
        closest = np.argsort(-between, kind="stable")[:, :contacts]
        found = np.setdiff1d(closest, known.everyone).tolist()
        self._decide(found, self._recorder(found))

    def move_leads_to_labels(self) -> None:
        moved = [replace(decision, when=()) for decision in self.casebook.decisions]
        self.casebook = replace(self.casebook, labels=[*self.casebook.labels, *moved], decisions=[])

    def draw(self, size: int) -> None:
        (recorder := self._recorder()).draw(size)
        self._decide([], recorder)

    def decide_the_draw(self) -> None:
        while undecided := self.roles().undecided.tolist():
            self._decide(undecided, self._recorder(undecided))

    def roles(self) -> Roles:
        return assign_roles(self._standings(), self.batch.detector(self.views).guided, self.settings)

    def rank(self) -> tuple[np.ndarray, Roles]:
        roles = self.roles()
        scores = self.batch.detector(self.views).rank(roles.guides).scores
        if not roles.fixed:
            seen = [*roles.guides.everyone.tolist(), *first_leads(scores, roles).tolist()]
            self._seen.update(map(self.batch.roll.address, seen))
        return scores, roles

    def errors(self) -> dict[str, tuple[float, float]]:
        """For each bound that would now be printed, the true rate and the bound."""
        (scores, roles), subject = self.rank(), self.batch.subject
        before_review = scores_before_review(self.batch.detector(self.views), roles)
        table, guarantee = judge(scores, roles, self.batch.evidence.network, RATES, before_review)
        assert guarantee
        verdict, unlabelled = (
            table["verdict"].to_numpy(),
            ~np.isin(np.arange(len(scores)), roles.known.everyone),
        )
        errors = {}
        if guarantee.clear_below is not None:  # someone with too little mail counts as missed too
            missed = unlabelled & (verdict != "flag") & guarantee.low(scores, before_review)
            errors["misses"] = (missed[subject].mean(), guarantee.epsilon_fn)
            errors["misses among the unknown"] = (missed[subject & unlabelled].mean(), guarantee.epsilon_fn)
        if guarantee.normal and guarantee.flag_above is not None:
            errors["false alarms"] = ((verdict == "flag")[~subject].mean(), guarantee.epsilon_fp)
        if cut := guarantee.single_cut:
            wrong = unlabelled & ((scores > cut.score) != subject)
            errors["single cut"] = (max(wrong[subject].mean(), wrong[~subject].mean()), cut.epsilon)
        return errors

    def _learn(self, count: int, subject: bool) -> list[str]:
        learnt, self._unlisted[subject] = np.split(self._unlisted[subject], [count])
        return learnt.tolist()

    def _standings(self) -> Standings:
        return Standings(self.casebook, self.batch.roll)

    def _recorder(self, deciding: list[int] | None = None) -> Recorder:
        recorder, roll = Recorder(self._standings(), NOW), self.batch.roll
        seen = (
            set() if self.casebook.roles else {key for address in self._seen for key in roll.named(address)}
        )
        recorder.fix(seen, self.batch.detector(self.views).guided, self.settings)
        recorder.include(deciding or ())
        return recorder

    def _decide(self, people: list[Key], recorder: Recorder | None) -> None:
        roll, subject, when = self.batch.roll, self.batch.subject, (When(NOW, exact=True),)
        new = [
            Label(roll.address(key), isinstance(key, str) or bool(subject[key]), 0, "", when)
            for key in people
        ]
        entries = recorder.entries if recorder else []
        casebook = self.casebook
        self.casebook = Casebook(casebook.labels, [*casebook.decisions, *new], [*casebook.roles, *entries])


class UnderTheFirstRule(Investigator):
    """The same work under the rule of TAG's first release, which must fail.

    It drew lots by row number at each run, and each confirmed lead turned one guide into a calibrator.
    """

    def roles(self) -> Roles:
        standings, settings = self._standings(), self.settings
        known, listed = standings.known(), standings.known(set(standings.listed))
        lots = np.random.default_rng(settings.seed).random(len(self.batch.roll))
        subjects = listed.subjects[np.argsort(lots[listed.subjects])]
        guiding = max(settings.guides - (len(known.subjects) - len(subjects)), 0)
        if not (guided := self.batch.detector(self.views).guided):
            guiding = 0
        elif len(subjects) - guiding < settings.min_calibrators:
            guiding = len(subjects)
        aside = Known(
            np.sort(subjects[guiding:]), (listed if settings.cleared_at_random else Known()).cleared
        )
        guides = Known(
            np.setdiff1d(known.subjects, aside.subjects), np.setdiff1d(known.cleared, aside.cleared)
        )
        return Roles(known, guides if guided else Known(), aside)

    def add_independent(self, count: int) -> None:
        self.list_more(count)

    def _recorder(self, deciding: list[int] | None = None) -> Recorder:
        return Recorder(self._standings(), NOW)
