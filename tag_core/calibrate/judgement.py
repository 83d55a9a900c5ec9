"""Everyone's verdict, with what the verdicts guarantee in figures and in words."""

from dataclasses import asdict, dataclass
from typing import Any

import pyarrow as pa

from tag_core.calibrate.guarantee import Guarantee, judge
from tag_core.calibrate.settings import CalibrateSettings
from tag_core.calibrate.wording import PROVISIONAL, statements, summary
from tag_core.graph.network import Network
from tag_core.rank.roles import Roles
from tag_core.rank.scoring import BEFORE_REVIEW


@dataclass(frozen=True)
class Judgement:
    verdicts: pa.Table  # verdict, p_value and messages, for each person
    guarantee: Guarantee | None  # None for a provisional ranking
    statements: list[str]
    summary: list[str]

    @classmethod
    def of(
        cls, scored: pa.Table, roles: Roles, network: Network, settings: CalibrateSettings | None
    ) -> "Judgement":
        before_review = scored[BEFORE_REVIEW].to_numpy() if BEFORE_REVIEW in scored.column_names else None
        verdicts, guarantee = judge(scored["score"].to_numpy(), roles, network, settings, before_review)
        if not (guarantee and settings):
            return cls(verdicts, None, [PROVISIONAL], [PROVISIONAL])
        return cls(verdicts, guarantee, *(say(guarantee, roles, settings) for say in (statements, summary)))

    def record(self) -> dict[str, Any]:
        """What guarantee.json holds."""
        figures = asdict(self.guarantee) if self.guarantee else {"flag_above": None, "clear_below": None}
        return {**figures, "statements": self.statements, "summary": self.summary}
