"""Share blocks of work among threads. NumPy and pandas release the GIL while they work."""

import os
from collections.abc import Callable, Iterable, Iterator
from concurrent.futures import Future, ThreadPoolExecutor
from contextlib import suppress
from functools import cache
from queue import Empty, Queue
from threading import Thread
from typing import TypeVar

from threadpoolctl import threadpool_limits

from admit_cli.errors import Refusal

Item = TypeVar("Item")
Result = TypeVar("Result")

# Each thread holds a block in memory, and past this many they mostly wait for the GIL.
MOST_THREADS = 4


def thread_count() -> int:
    asked = os.environ.get("ADMIT_THREADS") or str(min(os.cpu_count() or 1, MOST_THREADS))
    if not asked.isdecimal() or int(asked) < 1:
        raise Refusal(f"ADMIT_THREADS is {asked}; it must be a whole number, 1 or more.")
    return int(asked)


@cache
def _keep_blas_on_one_thread() -> None:
    threadpool_limits(1, "blas")


def take(queue: Queue[Item]) -> Item:
    """`queue.get()`, except that a signal which lands on another thread is still heeded."""
    while True:
        with suppress(Empty):
            return queue.get(timeout=0.1)


def ordered_map(work: Callable[[Item], Result], items: Iterable[Item]) -> Iterator[Result]:
    """Like `map`, a few items ahead.

    `Executor.map` would take in every item first. Here a thread of its own draws the items,
    so memory stays flat and a finished result never waits for a slow pipe.
    """
    threads = thread_count()
    pool = ThreadPoolExecutor(threads)
    pending: Queue[Future[Result] | Exception | None] = Queue(threads + 1)

    def feed() -> None:
        try:
            # Not on the main thread: its ctypes callback would swallow a Ctrl-C there.
            _keep_blas_on_one_thread()
            for item in items:
                pending.put(pool.submit(work, item))
            pending.put(None)
        except Exception as error:
            pending.put(error)

    Thread(target=feed, daemon=True).start()
    try:
        while (entry := take(pending)) is not None:
            if isinstance(entry, Exception):
                raise entry
            yield entry.result()
    finally:
        pool.shutdown(wait=False, cancel_futures=True)
        while not pending.empty():  # Frees the feeder, which then finds the pool shut.
            pending.get()
