"""How a job reports its progress without knowing who is watching."""

from collections.abc import Callable

# The stage's name, and the share of it that is done where that is known.
Progress = Callable[[str, float | None], None]


def unwatched(stage: str, done: float | None) -> None:
    pass
