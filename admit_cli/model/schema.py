"""The columns that a model takes, and how a value of each is read."""

import math
from collections.abc import Collection
from dataclasses import dataclass, replace
from functools import cached_property
from typing import Any

import numpy as np

from admit_cli.model.labels import Outcome
from admit_cli.model.spelling import fold, known_instead
from admit_cli.model.values import Notation, far_outside, sheet_error, spelled
from admit_cli.model.years import YearColumn
from admit_cli.support.arrays import Array
from admit_cli.support.notices import Notice, Unusable, option
from admit_cli.support.phrases import number, quoted
from admit_cli.support.record import whole

NOT_GIVEN, NEW_LEVEL = "(not given)", "(a new one)"
SMALLEST_GROUP = 5  # A smaller group's figures could be traced to a person.


@dataclass(frozen=True)
class NumberColumn:
    name: str
    low: float
    high: float
    typical: float  # The median.
    unit: str = ""
    has_gaps: bool = False  # Without any in training, a gap cannot be scored.
    bulk: tuple[float, ...] = ()  # About the 5th, 25th, 50th, 75th and 95th percentiles.

    gaps: float = 0  # The applicants who lacked it.
    has_shared_ends: bool = False  # SMALLEST_GROUP applicants have `low`, and as many `high`.
    is_fraction: bool = False  # Then 85% is 0.85.

    def read(self, text: str, notation: Notation) -> float:
        """The number, or NaN for a gap."""
        notation = notation.of(self.name)
        value, unit = notation.read(text, self.name)
        if unit == "%" and self.is_fraction:
            value /= 100
        elif unit not in ("", self.unit):
            raise Unusable(f"{self.name} {quoted(text)} had no {unit} sign in training")
        if notation.extra_gaps:
            value = float(notation.with_gaps(np.array(value)))
        if math.isnan(value) and not self.has_gaps:
            raise Unusable(no_gaps(self.name))
        if not notation.extrapolate and self.is_far_outside(value):
            raise Unusable(self.too_far(value))
        return value

    def too_far(self, value: float) -> str:
        return far_outside(self.name, self.spell(value), self.seen_range)

    def is_far_outside(self, values: Any) -> Any:
        """Further from the training range than that range is wide."""
        width = self.high - self.low or math.inf
        return (values < self.low - width) | (values > self.high + width)

    def spell(self, value: float) -> str:
        if math.isnan(value):
            return NOT_GIVEN
        return spelled(value) + ("%" if self.unit == "%" else "")

    @property
    def decimals(self) -> int:
        """The decimal places that show about a thousandth of the column's range."""
        return 0 if self.is_flag else 2 - math.floor(math.log10(self.high - self.low or 1))

    @property
    def is_flag(self) -> bool:
        return {self.low, self.high, self.typical, *self.bulk} == {0, 1}

    @property
    def seen_range(self) -> str:
        return f"{number(self.low)} to {number(self.high)}"

    def holds(self, values: Array) -> bool:
        """A quick look, which spares most blocks the two tests by row."""
        return bool(self.low <= values.min() and values.max() <= self.high)

    def is_outside(self, values: Array) -> Array:
        return (values < self.low) | (values > self.high)


@dataclass(frozen=True)
class CategoryColumn:
    name: str
    levels: tuple[str, ...]
    typical: int  # The index of the commonest.
    is_pooled: bool = False  # Its levels share a prior, so a new one can be scored.

    # By level, in training. Both are 0 for a level of under SMALLEST_GROUP applicants.
    applicants: tuple[float, ...] = ()
    admitted: tuple[float, ...] = ()

    def read(self, text: str, notation: Notation) -> float:
        """The index of the level. A new one comes after the last."""
        is_gap = notation.of(self.name).marks_gap(text)
        if (index := self.find(NOT_GIVEN if is_gap else text)) is not None:
            return index
        if error := sheet_error(text):
            raise Unusable(f"{self.name} {quoted(text)} {error}")
        if self.is_pooled and notation.extrapolate:
            return len(self.levels)
        if is_gap:
            raise Unusable(no_gaps(self.name))
        raise Unseen(self, text)

    def counts(self, value: float) -> tuple[float | None, float | None]:
        """The level's applicants and admissions, unless they are too few to show."""
        if (code := int(value)) == len(self.levels):
            return 0, 0
        if code < len(self.applicants) and self.applicants[code]:
            return whole(self.applicants[code]), whole(self.admitted[code])
        return None, None

    def find(self, text: str) -> int | None:
        return self._index.get(fold(text))

    def spell(self, value: float) -> str:
        return self.levels[int(value)] if value < len(self.levels) else NEW_LEVEL

    @cached_property
    def _index(self) -> dict[str, int]:
        index = {fold(level): index for index, level in enumerate(self.levels)}
        if index.keys() - {NOT_GIVEN} == {"false", "true"}:
            index |= {"0": index["false"], "1": index["true"]}
        return index


class Unseen(Unusable):
    """Near matches are slow to find, so they are sought only for a message that is shown."""

    def __init__(self, column: CategoryColumn, text: str) -> None:
        self.column, self.text = column, text

    @cached_property
    def notice(self) -> Notice:  # type: ignore[override]
        column, text = self.column, self.text
        cause = f"{column.name} {quoted(text)} was not seen in training"
        cause += known_instead(text, column.levels)
        if column.is_pooled:
            cause += f". {option('extrapolate', True)} scores it as a typical new one"
        return Notice(cause)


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

    def keeping(self, names: Collection[str]) -> Schema:
        return replace(self, features=tuple(c for c in self.features if c.name in names))

    def typical_values(self) -> Values:
        """The median of each number, to no more digits than matter, and each commonest level."""
        values: Values = {name: column.typical for name, column in self.columns.items()}
        for name, column in self.numbers.items():
            if column.high > column.low:
                values[name] = round(values[name], column.decimals)
        return values

    def shown(self, values: Values) -> dict[str, object]:
        """For JSON: numbers as numbers, and a gap as None."""
        numbers = {n: None if math.isnan(v) else v for n, v in values.items() if n in self.numbers}
        return {**self.spell(values), **numbers}

    def spell(self, values: Values) -> dict[str, str]:
        return {name: self.readable[name].spell(value) for name, value in values.items()}

    def pairs(self, values: Values) -> list[str]:
        """As they are typed: `gpa=3.7`."""
        return [f"{name}={value}" for name, value in self.spell(values).items()]
