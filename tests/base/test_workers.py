import itertools
import os
import threading

import pytest

from tag_core.base.errors import TagError
from tag_core.base.workers import drawn_ahead, map_shards


@pytest.mark.parametrize("workers", ["1", "2"])
def test_results_come_in_order_and_few_shards_are_drawn_ahead(monkeypatch, workers):
    monkeypatch.setenv("TAG_WORKERS", workers)
    shards = itertools.count()
    results = map_shards(str, shards)
    assert list(itertools.islice(results, 20)) == [str(n) for n in range(20)]
    assert next(shards) <= 20 + 2 * int(workers)
    results.close()


def test_a_dead_worker_is_a_clear_error(monkeypatch):
    monkeypatch.setenv("TAG_WORKERS", "2")
    with pytest.raises(TagError, match="worker process died"):
        list(map_shards(os._exit, [1, 1]))


@pytest.mark.parametrize("workers", ["0", "many"])
def test_a_bad_worker_count_is_named(monkeypatch, workers):
    monkeypatch.setenv("TAG_WORKERS", workers)
    with pytest.raises(TagError, match="TAG_WORKERS"):
        list(map_shards(str, [1]))


def test_the_next_item_is_drawn_while_one_is_in_use_and_an_error_comes_in_its_turn():
    second_drawn = threading.Event()

    def items():
        yield None
        second_drawn.set()
        yield 0
        raise TagError("damaged")

    ahead = drawn_ahead(items())
    assert next(ahead) is None
    assert second_drawn.wait(30)
    assert next(ahead) == 0
    with pytest.raises(TagError, match="damaged"):
        next(ahead)
    assert list(drawn_ahead([])) == []
