"""What follows from a matter's files as they were at one moment."""

from dataclasses import dataclass
from functools import cached_property

import numpy as np

from tag_core.review.collection import Collection
from tag_core.review.marks import read_entries, standing
from tag_core.review.matters import Matters
from tag_core.review.queue import Queue

RECENT = 50  # marks


@dataclass(frozen=True)
class Progress:
    total: int  # the messages in the matter's dates
    hot: int
    relevant: int  # with the hot ones
    irrelevant: int
    privileged: int
    unread: int
    recent: list[bool]  # whether each of the latest marks was relevant
    curve: list[int]  # how many were found after each mark
    lost: int  # marked messages that are no longer in the mail

    @property
    def read(self) -> int:
        return self.relevant + self.irrelevant


class State:
    def __init__(self, matters: Matters, name: str, collection: Collection) -> None:
        self.matter, self.collection = matters.get(name), collection
        self.entries = entries = read_entries(matters.log_of(name))
        ids = list({entry.message for entry in entries})
        rows = dict(zip(ids, collection.index.rows_of(ids).tolist(), strict=True))
        marks = standing(entries, lambda message: rows[message] if rows[message] >= 0 else message)
        self.marks = {row: mark for row, mark in marks.items() if isinstance(row, int)}
        self.lost, self.within = len(marks) - len(self.marks), collection.within(self.matter)
        self.unread, self.found = self.within.copy(), np.zeros_like(self.within)
        self.unread[[row for row, mark in self.marks.items() if mark.grade]] = False
        self.found[[row for row, mark in self.marks.items() if mark.relevant and self.within[row]]] = True

    @cached_property
    def queue(self) -> Queue:
        return Queue(self.collection, self.matter, self.marks, self.unread)

    @cached_property
    def digest(self) -> str:
        return self.collection.digest(self.within)

    def progress(self) -> Progress:
        graded = [mark for row, mark in self.marks.items() if mark.grade and self.within[row]]
        relevant = [mark.relevant for mark in graded]
        return Progress(
            total=int(self.within.sum()),
            hot=sum(mark.grade == "hot" for mark in graded),
            relevant=sum(relevant),
            irrelevant=len(graded) - sum(relevant),
            privileged=sum(bool(mark.privileged) for mark in self.marks.values()),
            unread=int(self.unread.sum()),
            recent=relevant[-RECENT:],
            curve=np.cumsum(relevant, dtype=int).tolist(),
            lost=self.lost,
        )
