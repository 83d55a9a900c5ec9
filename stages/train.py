"""Score everyone, guided by the labels and decisions."""

from tag_case.results.casebook import load_casebook, ranking_key
from tag_case.results.evidence import full_evidence
from tag_case.results.rankings_seen import LEAD, remember_ranking, seen_as
from tag_case.runtime.params import param
from tag_case.runtime.workspace import Dataset
from tag_core.base.store import write_json, write_table
from tag_core.base.wording import counted, one_line, some
from tag_core.rank.detector import Detector
from tag_core.rank.detectors import DetectorName
from tag_core.rank.roles import Roles
from tag_core.rank.roll import Roll
from tag_core.rank.scoring import score_people
from tag_core.train.settings import TrainSettings


def main(name: str) -> None:
    dataset = Dataset(name)
    casebook, settings = load_casebook(dataset), param(TrainSettings, "train")
    detector = Detector(full_evidence(dataset), param(DetectorName, "detector"), settings)
    scored, people = score_people(detector, casebook), detector.evidence.network.people
    remember_ranking(dataset, casebook, scored, people)
    notes = scored.notes | {"made_from": ranking_key(casebook, detector.name, settings)}
    write_table(dataset.data("scores.parquet"), scored.people, notes)
    write_table(dataset.data("mail_scores.parquet"), scored.mail)
    write_json(dataset.data("labels.json"), counts := scored.labels)
    print(
        f"Scored {counted(len(people), 'person', 'people')}, among them "
        f"{counted(counts['subjects'], 'known subject')} and {counts['cleared']:,} whom you cleared."
    )
    if scored.absent:
        listed = f" ({dataset.data('labels.json')} lists them all)" if len(scored.absent) > 30 else ""
        print(f"Labelled but not in the graph: {one_line(some(scored.absent, 30), 3000)}{listed}")
    if not scored.roles.fixed:
        _ask_about_earlier_leads(dataset, scored.roles, Roll(people))


def _ask_about_earlier_leads(dataset: Dataset, roles: Roles, roll: Roll) -> None:
    leads = seen_as(dataset, roll, LEAD).intersection(roles.known.subjects.tolist())
    if leads and len(roles.calibrators.subjects):
        print(
            f"These subjects in your labels file were leads in an earlier ranking: "
            f"{one_line(some(sorted(map(roll.address, leads)), 5))}. If that is how you found them, run "
            "`tag roles --record`, or the limit on missed subjects may be too good to be true."
        )
