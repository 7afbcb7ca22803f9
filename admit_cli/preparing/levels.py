"""How each level of a column fared."""

from collections.abc import Sequence
from dataclasses import replace
from typing import NamedTuple

import numpy as np

from admit_cli.model.schema import NOT_GIVEN, SMALLEST_GROUP, CategoryColumn, Column
from admit_cli.model.values import spelled
from admit_cli.preparing.observations import Observations
from admit_cli.preparing.weights import WeightSums
from admit_cli.support.arrays import Array, Floats
from admit_cli.support.sampling import SAMPLE_ROWS

GIVEN = "(given)"


class Outcomes(NamedTuple):
    """By level. A number's levels are its two values, or "given" and "not given"."""

    labels: Sequence[str]
    admitted: Floats
    rejected: Floats

    @property
    def applicants(self) -> Floats:
        return self.admitted + self.rejected

    @property
    def one_sided(self) -> list[str]:
        """The levels in which everyone had the same outcome."""
        pure = np.flatnonzero((self.admitted > 0) != (self.rejected > 0))
        return [self.labels[index] for index in pure.tolist()]


def outcomes_by_level(column: Column, seen: Observations, sample: Floats) -> Outcomes | None:
    values = seen.values[column.name]
    if isinstance(column, CategoryColumn):
        return _counted(column.levels, values, seen)
    is_flag = (
        column.low < column.high
        and np.isin(sample[:: len(sample) // 100 + 1], (column.low, column.high)).all()
    )
    if is_flag and not ((values > column.low) & (values < column.high)).any():
        labels = [spelled(column.low), spelled(column.high), NOT_GIVEN]
        return _counted(labels, (values == column.high) + np.int8(2) * (values != values), seen)
    return _counted([GIVEN, NOT_GIVEN], np.isnan(values), seen) if column.has_gaps else None


def _counted(labels: Sequence[str], codes: Array, seen: Observations) -> Outcomes:
    return Outcomes(labels, *count_outcomes(codes, seen.outcomes, seen.weights, len(labels)))


def count_outcomes(codes: Array, outcomes: Array, weights: Array | None, levels: int = 0) -> Floats:
    """The admitted and the rejected, by level."""
    sums = np.zeros((2, levels or int(codes.max()) + 1))
    for start in range(0, len(codes), 4 * SAMPLE_ROWS):  # In parts, to spare the memory.
        part = slice(start, start + 4 * SAMPLE_ROWS)
        index, copies = codes[part].astype(np.intp), 1.0 if weights is None else weights[part]
        for side, shares in enumerate([outcomes[part], 1 - outcomes[part]]):
            sums[side] += np.bincount(index, shares * copies, sums.shape[1])
    return sums


def with_counts(column: Column, tally: Outcomes | None, seen: Observations) -> Column:
    if not (isinstance(column, CategoryColumn) and tally):
        return column
    if WeightSums.of(seen.weights).fractions:  # Under relative weights, a row is one applicant.
        tally = _counted(column.levels, seen.values[column.name], replace(seen, weights=None))
    counts = np.array([tally.applicants, tally.admitted]) * (tally.applicants >= SMALLEST_GROUP)
    applicants, admitted = map(tuple, counts.round(6).tolist())
    return replace(column, applicants=applicants, admitted=admitted)
