"""Measuring every row of a study with the pipeline's own detectors and evaluation."""

from collections.abc import Callable
from dataclasses import dataclass, field, replace
from pathlib import Path
from typing import Any

import numpy as np
import pyarrow as pa

from tag_core.base.errors import TagError
from tag_core.calibrate.settings import CalibrateSettings
from tag_core.embed.settings import EmbedSettings
from tag_core.evaluate.protocol import Truth
from tag_core.evaluate.settings import EvaluateSettings
from tag_core.evaluate.summary import evaluate
from tag_core.evidence.evidence import Evidence
from tag_core.llm.rating import rate_people, rating_cost
from tag_core.llm.settings import LlmSettings
from tag_core.rank.detector import Detector
from tag_core.rank.detectors import VIEWS_OF
from tag_core.studies.costs import TimedDetector, autoencoder_cost, encoder_cost
from tag_core.studies.settings import StudySettings
from tag_core.studies.subsets import drawn, fewer_negatives, on_texts
from tag_core.train.settings import TrainSettings

GEOMETRIES = {"gcn": "euclidean", "hgcn": "hyperbolic"}


@dataclass
class Study:
    """`evidence` holds the vectors that `small` has already made of `texts`."""

    settings: StudySettings
    evidence: Evidence
    truth: Truth
    texts: pa.Table
    messages: Path
    small: EmbedSettings
    train: TrainSettings
    calibration: CalibrateSettings
    llm: LlmSettings
    vector_memory: Path
    answer_memory: Path
    announce: Callable[[str, dict[str, float]], None]  # told of each row as it is finished
    _rows: dict[str, dict[str, float]] = field(default_factory=dict)
    _costs: dict[str, dict[str, Any]] = field(default_factory=dict)

    def measure(self) -> dict[str, Any]:
        """Figures only: the record holds no name and no text."""
        if not self.truth.measurable:
            raise TagError("a study takes at least 2 subjects and 2 negatives who are in the graph")
        if not self.evidence.has_text:
            raise TagError("a study needs embedded text: use mail with text, and detector: default")
        self._language_model()  # first, since an endpoint is what most often fails
        self._encoders()
        for key, geometry in GEOMETRIES.items():
            detector = self._autoencoder(f"small_{key}", self.evidence, geometry=geometry)
            self._costs[key] = autoencoder_cost(detector)
        self._autoencoder("literal", self.evidence, geometry="hyperbolic", form="paper", pooling="mean")
        default = Detector(self.evidence, "default", self.train)
        for name in ("nearby", "default", "in_degree"):
            self._evaluate(name, default.narrowed(VIEWS_OF[name]), self.truth)
        for size in self.settings.sizes:
            if size == self.train.autoencoder.size:
                self._rows[f"size_{size}"] = self._rows["small_hgcn"]
            else:
                self._autoencoder(f"size_{size}", self.evidence, geometry="hyperbolic", size=size)
        return {
            "paper": self.settings.paper,
            "people": len(self.evidence),
            "subjects": len(self.truth.subjects),
            "texts": self.texts.num_rows,
            "seeds": self.settings.seeds,
            "sizes": sorted(set(self.settings.sizes)),
            "autoencoder": self.train.autoencoder.model_dump(),
            "rows": self._rows,
            "costs": self._costs,
        }

    def _encoders(self) -> None:
        texts, large = self.texts["text"], self.settings.large
        timed = texts.take(drawn(texts, self.settings.timed_texts)).to_pylist()
        self._costs["small"] = encoder_cost(self.small, timed)
        if not large:
            return
        rows = drawn(texts, self.settings.large_texts)
        self._costs["large"] = encoder_cost(large, timed) | {"embedded": len(rows)}
        evidence = on_texts(self.evidence, self.texts, rows, large, self.vector_memory)
        for key, geometry in GEOMETRIES.items():
            self._autoencoder(f"large_{key}", evidence, geometry=geometry)
        if len(rows) < len(texts):  # the like-for-like row
            evidence = on_texts(self.evidence, self.texts, rows, self.small, self.vector_memory)
            self._autoencoder("small_subset", evidence, geometry="hyperbolic")

    def _language_model(self) -> None:
        if not self.settings.llm_others:
            return
        network = self.evidence.network
        truth = fewer_negatives(self.truth, network.people, max(self.settings.llm_others, 2))
        ratings, _ = rate_people(network, self.messages, truth.listed, self.llm, self.answer_memory)
        scores = np.zeros(len(network))
        scores[truth.listed] = ratings["score"].to_numpy()
        detector = Detector(replace(self.evidence, ready_scores={"llm": scores}), "llm", self.train)
        self._evaluate("llm", detector, truth, split="halves")  # it needs nobody to train on
        about = {"name": Path(str(self.llm.model)).name, "token_budget": self.llm.token_budget}
        self._costs["llm"] = about | rating_cost(ratings)

    def _autoencoder(self, key: str, evidence: Evidence, **changes: object) -> TimedDetector:
        settings = self.train.autoencoder.model_copy(update=changes)
        detector = TimedDetector(evidence, "tag", self.train.model_copy(update={"autoencoder": settings}))
        self._evaluate(key, detector, self.truth)
        return detector

    def _evaluate(self, key: str, detector: Detector, truth: Truth, split: str = "paper") -> None:
        protocol = EvaluateSettings.model_validate({"seeds": self.settings.seeds, "split": split})
        self._rows[key] = evaluate(detector, truth, self.calibration, protocol).figures
        self.announce(key, self._rows[key])
