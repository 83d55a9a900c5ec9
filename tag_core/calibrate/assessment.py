"""The whole way from a detector and the investigator's casebook to verdicts and what they guarantee."""

from dataclasses import dataclass

import pyarrow as pa

from tag_core.calibrate.judgement import Judgement
from tag_core.calibrate.settings import CalibrateSettings
from tag_core.rank.casebook import Casebook
from tag_core.rank.detector import Detector
from tag_core.rank.people_table import side_by_side
from tag_core.rank.scoring import Scored, score_people


@dataclass(frozen=True)
class Assessment(Judgement):
    scored: Scored

    @property
    def people(self) -> pa.Table:
        """One row per person, in the order of the network."""
        return side_by_side(self.scored.people, self.verdicts)


def assess(detector: Detector, casebook: Casebook, settings: CalibrateSettings | None) -> Assessment:
    """Rank everyone and judge them. Without settings the ranking is provisional, and gives no verdicts."""
    scored = score_people(detector, casebook)
    judgement = Judgement.of(scored.people, scored.roles, detector.evidence.network, settings)
    return Assessment(**vars(judgement), scored=scored)
