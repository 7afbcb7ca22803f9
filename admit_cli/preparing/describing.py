"""What the schema keeps of a column, and how its numbers are centred and scaled."""

import math
from dataclasses import replace

import numpy as np

from admit_cli.model.schema import NOT_GIVEN, SMALLEST_GROUP, CategoryColumn, Column, NumberColumn
from admit_cli.model.terms import Linear
from admit_cli.preparing.observations import Observations
from admit_cli.sources.cells import Cells, Numbers, Words
from admit_cli.support import limits
from admit_cli.support.arrays import Array, Floats
from admit_cli.support.sampling import SAMPLE_ROWS, sample_index


def describe(name: str, cells: Cells, weights: Array | None) -> tuple[Column, Floats]:
    """The column, and a sorted sample of its numbers."""
    if isinstance(cells, Words):
        counts = cells.counts(weights)
        seen = np.flatnonzero(counts).tolist()
        levels = tuple(cells.texts[code] or NOT_GIVEN for code in seen)
        typical = np.argmax([counts[code] if cells.texts[code] else 0 for code in seen])
        return CategoryColumn(name, levels, int(typical)), np.empty(0)
    given, has_gaps, gaps = cells.values, cells.gaps is not None, 0.0
    if cells.gaps is not None:
        gaps = float(np.count_nonzero(cells.gaps) if weights is None else weights[cells.gaps].sum())
        given = given[~cells.gaps]
        weights = None if weights is None else weights[~cells.gaps]
    if not len(given):  # Its only values were in rows that have been left out.
        given, weights = np.zeros(1), None
    sample = np.sort(given[sample_index(len(given))]).astype(np.float64)
    median = _median(given, weights) if has_gaps or weights is not None else _middle(sample)
    low, high = (Numbers(given) if has_gaps else cells).ends
    ends = sample.take([SMALLEST_GROUP - 1, max(len(sample) - SMALLEST_GROUP, 0)], mode="clip")
    column = NumberColumn(
        name=name,
        low=low,
        high=high,
        typical=median,
        unit=cells.unit,
        has_gaps=has_gaps,
        bulk=_bulk(sample),
        gaps=gaps,
        has_shared_ends=ends.tolist() == [low, high],
        is_fraction=not cells.unit and high <= 2,
    )
    return column, sample


def _bulk(ordered: Floats) -> tuple[float, ...]:
    """Each percentile is the mean of five neighbours, so that none is one person's value."""
    places = np.array([0.05, 0.25, 0.5, 0.75, 0.95]) * len(ordered)
    starts = np.clip(places.astype(int) - 2, 0, max(len(ordered) - 5, 0))
    return tuple(float(ordered[start : start + 5].mean()) for start in starts)


def robust_linear(column: NumberColumn, sample: Floats) -> Linear:
    """Scaled by the bulk of the values, so that one wild value costs no digits."""
    distances = np.abs(sample[:: len(sample) // 2_000 + 1] - column.typical)
    scale = 1.5 * _median(distances[distances > 0]) if distances.any() else column.high - column.low
    fill = column.typical if column.has_gaps else None
    return Linear(column.name, column.typical, max(scale or 1.0, 1 / limits.MAGNITUDE), fill)


def standard_linear(robust: Linear, seen: Observations) -> Linear:
    """By the mean and the standard deviation, with gaps filled."""
    values, sums = seen.values[robust.column], np.zeros(2)
    for start in range(0, len(values), SAMPLE_ROWS):
        part = slice(start, start + SAMPLE_ROWS)
        offsets = np.subtract(values[part], robust.centre, dtype=np.float64)
        if robust.fill is not None:
            offsets[np.isnan(offsets)] = 0
        weighted = offsets if seen.weights is None else offsets * seen.weights[part]
        sums += weighted.sum(), weighted @ offsets
    mean, square = (sums / seen.count()).tolist()
    deviation = math.sqrt(max(square - mean**2, 0))
    return replace(robust, centre=robust.centre + mean, scale=deviation or 1.0)


def _middle(ordered: Array) -> float:
    return (float(ordered[len(ordered) // 2]) + float(ordered[(len(ordered) - 1) // 2])) / 2


def _median(values: Array, weights: Array | None = None) -> float:
    if weights is None:
        return _middle(np.sort(values))  # Vectorised sorting beats np.median's selection.
    order = np.argsort(values)
    running = np.cumsum(weights[order])
    middles = [np.searchsorted(running, running[-1] / 2, side) for side in ("left", "right")]
    return float(values[order.take(middles, mode="clip")].mean())
