"""From past applicants to a transform and its design matrix."""

import math
from collections.abc import Collection, Iterator
from itertools import combinations_with_replacement

import numpy as np

from admit_cli import limits
from admit_cli.arrays import Array, Floats, Indices
from admit_cli.errors import Refusal
from admit_cli.fitting.design import BLOCK_ROWS, Design, sample_index
from admit_cli.jobs.recipe import Recipe
from admit_cli.model.rows import Rows
from admit_cli.model.transform import (
    NOT_GIVEN,
    CategoryColumn,
    Column,
    NumberColumn,
    Term,
    Transform,
)
from admit_cli.parallel import ordered_map
from admit_cli.progress import Progress, unwatched
from admit_cli.tables.applicants import Applicants
from admit_cli.tables.columns import Numbers, Texts
from admit_cli.tables.features import level_counts


class Features:
    """The applicants' columns, described for a transform and ready to encode."""

    def __init__(self, applicants: Applicants) -> None:
        self.applicants = applicants
        self.columns: dict[str, Column] = {}
        self.values: dict[str, Array] = {}
        self.samples: dict[str, Floats] = {}  # Sorted, for each column of numbers.
        for column, values in ordered_map(self._describe, applicants.features.values()):
            self.columns[column.name], self.values[column.name] = column, values

    def _describe(self, column: Numbers | Texts) -> tuple[Column, Array]:
        if isinstance(column, Numbers):
            described, self.samples[column.name] = _describe_numbers(
                column, self.applicants.weights
            )
            return described, column.values
        counts = level_counts(column, self.applicants)
        seen = np.flatnonzero(counts)
        levels = tuple([*column.levels, NOT_GIVEN][index] for index in seen)
        renumbered = (np.cumsum(counts > 0) - 1).astype(np.int16).take(column.values)
        counts[-1] = 0  # A gap is not a typical value.
        return CategoryColumn(column.name, levels, int(counts[seen].argmax())), renumbered

    def robust(self, terms: Collection[Term]) -> Transform:
        """Scaled by the bulk of each column's values, so that one wild value costs no digits."""
        return Transform(self.columns.values(), terms)

    def transform(self, recipe: Recipe) -> Transform:
        degree = recipe.degree
        numbers = [name for name, c in self.columns.items() if isinstance(c, NumberColumn)]
        plain = [term for column in self.columns.values() for term in _plain_terms(column)]
        count = len(plain) - len(numbers) + math.comb(len(numbers) + degree, degree)
        if count > limits.TERMS:
            mend = "Lower --degree, or use" if degree > 1 else "Use"
            raise Refusal(
                f"The model would have {count:,} terms; the limit is {limits.TERMS:,}. "
                f"{mend} fewer columns with --features."
            )
        products = [
            Term(factors)
            for power in range(2, degree + 1)
            for factors in combinations_with_replacement(numbers, power)
        ]
        columns = [self._scaled(column, recipe) for column in self.columns.values()]
        transform = Transform(columns, plain + products)
        names = transform.term_names
        if len(set(names)) < len(names):
            twice = next(name for name in names if names.count(name) > 1)
            raise Refusal(f"Two terms would be named {twice}. Rename the column, or use --names.")
        for scaled in transform, self.robust(transform.terms):
            if scaled.extents().max() > 1e120:
                raise Refusal(
                    "Some values are too far beyond the rest to compute with. "
                    "Correct them, or lower --degree."
                )
        return transform

    def _scaled(self, column: Column, recipe: Recipe) -> Column:
        if isinstance(column, CategoryColumn) or not recipe.depends_on_scaling:
            return column
        centre, scale = self.moments(column) if recipe.scale else (0.0, 1.0)
        return column._replace(centre=centre, scale=scale)

    def unit_ridge(self, transform: Transform, recipe: Recipe) -> Floats:
        """The ridge for λ = 1: on standardised columns or raw ones, whatever the transform's."""
        ridge = np.ones(transform.width)
        ridge[0] = 0
        for index, term in enumerate(transform.terms, 1):
            if term.level is None and not recipe.depends_on_scaling:
                column = transform.numbers[term.factors[0]]
                ridge[index] = (
                    (self.moments(column)[1] if recipe.scale else 1) / column.scale
                ) ** 2
        return ridge

    def moments(self, column: NumberColumn) -> tuple[float, float]:
        """The mean and the standard deviation, with gaps filled."""
        values, weights = self.values[column.name], self.applicants.weights
        sums = np.zeros(2)
        for start in range(0, len(values), BLOCK_ROWS):
            part = slice(start, start + BLOCK_ROWS)
            offsets = np.subtract(values[part], column.centre, dtype=np.float64)
            if column.fill is not None:
                offsets[np.isnan(offsets)] = column.fill - column.centre
            weighted = offsets if weights is None else offsets * weights[part]
            sums += weighted.sum(), weighted @ offsets
        mean, square = (sums / self.applicants.count()).tolist()
        return column.centre + mean, math.sqrt(max(square - mean**2, 0)) or 1.0

    def design(self, transform: Transform, progress: Progress = unwatched) -> Design:
        def encode(index: slice | Indices) -> Rows:
            return transform.encode({name: self.values[name][index] for name in transform.columns})

        applicants = self.applicants
        return Design(
            encode, applicants.outcomes, applicants.weights, transform.extents(), progress
        )


def _plain_terms(column: Column) -> Iterator[Term]:
    factors = (column.name,)
    if isinstance(column, CategoryColumn):
        yield from (Term(factors, level) for level in column.levels[1:])
        return
    yield Term(factors)
    if column.fill is not None:
        yield Term(factors, NOT_GIVEN)


def _describe_numbers(column: Numbers, weights: Array | None) -> tuple[NumberColumn, Floats]:
    given, has_gaps = column.values, column.gaps is not None
    if column.gaps is not None:
        given = given[~column.gaps]
        weights = None if weights is None else weights[~column.gaps]
    if not len(given):  # Its only values were in rows that have been left out.
        given, weights = np.zeros(1), None
    sample = np.sort(given[sample_index(len(given))]).astype(np.float64)
    typical = _median(given, weights) if has_gaps or weights is not None else _middle(sample)
    low, high = float(given.min()), float(given.max())
    distances = np.abs(sample[:: len(sample) // 2_000 + 1] - typical)
    scale = 1.5 * _median(distances[distances > 0]) if distances.any() else (high - low) or 1.0
    scale = max(scale, 1 / limits.MAGNITUDE)
    fill = typical if has_gaps else None
    return NumberColumn(column.name, typical, scale, low, high, typical, column.unit, fill), sample


def _middle(ordered: Array) -> float:
    return (float(ordered[len(ordered) // 2]) + float(ordered[(len(ordered) - 1) // 2])) / 2


def _median(values: Array, weights: Array | None = None) -> float:
    if weights is None:
        return _middle(np.sort(values))  # Vectorised sorting beats np.median's selection.
    order = np.argsort(values)
    running = np.cumsum(weights[order])
    middles = [np.searchsorted(running, running[-1] / 2, side) for side in ("left", "right")]
    return float(values[order.take(middles, mode="clip")].mean())
