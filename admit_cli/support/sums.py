"""Add up what blocks of rows give."""

from typing import Any, cast

import numpy as np


def add[Sums](first: Sums, second: Sums) -> Sums:
    """Tuples and records are added field by field. `first` may be changed in place."""
    if isinstance(first, tuple):
        rebuild: Any = getattr(first, "_make", tuple)
        return cast(Sums, rebuild(map(add, first, cast(Any, second), strict=True)))
    if isinstance(first, np.ndarray):  # Sums over no rows come as integers.
        return cast(Sums, first + cast(Any, second))
    first += second  # type: ignore[operator]
    return first
