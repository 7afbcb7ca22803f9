"""Read cells through a schema. Training and scoring both come this way."""

from collections.abc import Mapping
from dataclasses import dataclass

import numpy as np

from admit_cli.model.schema import Column, NumberColumn, Schema, no_gaps
from admit_cli.model.values import Notation
from admit_cli.model.years import YearColumn
from admit_cli.preparing.faults import Faults
from admit_cli.sources.cells import Cells, Numbers, as_words
from admit_cli.support.arrays import Array, Floats, Indices, Lines, Mask, take_lines


@dataclass(frozen=True, eq=False)
class Observations:
    """Applicants as numbers, by row."""

    values: dict[str, Array]  # By column: numbers (NaN for a gap), or indices of levels.
    outcomes: Array  # 1, 0 or a chance; NaN for none.
    weights: Floats | None
    lines: Lines

    def take(self, rows: Indices) -> Observations:
        return Observations(
            {name: values[rows] for name, values in self.values.items()},
            self.outcomes[rows],
            None if self.weights is None else self.weights[rows],
            take_lines(self.lines, rows),
        )

    def weigh(self, values: Array) -> Array:
        return values if self.weights is None else values * self.weights

    def count(self, chosen: Mask | None = None) -> float:
        """Applicants, not rows: a row of weight k counts k times."""
        if self.weights is None:
            return len(self.lines) if chosen is None else int(np.count_nonzero(chosen))
        return float(self.weights.sum() if chosen is None else self.weights[chosen].sum())


def read_features(
    schema: Schema, cells: Mapping[str, Cells], notation: Notation, faults: Faults
) -> dict[str, Array]:
    given = (column for column in schema.readable.values() if column.name in cells)
    return {column.name: _read(column, cells[column.name], notation, faults) for column in given}


def _read(column: Column | YearColumn, cells: Cells, notation: Notation, faults: Faults) -> Array:
    is_number = isinstance(column, NumberColumn)
    if (
        isinstance(column, NumberColumn)
        and isinstance(cells, Numbers)
        and cells.unit in ("", column.unit)
    ):
        cells = without_gap_codes(cells, notation.of(column.name))
        values = cells.values
        if not (notation.extrapolate or column.holds(np.array(cells.ends))):
            far = np.flatnonzero(column.is_far_outside(values))
            faults.add(far, lambda row: column.too_far(float(values[row])))
        if column.has_gaps or cells.gaps is None:
            return cells.values
        faults.add(np.flatnonzero(cells.gaps), lambda _: no_gaps(column.name))
        return np.where(cells.gaps, column.typical, cells.values)
    words = as_words(cells)
    by_text = faults.read(
        words, lambda text: column.read(text, notation), getattr(column, "typical", 0)
    )
    return words.spread(by_text, np.float64 if is_number else np.int16)


def without_gap_codes(numbers: Numbers, notation: Notation) -> Numbers:
    return (
        Numbers(notation.with_gaps(numbers.values), numbers.unit)
        if notation.extra_gaps
        else numbers
    )
