"""From an applicant's columns to the model's terms: learnt once, saved, and replayed."""

import math
from collections import Counter
from collections.abc import Collection, Mapping
from functools import cache, cached_property
from typing import NamedTuple

import numpy as np

from admit_cli.arrays import Array, Floats, Indices
from admit_cli.model.rows import Rows
from admit_cli.model.values import Notation, fold
from admit_cli.phrases import listing, quoted

INTERCEPT = "(intercept)"
NOT_GIVEN = "(not given)"


class Unusable(Exception):
    """A value that the model cannot score. The message is the cause."""


class NumberColumn(NamedTuple):
    name: str
    centre: float
    scale: float
    low: float
    high: float
    typical: float
    unit: str = ""
    # Stands in for a gap. Without it, gaps cannot be scored.
    fill: float | None = None

    def read(self, text: str, notation: Notation) -> float:
        amount = notation.amount(text)
        if amount is None:
            raise Unusable(f"{self.name} {quoted(text)} {notation.complaint(text)}")
        if amount.unit not in ("", self.unit):
            raise Unusable(f"{self.name} {quoted(text)} had no {amount.unit} sign in training")
        if not (math.isnan(amount.value) or amount.value in notation.gap_numbers):
            return amount.value
        if self.fill is None:
            raise Unusable(self.gap_complaint)
        return math.nan

    @property
    def gap_complaint(self) -> str:
        return _no_gaps(self.name)

    @property
    def decimals(self) -> int:
        """The decimal places that show about a thousandth of the column's range."""
        return 2 - math.floor(math.log10(self.high - self.low or 1))

    def is_outside(self, values: Array) -> Array:
        return (values < self.low) | (values > self.high)


class CategoryColumn(NamedTuple):
    name: str
    levels: tuple[str, ...]  # The first is the baseline.
    typical: int

    def read(self, text: str, notation: Notation) -> float:
        """The index of the level."""
        is_gap = notation.marks_gap(text)
        index = _level_index(self.levels).get(NOT_GIVEN if is_gap else fold(text))
        if index is not None:
            return index
        if is_gap:
            raise Unusable(_no_gaps(self.name))
        raise Unusable(
            f"{self.name} {quoted(text)} was not seen in training, only {listing(self.levels)}"
        )


Column = NumberColumn | CategoryColumn


@cache
def _level_index(levels: tuple[str, ...]) -> dict[str, int]:
    return {fold(level): index for index, level in enumerate(levels)}


def _no_gaps(name: str) -> str:
    return f"{name} is not given, and the model learnt nothing about applicants without it"


class Term(NamedTuple):
    """A product of number columns, or one level of a column."""

    factors: tuple[str, ...]  # A column repeats for each power.
    level: str | None = None  # For a number column, only NOT_GIVEN.

    @property
    def name(self) -> str:
        if self.level is not None:
            return f"{self.factors[0]}={self.level}"
        powers = Counter(self.factors).items()
        return "*".join(name if power == 1 else f"{name}^{power}" for name, power in powers)


class Transform:
    def __init__(self, columns: Collection[Column], terms: Collection[Term]) -> None:
        """Keep the columns that the terms use, and put the terms in the order of `Rows`."""
        used = {name for term in terms for name in term.factors}
        self.columns = {column.name: column for column in columns if column.name in used}
        self.numbers = {n: c for n, c in self.columns.items() if isinstance(c, NumberColumn)}
        self.categories = {n: c for n, c in self.columns.items() if isinstance(c, CategoryColumn)}
        self._numeric_terms = [term for term in terms if term.factors[0] in self.numbers]
        self.terms = self._numeric_terms + [t for t in terms if t.factors[0] in self.categories]
        self.width = len(self.terms) + 1
        self.degree = max((len(term.factors) for term in terms), default=1)

    @property
    def term_names(self) -> list[str]:
        return [INTERCEPT, *(term.name for term in self.terms)]

    @property
    def reading_order(self) -> list[int]:
        """Indices into θ: the intercept, the columns as the file has them, then the products."""
        place = {name: index for index, name in enumerate(self.columns)}
        keys = [(len(term.factors), place[term.factors[0]]) for term in self.terms]
        return [0, *(index + 1 for index in sorted(range(len(keys)), key=keys.__getitem__))]

    def find(self, name: str) -> Column | None:
        return next((c for c in self.columns.values() if fold(c.name) == fold(name)), None)

    @cached_property
    def _slots(self) -> dict[str, Indices]:
        index = {term: slot for slot, term in enumerate(self.terms, 1)}
        return {
            name: np.array([index.get(Term((name,), level), 0) for level in column.levels])
            for name, column in self.categories.items()
        }

    def encode(self, values: Mapping[str, Array]) -> Rows:
        """`values` holds each column's numbers (NaN for a gap) or level indices."""
        height = len(next(iter(values.values())))
        numbers = np.empty((len(self._numeric_terms), height))
        done: dict[tuple[str, ...], Floats] = {}
        for term, row in zip(self._numeric_terms, numbers, strict=True):
            if term.level is None:
                self._product(term.factors, values, done, row)
            else:
                row[:] = np.isnan(values[term.factors[0]])
        slots = np.empty((len(self.categories), height), np.intp)
        for place, (name, slot_by_level) in enumerate(self._slots.items()):
            slot_by_level.take(
                values[name].astype(np.intp, copy=False), out=slots[place], mode="clip"
            )
        return Rows(numbers, slots, self.width)

    def _product(
        self,
        factors: tuple[str, ...],
        values: Mapping[str, Array],
        done: dict[tuple[str, ...], Floats],
        out: Floats | None = None,
    ) -> Floats:
        if out is None and factors in done:
            return done[factors]
        if len(factors) > 1:
            lower = self._product(factors[:-1], values, done)
            product: Floats = np.multiply(lower, self._product(factors[-1:], values, done), out)
        else:
            column = self.numbers[factors[0]]
            raw = values[column.name]
            if column.fill is not None:
                raw = np.where(np.isnan(raw), column.fill, raw)
            product = np.subtract(raw, column.centre, out, dtype=np.float64)
            product *= 1 / column.scale
        done[factors] = product
        return product

    def extents(self) -> Floats:
        """A bound on each term's size over the training rows."""
        farthest = {
            name: max(column.high - column.centre, column.centre - column.low) / column.scale
            for name, column in self.numbers.items()
        }
        sizes = [
            math.prod(farthest[name] for name in term.factors) if term.level is None else 1.0
            for term in self.terms
        ]
        return np.array([1.0, *sizes])

    def to_file_units(self) -> Floats:
        """The matrix that turns θ into the coefficients that are reported.

        Products stay standardised: multiplied out, their coefficients cancel to many digits.
        """
        matrix = np.eye(self.width)
        for index, term in enumerate(self._numeric_terms, 1):
            if self.degree == 1 and term.level is None:
                column = self.numbers[term.factors[0]]
                matrix[index, index] = 1 / column.scale
                matrix[0, index] = -column.centre / column.scale
        return matrix
