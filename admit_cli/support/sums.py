"""Add up what blocks of rows give."""

import operator
from typing import Any, TypeVar, cast

Sums = TypeVar("Sums")


def add(first: Sums, second: Sums) -> Sums:
    """Tuples and records are added field by field."""
    if isinstance(first, tuple):
        rebuild: Any = getattr(first, "_make", tuple)
        return cast(Sums, rebuild(map(add, first, cast(Any, second))))
    return cast(Sums, operator.add(cast(Any, first), second))
