"""Share blocks of work among threads. NumPy and pandas release the GIL while they work."""

import os
from collections.abc import Callable, Iterable, Iterator
from concurrent.futures import Future, ThreadPoolExecutor
from contextlib import ExitStack, suppress
from contextvars import copy_context
from functools import cached_property
from queue import Empty, Queue
from threading import Event, Lock, Thread
from typing import Any

from threadpoolctl import ThreadpoolController

from admit_cli.support.notices import Refusal

# Each thread holds a block in memory, and past this many they mostly wait for the GIL.
MOST_THREADS = 4


def thread_count() -> int:
    cores = len(os.sched_getaffinity(0)) if hasattr(os, "sched_getaffinity") else os.cpu_count()
    asked = os.environ.get("ADMIT_THREADS") or str(min(cores or 1, MOST_THREADS))
    if not asked.isdecimal() or int(asked) < 1:
        raise Refusal(f"ADMIT_THREADS is {asked}; it must be a whole number, 1 or more.")
    return int(asked)


class _SerialBlas:
    """Keeps BLAS on one thread while any of our pools runs, and then puts it back."""

    def __init__(self) -> None:
        self._lock, self._users, self._undo = Lock(), 0, ExitStack()

    @cached_property
    def _controller(self) -> Any:
        # Not on the main thread: its ctypes callback would swallow a Ctrl-C there.
        with ThreadPoolExecutor(1) as pool:
            return pool.submit(ThreadpoolController).result()

    def __enter__(self) -> None:
        with self._lock:
            if not self._users:
                self._undo.enter_context(self._controller.limit(limits=1, user_api="blas"))
            self._users += 1

    def __exit__(self, *_: object) -> None:
        with self._lock:
            self._users -= 1
            if not self._users:
                self._undo.close()


_SERIAL_BLAS = _SerialBlas()


def take[Item](queue: Queue[Item]) -> Item:
    """`queue.get()`, except that a signal which lands on another thread is still heeded."""
    while True:
        with suppress(Empty):
            return queue.get(timeout=0.1)


def ordered_map[Item, Result](
    work: Callable[[Item], Result], items: Iterable[Item]
) -> Iterator[Result]:
    """Like `map`, a few items ahead.

    `Executor.map` would take in every item first. Here each thread draws its own, so memory
    stays flat and a finished result never waits for a slow pipe.
    """
    threads, drawing, is_left = thread_count(), Lock(), Event()
    pending: Queue[Future[Result] | Exception | None] = Queue(threads + 2)

    def queued() -> Iterator[tuple[Item, Future[Result]]]:
        try:
            for item in items:
                pending.put(future := Future[Result]())
                if is_left.is_set():
                    return
                yield item, future
            pending.put(None)
        except Exception as error:
            pending.put(error)

    def draw() -> tuple[Item, Future[Result]] | None:
        with drawing:
            return next(jobs, None)

    def serve() -> None:
        for item, future in iter(draw, None):
            try:
                future.set_result(work(item))
            except BaseException as error:
                future.set_exception(error)

    jobs = queued()
    with _SERIAL_BLAS:
        for _ in range(threads):
            Thread(target=copy_context().run, args=[serve], daemon=True).start()
        try:
            while (entry := take(pending)) is not None:
                if isinstance(entry, Exception):
                    raise entry
                yield entry.result()
        finally:
            is_left.set()
            while not pending.empty():  # Frees a thread that waits for room.
                pending.get()
