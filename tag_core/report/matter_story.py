"""What has been found in one matter, as the report and the workspace tell it."""

from dataclasses import dataclass

import numpy as np

from tag_core.review.export.privilege import withheld
from tag_core.review.marks import Mark
from tag_core.review.matters import Matter
from tag_core.review.people import Part, rank_people
from tag_core.review.recall import certify
from tag_core.review.review import Progress, Review
from tag_core.search.messages import Message

MAX_PEOPLE = 20
MAX_EVENTS = 300


@dataclass(frozen=True)
class Event:
    row: int
    message: Message
    mark: Mark


@dataclass(frozen=True)
class Story:
    matter: Matter
    progress: Progress
    recall: str
    parts: list[Part]
    events: list[Event]  # the first of the chronology, without what is withheld
    later_events: int
    withheld: np.ndarray  # the rows of privileged mail, and of marked mail that repeats it


def events_of(review: Review, marked: list[tuple[int, Mark]]) -> list[Event]:
    messages = review.collection.index.fetch([row for row, _ in marked])
    return [Event(row, message, mark) for (row, mark), message in zip(marked, messages, strict=True)]


def story_of(review: Review, subjects: list[str]) -> Story:
    held = {row for row, mark in review.marks.items() if mark.privileged}
    held |= withheld(review, (row for row, _ in review.chronology())).keys()
    marked = [(row, mark) for row, mark in review.chronology() if row not in held]
    return Story(
        matter=review.matter,
        progress=review.progress(),
        recall=certify(review).statement,
        parts=rank_people(review, subjects, MAX_PEOPLE),
        events=events_of(review, marked[:MAX_EVENTS]),
        later_events=len(marked[MAX_EVENTS:]),
        withheld=np.array(sorted(held), np.int64),
    )
