"""A matter's samples: drawing one, and keeping each in a file of its own."""

import secrets
from collections.abc import Sequence
from dataclasses import dataclass
from datetime import UTC, datetime
from functools import lru_cache
from pathlib import Path
from typing import Annotated, Literal

import numpy as np
from pydantic import BaseModel, Field, ValidationError

from tag_core.base.errors import TagError
from tag_core.base.store import replacing
from tag_core.review.bound import Draw, draw, head_size
from tag_core.review.review import Review
from tag_core.review.reviewer import reviewer

_Time = Annotated[float, Field(ge=0, allow_inf_nan=False)]


class Sample(BaseModel):
    format: Literal[1] = 1
    who: str
    when: datetime
    mail: str  # a digest of the ids of all the matter's mail
    earlier: list[str]  # the names of the samples that were there before it
    head: list[str]  # the messages that were taken from the head of the queue
    drawn: list[tuple[str, _Time]] = Field(min_length=1)  # those drawn at random, and when each rang
    left_out: list[str]


@dataclass(frozen=True)
class Samples:
    all: dict[str, Sample]  # by name, each after those that it knew of
    draws: list[Draw]  # of the samples that were drawn from the mail as it is now
    changes: int  # how often the mail changed between the first sample and these

    @property
    def rows(self) -> np.ndarray:
        """All that the samples hold, in the order in which to read it."""
        return np.concatenate(
            [np.empty(0, np.int64), *(rows for each in self.draws for rows in (each.head, each.rows))]
        )

    @property
    def random_rows(self) -> np.ndarray:
        return np.unique(np.concatenate([np.empty(0, np.int64), *(each.rows for each in self.draws)]))


def samples_of(review: Review) -> Samples:
    found = {path.stem: _read(path, path.stat().st_mtime_ns) for path in _folder(review).glob("*.json")}
    found = dict(sorted(found.items(), key=lambda item: (len(item[1].earlier), item[0])))
    for name, sample in found.items():
        if gone := set(sample.earlier) - found.keys():
            raise TagError(
                f"{_folder(review) / min(gone)}.json is missing, and came before the sample {name}: "
                "restore it, since a recall figure must count every sample"
            )
    states = list(dict.fromkeys([*(sample.mail for sample in found.values()), review.mail_digest]))
    current = [sample for sample in found.values() if sample.mail == review.mail_digest]
    return Samples(found, [_as_draw(review, sample) for sample in current], states.index(review.mail_digest))


def draw_sample(review: Review, size: int, random: np.random.Generator | None = None) -> list[int]:
    """Draw and record a sample of the unread mail. Its messages are best read in the order given."""
    review = review.frozen()
    samples, eligible = samples_of(review), review.unread()
    eligible[samples.rows] = False
    check_size(size)
    if not eligible.any():
        raise TagError("there is nothing left to draw: every message is marked, or is in a sample already")
    rows = np.flatnonzero(eligible)
    best_first = rows[np.argsort(-review.scores()[rows], kind="stable")]
    left_out, size = np.flatnonzero(review.within & ~eligible), min(size, len(rows))
    head = head_size(size, marks_from_queue(review, samples))
    drawn = draw(best_first, size, head, left_out, random or np.random.default_rng())
    ids, now = review.collection.ids_of, datetime.now(UTC)
    sample = Sample(
        who=reviewer(),
        when=now,
        mail=review.mail_digest,
        earlier=list(samples.all),
        head=ids(drawn.head),
        drawn=list(zip(ids(drawn.rows), drawn.times.tolist(), strict=True)),
        left_out=ids(drawn.left_out),
    )
    with replacing(_folder(review) / f"{now:%Y%m%d-%H%M%S}-{secrets.token_hex(4)}.json") as scratch:
        scratch.write_text(sample.model_dump_json() + "\n", encoding="utf-8")
    return [*drawn.head.tolist(), *drawn.rows.tolist()]


def marks_from_queue(review: Review, samples: Samples) -> np.ndarray:
    """Whether each marked message that was not drawn at random is relevant, in the order of marking."""
    at_random = set(samples.random_rows.tolist())
    return np.array(
        [mark.relevant for row, mark in review.marks.items() if mark.grade and row not in at_random], bool
    )


def check_size(size: int) -> None:
    if size < 1:
        raise TagError("a sample needs a size of at least 1")


def unread_in_samples(review: Review) -> list[int]:
    rows = samples_of(review).rows
    return list(dict.fromkeys(rows[review.unread()[rows]].tolist()))


def _folder(review: Review) -> Path:
    return review.matters.folder_of(review.name) / "samples"


@lru_cache(256)
def _read(path: Path, _changed: int) -> Sample:
    try:
        return Sample.model_validate_json(path.read_bytes())
    except (ValidationError, OSError):
        raise TagError(f"{path} is not a sample as TAG wrote it: restore it from git") from None


def _as_draw(review: Review, sample: Sample) -> Draw:
    def rows(ids: Sequence[str]) -> np.ndarray:
        if ((found := review.collection.index.rows_of(list(ids))) < 0).any():
            raise TagError(f"a sample in {_folder(review)} names unknown messages: restore it from git")
        return found.astype(np.int64)

    messages, times = zip(*sample.drawn, strict=True)
    return Draw(rows(sample.head), rows(messages), np.array(times), rows(sample.left_out))
