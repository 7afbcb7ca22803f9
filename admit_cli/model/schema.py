"""The columns that a model takes, and how a value of each is read."""

import math
from collections.abc import Collection
from dataclasses import dataclass, replace
from functools import cached_property

from admit_cli.model.labels import Outcome
from admit_cli.model.values import Notation, fold, spelled
from admit_cli.model.years import YearColumn
from admit_cli.support.arrays import Array
from admit_cli.support.notices import Unusable, option
from admit_cli.support.phrases import listing, number, quoted

NOT_GIVEN, NEW_LEVEL = "(not given)", "(a new one)"


@dataclass(frozen=True)
class NumberColumn:
    name: str
    low: float
    high: float
    typical: float  # The median.
    unit: str = ""
    has_gaps: bool = False  # Without any in training, a gap cannot be scored.
    bulk: tuple[float, ...] = ()  # About the 5th, 25th, 50th, 75th and 95th percentiles.

    def read(self, text: str, notation: Notation) -> float:
        """The number, or NaN for a gap."""
        value, unit = notation.read(text, self.name)
        if unit not in ("", self.unit):
            raise Unusable(f"{self.name} {quoted(text)} had no {unit} sign in training")
        if not (math.isnan(value) or value in notation.gap_numbers):
            return value
        if not self.has_gaps:
            raise Unusable(no_gaps(self.name))
        return math.nan

    def spell(self, value: float) -> str:
        if math.isnan(value):
            return NOT_GIVEN
        return spelled(value) + ("%" if self.unit == "%" else "")

    @property
    def decimals(self) -> int:
        """The decimal places that show about a thousandth of the column's range."""
        return 2 - math.floor(math.log10(self.high - self.low or 1))

    @property
    def seen_range(self) -> str:
        return f"{number(self.low)} to {number(self.high)}"

    def is_outside(self, values: Array) -> Array:
        return (values < self.low) | (values > self.high)


@dataclass(frozen=True)
class CategoryColumn:
    name: str
    levels: tuple[str, ...]
    typical: int  # The index of the commonest.
    is_pooled: bool = False  # Its levels share a prior, so a new one can be scored.

    def read(self, text: str, notation: Notation) -> float:
        """The index of the level. A new one comes after the last."""
        is_gap = notation.marks_gap(text)
        if (index := self.find(NOT_GIVEN if is_gap else text)) is not None:
            return index
        if self.is_pooled and notation.extrapolate:
            return len(self.levels)
        if is_gap:
            raise Unusable(no_gaps(self.name))
        cause = f"{self.name} {quoted(text)} was not seen in training, only {listing(self.levels)}"
        if self.is_pooled:
            cause += f". {option('extrapolate', True)} scores it as a typical new one"
        raise Unusable(cause)

    def find(self, text: str) -> int | None:
        return self._index.get(fold(text))

    def spell(self, value: float) -> str:
        return self.levels[int(value)] if value < len(self.levels) else NEW_LEVEL

    @cached_property
    def _index(self) -> dict[str, int]:
        return {fold(level): index for index, level in enumerate(self.levels)}


Column = NumberColumn | CategoryColumn
# By column: a number (NaN if not given), or the index of a level.
Values = dict[str, float]


def no_gaps(name: str) -> str:
    return f"{name} is not given, and the model learnt nothing about applicants without it"


@dataclass(frozen=True)
class Schema:
    """What training learnt about its table. Every later table is read through it."""

    features: tuple[Column, ...]
    outcome: Outcome
    weight: str | None
    extra_gaps: tuple[str, ...]
    file_columns: tuple[str, ...]
    year: YearColumn | None = None  # Not among the features, since no applicant needs one.

    @cached_property
    def readable(self) -> dict[str, Column | YearColumn]:
        return {**self.columns, **({self.year.name: self.year} if self.year else {})}

    @cached_property
    def columns(self) -> dict[str, Column]:
        return {column.name: column for column in self.features}

    @cached_property
    def numbers(self) -> dict[str, NumberColumn]:
        return {c.name: c for c in self.features if isinstance(c, NumberColumn)}

    @cached_property
    def categories(self) -> dict[str, CategoryColumn]:
        return {c.name: c for c in self.features if isinstance(c, CategoryColumn)}

    def keeping(self, names: Collection[str]) -> "Schema":
        return replace(self, features=tuple(c for c in self.features if c.name in names))

    def typical_values(self) -> Values:
        """The median of each number, to no more digits than matter, and each commonest level."""
        values: Values = {name: column.typical for name, column in self.columns.items()}
        for name, column in self.numbers.items():
            if column.high > column.low:
                values[name] = round(values[name], column.decimals)
        return values

    def spell(self, values: Values) -> dict[str, str]:
        return {name: self.readable[name].spell(value) for name, value in values.items()}
