"""The terms of the log-odds. Each is a product of bases, and each basis reads one column."""

import math
from collections import Counter
from collections.abc import Collection, Mapping
from dataclasses import dataclass, replace
from functools import cached_property

import numpy as np

from admit_cli.model.schema import NOT_GIVEN, Schema
from admit_cli.support.arrays import Array, Floats

FIXED = "fixed"  # The penalty group of ordinary terms.


@dataclass(frozen=True)
class Linear:
    """A number, centred and scaled."""

    column: str
    centre: float
    scale: float
    fill: float | None = None  # Stands in for a gap.
    width = 1

    def encode(self, values: Array, out: Floats) -> None:
        if self.fill is not None:
            values = np.where(np.isnan(values), self.fill, values)
        np.subtract(values, self.centre, out[0], dtype=np.float64)
        out *= 1 / self.scale


@dataclass(frozen=True)
class Gap:
    """1 where a number is not given."""

    column: str
    width = 1

    def encode(self, values: Array, out: Floats) -> None:
        out[0] = np.isnan(values)


@dataclass(frozen=True)
class Levels:
    """1 where a category has the level, for each of these levels."""

    column: str
    codes: tuple[int, ...]

    @property
    def width(self) -> int:
        return len(self.codes)

    def encode(self, values: Array, out: Floats) -> None:
        np.equal.outer(self.codes, values, out=out, casting="unsafe")


Basis = Linear | Gap | Levels


@dataclass(frozen=True)
class Term:
    """Some columns of the design matrix, whose coefficients share one penalty."""

    factors: tuple[Basis, ...]  # A basis repeats for each power.
    group: str = FIXED

    @cached_property
    def width(self) -> int:
        return math.prod(basis.width for basis in self.factors)

    @property
    def columns(self) -> list[str]:
        return [basis.column for basis in self.factors]

    def encode(
        self, values: Mapping[str, Array], out: Floats, done: dict[tuple[Basis, ...], Floats]
    ) -> None:
        """Fill `out`, terms by rows. `done` holds the products that earlier terms have made."""
        *lower, last = self.factors
        if not lower:
            last.encode(values[last.column], out)
        else:
            parts = Term(tuple(lower)), Term((last,))
            for part in parts:
                if part.factors not in done:
                    part.encode(values, np.empty((part.width, out.shape[1])), done)
            first, second = (done[part.factors] for part in parts)
            np.multiply(first[:, None], second, out.reshape(len(first), len(second), -1))
        done[self.factors] = out

    def names(self, schema: Schema) -> list[str]:
        match self.factors:
            case (Levels(column, codes),):
                return [f"{column}={schema.categories[column].levels[code]}" for code in codes]
            case (Gap(column),):
                return [f"{column}={NOT_GIVEN}"]
        powers = Counter(self.columns).items()
        return ["*".join(name if power == 1 else f"{name}^{power}" for name, power in powers)]

    def extent(self, schema: Schema) -> float:
        """A bound on its size over the training rows."""
        size = 1.0
        for basis in self.factors:
            if isinstance(basis, Linear):
                column = schema.numbers[basis.column]
                size *= max(column.high - basis.centre, basis.centre - column.low) / basis.scale
        return size

    def without(self, dropped: Collection[int]) -> "Term | None":
        """Less the coefficients at these places; None if that is all of them."""
        if len(dropped) == self.width:
            return None
        match self.factors:
            case (Levels(column, codes),):
                kept = tuple(code for place, code in enumerate(codes) if place not in dropped)
                return replace(self, factors=(Levels(column, kept),))
        return self
