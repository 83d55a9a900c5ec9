"""The stored form of what is learned without labels: one row for each person, and a column for each part."""

from dataclasses import dataclass, replace
from pathlib import Path

import numpy as np
import pyarrow as pa

from tag_core.base.store import read_notes, read_table, write_table
from tag_core.evidence.evidence import Evidence
from tag_core.evidence.points import Points


@dataclass(frozen=True)
class Pretrained:
    """A part is None where the detector has no use for it."""

    scores: np.ndarray | None = None  # the autoencoder's
    points: Points | None = None
    word_profiles: np.ndarray | None = None

    def save(self, path: Path, notes: dict[str, str] | None = None) -> None:
        columns, notes = {}, dict(notes or {})
        if self.scores is not None:
            columns["score"] = pa.array(self.scores)
        if self.points:
            columns["point"] = _packed(self.points.coordinates, _point_kind(self.points.curvature))
            notes["curvature"] = repr(self.points.curvature)
        if self.word_profiles is not None and self.word_profiles.size:
            columns["words"] = _packed(self.word_profiles, "<f4")
        write_table(path, pa.table(columns or {"score": np.empty(0)}), notes)

    @classmethod
    def load(cls, path: Path) -> "Pretrained":
        table = read_table(path)
        names = table.column_names if len(table) else []
        curvature = float(read_notes(path).get("curvature", 0))
        return cls(
            table["score"].to_numpy() if "score" in names else None,
            Points(_matrix(table["point"], _point_kind(curvature)), curvature) if "point" in names else None,
            _matrix(table["words"], "<f4") if "words" in names else None,
        )

    def added_to(self, evidence: Evidence) -> Evidence:
        ready = evidence.ready_scores | ({} if self.scores is None else {"tag": self.scores})
        return replace(
            evidence, ready_scores=ready, points=self.points, load_words=lambda: self.word_profiles
        )


def _point_kind(curvature: float) -> str:
    return "<f8" if curvature else "<f4"  # near the rim of a ball, float32 is too coarse


def _packed(rows: np.ndarray, kind: str) -> pa.Array:
    """The bytes of each row. As lists of numbers, Parquet would need several times the memory."""
    rows = np.ascontiguousarray(rows, kind)
    return pa.Array.from_buffers(pa.binary(rows[0].nbytes), len(rows), [None, pa.py_buffer(rows)])


def _matrix(column: pa.ChunkedArray, kind: str) -> np.ndarray:
    packed = column.chunk(0) if column.num_chunks == 1 else column.combine_chunks()
    count = len(packed) * packed.type.byte_width // np.dtype(kind).itemsize
    return np.frombuffer(packed.buffers()[1], kind, count).reshape(len(packed), -1)
