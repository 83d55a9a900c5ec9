"""The answers already paid for. A request is stored only as its hash, which the endpoint is no part of."""

import hashlib
import json
import sqlite3
from collections.abc import Iterator
from contextlib import closing, contextmanager
from dataclasses import asdict
from pathlib import Path
from threading import Lock
from typing import Any

from tag_core.base.errors import TagError
from tag_core.llm.answers import Answer


class AnswerMemory:
    """Safe to share between threads. Each answer is committed as it comes, so a killed run loses none."""

    def __init__(self, database: sqlite3.Connection) -> None:
        self._database, self._lock = database, Lock()
        database.execute("CREATE TABLE IF NOT EXISTS answers (request BLOB PRIMARY KEY, answer TEXT)")

    def recall(self, request: dict[str, Any]) -> Answer | None:
        with self._lock:
            rows = self._database.execute("SELECT answer FROM answers WHERE request = ?", [_key(request)])
            found = rows.fetchall()
        return Answer(**json.loads(found[0][0])) if found else None

    def keep(self, request: dict[str, Any], answer: Answer) -> None:
        with self._lock:
            row = (_key(request), json.dumps(asdict(answer)))
            self._database.execute("INSERT OR REPLACE INTO answers VALUES (?, ?)", row)


@contextmanager
def answer_memory(path: Path) -> Iterator[AnswerMemory]:
    path.parent.mkdir(parents=True, exist_ok=True)
    try:
        with closing(sqlite3.connect(path, isolation_level=None, check_same_thread=False)) as database:
            yield AnswerMemory(database)
    except sqlite3.DatabaseError as error:
        raise TagError(f"cannot use the stored answers {path} ({error}): if damaged, delete it") from None


def _key(request: dict[str, Any]) -> bytes:
    return hashlib.sha256(json.dumps(request, sort_keys=True).encode()).digest()
