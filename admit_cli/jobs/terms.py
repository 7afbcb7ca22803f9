"""From past applicants to a transform and its design matrix."""

import math
from collections.abc import Iterator
from itertools import combinations_with_replacement
from typing import Literal

import numpy as np

from admit_cli import limits
from admit_cli.arrays import Array, Floats, Indices
from admit_cli.errors import Refusal
from admit_cli.fitting.design import BLOCK_ROWS, Design, sample_index
from admit_cli.fitting.rank import dependent_terms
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
from admit_cli.phrases import counted, listing, number, option
from admit_cli.progress import Progress, unwatched
from admit_cli.tables.applicants import Applicants
from admit_cli.tables.columns import Numbers, Texts
from admit_cli.tables.features import level_counts

# robust: by the bulk of the values, so that one wild value costs no digits. A straight model's
# answers do not depend on the choice. standard: by mean and standard deviation.
Scaling = Literal["robust", "standard", "raw"]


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
        return CategoryColumn(column.name, levels, int(counts[seen].argmax())), renumbered

    def transform(self, degree: int, scaling: Scaling) -> Transform:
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
        return Transform(
            [self._scaled(c, scaling) for c in self.columns.values()], plain + products
        )

    def _scaled(self, column: Column, scaling: Scaling) -> Column:
        if isinstance(column, CategoryColumn) or scaling == "robust":
            return column
        centre, scale = (0.0, 1.0) if scaling == "raw" else self.moments(column)
        return column._replace(centre=centre, scale=scale)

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


def independent(features: Features, transform: Transform, penalised: bool) -> Transform:
    """Leave out each term that is constant or follows from earlier ones, and say so."""
    applicants = features.applicants
    if transform.width >= applicants.count() and not penalised:
        raise Refusal(
            f"{counted(applicants.count(), 'applicant')} cannot support "
            f"{counted(transform.width, 'term')}. Use fewer columns with --features or --ignore, "
            "or add --l2 auto."
        )
    constant = [name for name, column in features.columns.items() if _is_constant(column)]
    if constant:
        applicants.notices.append(f"Left out, being the same in every row: {listing(constant)}.")
    terms = [term for term in transform.terms if set(term.factors).isdisjoint(constant)]
    if not terms:
        raise Refusal(f"Nothing to learn from: every row has the same {listing(constant)}.")
    transform = Transform(transform.columns.values(), terms)
    if transform.width >= applicants.count():  # Only the penalty tells these terms apart.
        return transform
    # Raw powers are nearly parallel whether or not they are dependent, so judge scaled ones.
    scaled = Transform([features.columns[name] for name in transform.columns], transform.terms)
    dependent = dependent_terms(features.design(scaled), transform.reading_order)
    if dependent:
        names = listing([transform.term_names[index] for index in dependent])
        applicants.notices.append(f"Left out, since they follow from earlier terms: {names}.")
    terms = [term for index, term in enumerate(transform.terms, 1) if index not in dependent]
    if not terms:
        raise Refusal("Nothing to learn from: the columns barely vary. Check --features.")
    return Transform(transform.columns.values(), terms)


def _is_constant(column: Column) -> bool:
    if isinstance(column, CategoryColumn):
        return len(column.levels) == 1
    return column.low == column.high and column.fill is None


def unit_ridge(features: Features, transform: Transform, scaling: Scaling, scale: bool) -> Floats:
    """The ridge for λ = 1: on standardised columns or raw ones, whatever the transform's own."""
    ridge = np.ones(transform.width)
    ridge[0] = 0
    for index, term in enumerate(transform.terms, 1):
        if scaling == "robust" and term.level is None:
            column = transform.numbers[term.factors[0]]
            ridge[index] = ((features.moments(column)[1] if scale else 1) / column.scale) ** 2
    return ridge


def column_notices(features: Features, transform: Transform) -> Iterator[str]:
    for name, column in transform.columns.items():
        if (gaps := features.applicants.features[name].gaps) is not None:
            count = counted(features.applicants.count(gaps), "applicant")
            if isinstance(column, NumberColumn) and column.fill is not None:
                how = f'filled with the median, {number(column.fill)}, beside a "not given" term'
            else:
                how = f'kept as the level "{NOT_GIVEN}"'
            yield f"{name} is missing for {count}: {how}."
    if categories := [f"{c.name} ({c.levels[0]})" for c in transform.categories.values()]:
        yield f"Read as categories, each against the level in brackets: {listing(categories)}."
    codes = [
        name for name, c in transform.numbers.items() if _looks_coded(c, features.samples[name])
    ]
    if codes:
        yield (
            f"Read as amounts, though the values look like codes: {listing(codes)}. "
            f"If they are, add {option('--categorical', ','.join(codes))}."
        )


def _looks_coded(column: NumberColumn, sample: Floats) -> bool:
    if column.low not in (0, 1) or not column.low + 2 <= column.high <= 6:
        return False
    return len(sample) > 20 and not (sample % 1 > 0).any()
