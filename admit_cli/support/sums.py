"""Add up what blocks of rows give."""

from typing import Any, TypeVar, cast

import numpy as np

Sums = TypeVar("Sums")


def add(first: Sums, second: Sums) -> Sums:
    """Tuples and records are added field by field. `first` may be changed in place."""
    if isinstance(first, tuple):
        rebuild: Any = getattr(first, "_make", tuple)
        return cast(Sums, rebuild(map(add, first, cast(Any, second))))
    if isinstance(first, np.ndarray):  # Sums over no rows come as integers.
        return first + second  # type: ignore[no-any-return]
    first += second  # type: ignore[operator]
    return first
