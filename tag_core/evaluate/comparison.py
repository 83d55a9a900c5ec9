"""A detector beside the baseline that it has to beat: counting who writes to a person."""

from collections.abc import Sequence
from typing import Any

from tag_core.calibrate.settings import CalibrateSettings
from tag_core.evaluate.protocol import Truth
from tag_core.evaluate.review_loop import STARTING_SUBJECTS, mean_dossiers_read
from tag_core.evaluate.settings import EvaluateSettings
from tag_core.evaluate.summary import RECALLS, evaluate
from tag_core.rank.detector import Detector
from tag_core.rank.labels import Label, resolve_labels
from tag_core.rank.roles import Known


def beside_in_degree(
    detector: Detector, labels: Sequence[Label], calibration: CalibrateSettings, settings: EvaluateSettings
) -> tuple[dict[str, Any], list[tuple[str, float, float]]]:
    """Scalar figures, and the (ranking, recall, precision) points of both PR curves."""
    network = detector.evidence.network
    labelled = resolve_labels(labels, network.people)
    truth = Truth.of(network, Known(labelled.subjects, labelled.cleared), settings)
    figures: dict[str, Any] = {
        "people": len(network),
        "subjects": len(truth.subjects),
        "negatives": len(truth.negatives),
        "seeds": settings.seeds,
    }
    if not truth.measurable:
        return figures | {"note": "Nothing is measured: that takes at least 2 subjects and 2 negatives."}, []
    own = evaluate(detector, truth, calibration, settings)
    baseline = evaluate(detector.narrowed(("in_degree",)), truth, calibration, settings)
    figures |= own.figures
    figures |= {
        f"in_degree_{name}": value
        for name, value in baseline.figures.items()
        if "auc" in name or "hits" in name
    }
    if settings.review_loops and len(truth.subjects) > STARTING_SUBJECTS:
        figures["dossiers_to_80pct"] = mean_dossiers_read(detector, truth, settings.review_loops)
    curves = {"in_degree": baseline.precisions, detector.name: own.precisions}
    return figures, [
        (name, recall, precision)
        for name, curve in curves.items()
        for recall, precision in zip(RECALLS.tolist(), curve.tolist(), strict=True)
    ]
