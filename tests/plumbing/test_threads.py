import threading
import time
from itertools import count

import pytest

from admit_cli.support.threads import ordered_map


@pytest.fixture(autouse=True, params=[1, 3])
def threads(request, monkeypatch):
    monkeypatch.setenv("ADMIT_THREADS", str(request.param))
    return request.param


def test_results_keep_their_order():
    def work(item):
        time.sleep(0.002 * (item % 3))
        return item

    assert list(ordered_map(work, range(30))) == list(range(30))


@pytest.mark.parametrize("failing", ["work", "items"])
def test_an_error_comes_after_the_results_before_it(failing):
    def invert(item):
        return 1 / item

    items, found = [1, 2, 0, 4], []
    results = (
        ordered_map(invert, items) if failing == "work" else ordered_map(abs, map(invert, items))
    )
    with pytest.raises(ZeroDivisionError):
        found.extend(results)
    assert found == [1, 0.5]


def test_a_result_does_not_wait_for_the_next_item():
    answered = threading.Event()

    def items():
        yield "first"
        yield answered.wait(30)

    results = ordered_map(str, items())
    assert next(results) == "first"
    answered.set()
    assert list(results) == ["True"]


def test_endless_items_are_drawn_a_few_ahead_and_the_threads_end(threads):
    before, items = set(threading.enumerate()), count()
    results = ordered_map(abs, items)
    assert next(results) == 0
    started = set(threading.enumerate()) - before
    time.sleep(0.05)
    results.close()
    for thread in started:
        thread.join(30)
    assert len(started) == threads
    assert not any(thread.is_alive() for thread in started)
    assert next(items) < 12
