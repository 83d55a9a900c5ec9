"""Having the model rate people, several at a time and none twice."""

from collections import deque
from collections.abc import Generator, Iterable
from concurrent.futures import Future, ThreadPoolExecutor
from contextlib import closing
from pathlib import Path

import numpy as np
import pyarrow as pa
from tqdm import tqdm

from tag_core.base.errors import TagError
from tag_core.graph.network import Network
from tag_core.llm.answers import Answer, request_for
from tag_core.llm.endpoint import Endpoint
from tag_core.llm.memory import AnswerMemory, answer_memory
from tag_core.llm.prompts import prompts
from tag_core.llm.schema import NOTHING_TO_RATE, RATINGS
from tag_core.llm.settings import LlmSettings

PATIENCE = 20  # unusable answers from the start, after which no more mail is sent


def rate_people(
    network: Network, messages: Path, people: np.ndarray, settings: LlmSettings, memory: Path
) -> tuple[pa.Table, int]:
    """A row of RATINGS for each of `people`, and how many prompts were sent rather than recalled."""
    endpoint = Endpoint(settings)
    questions = prompts(network, messages, people, settings.token_budget)
    answers, sent, usable, failures = [], 0, False, []
    with answer_memory(memory) as kept, closing(_answers(questions, endpoint, kept, settings)) as stream:
        for answer, fresh in tqdm(stream, desc="Rating", total=len(people), unit=" people", delay=1):
            answers.append(answer)
            sent += fresh
            usable |= answer.problem is None
            if answer.problem not in (None, NOTHING_TO_RATE):
                failures.append(answer.problem)
            if not usable and len(failures) >= PATIENCE:
                break
    if failures and not usable:
        raise TagError(
            f"none of the first {len(failures)} answers of {settings.model} is usable: {failures[0]}"
        )
    if not usable:
        raise TagError("the language model needs text, and these messages have none")
    scores = np.array([answer.score for answer in answers], float)
    columns = [
        network.people["person"].take(people),
        np.nan_to_num(scores, nan=np.nanmedian(scores)),
        *([getattr(answer, name) for answer in answers] for name in RATINGS.names[2:]),
    ]
    return pa.table(columns, schema=RATINGS), sent


def rating_cost(ratings: pa.Table) -> dict[str, float]:
    """The counts, tokens and seconds of these ratings, whenever they were made."""
    problems = ratings["problem"].drop_null().to_pylist()
    return {
        "people": ratings.num_rows,
        "without_text": problems.count(NOTHING_TO_RATE),
        "unusable": len(problems) - problems.count(NOTHING_TO_RATE),
        **{name: sum(ratings[name].to_pylist()) for name in ("prompt_tokens", "answer_tokens", "seconds")},
    }


def _answers(
    questions: Iterable[str | None], endpoint: Endpoint, kept: AnswerMemory, settings: LlmSettings
) -> Generator[tuple[Answer, bool], None, None]:
    """Each question's answer in order, and whether it had to be sent."""
    faults: list[TagError] = []

    def answer_to(question: str | None) -> tuple[Answer, bool]:
        if question is None:
            return Answer(refusal=NOTHING_TO_RATE), False
        if answer := kept.recall(request := request_for(question, settings)):
            return answer, False
        try:
            answer = endpoint.ask(request)
        except TagError as fault:
            faults.append(fault)
            endpoint.stopped.set()
            raise faults[0] from None  # the others only stopped because of the first
        if not answer.refusal:
            kept.keep(request, answer)
        return answer, True

    waiting: deque[Future[tuple[Answer, bool]]] = deque()
    with ThreadPoolExecutor(settings.concurrency) as pool:
        try:
            for question in questions:
                waiting.append(pool.submit(answer_to, question))
                if len(waiting) >= 4 * settings.concurrency:
                    yield waiting.popleft().result()
            while waiting:
                yield waiting.popleft().result()
        finally:
            endpoint.stopped.set()
