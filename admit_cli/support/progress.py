"""How work reports its progress without knowing who is watching."""

from collections.abc import Callable
from contextvars import ContextVar

# Takes the stage's name, and the share of it that is done where that is known.
WATCHER: ContextVar[Callable[[str, float | None], None] | None] = ContextVar(
    "watcher", default=None
)


def progress(stage: str, done: float | None) -> None:
    if watcher := WATCHER.get():
        watcher(stage, done)
