"""The terms of the log-odds. Each is a product of bases, and each basis reads one column."""

import math
from collections import Counter
from collections.abc import Collection, Mapping, Sequence
from dataclasses import dataclass, replace
from functools import cached_property
from itertools import accumulate, pairwise

import numpy as np

from admit_cli.model.schema import NOT_GIVEN, Schema
from admit_cli.support.arrays import Array, Floats, Indices

# The families of penalties. A pooled column, and each kind of own term, has one to itself.
FIXED = "fixed"  # The textbook fits' terms.
LINES, CURVES, RAMPS, PAIRS = "lines", "curves", "ramps", "pairs"
YEARS, OWN_YEARS = "years", "own years"
OWN_SLOPE, OWN_CURVE = "own slope", "own curve"  # Each is followed by its column's name.


def pooled_group(column: str) -> str:
    return f"pooled {column}"


@dataclass(frozen=True)
class Linear:
    """A number, centred and scaled."""

    column: str
    centre: float
    scale: float
    fill: float | None = None  # Stands in for a gap.
    width = 1

    def encode(self, values: Array, out: Floats) -> None:
        standardise(values, self.centre, self.scale, out)
        self.fill_gaps(out[0])

    def fill_gaps(self, standardised: Floats) -> None:
        if self.fill is not None:
            gaps = np.flatnonzero(np.isnan(standardised))
            standardised[gaps] = (self.fill - self.centre) * (1 / self.scale)


def standardise(values: Array, centre: float | Floats, scale: float | Floats, out: Floats) -> None:
    np.subtract(values, centre, out, dtype=np.float64)
    out *= 1 / scale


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


@dataclass(frozen=True)
class Curve:
    """Functions of a number that are straight between the knots, and beyond them."""

    linear: Linear
    knots: tuple[float, ...]  # On the scale of `linear`.
    mixes: tuple[tuple[float, ...], ...]  # Of 1, x, and max(x - knot, 0) for each knot.

    @property
    def column(self) -> str:
        return self.linear.column

    @property
    def width(self) -> int:
        return len(self.mixes)

    def encode(self, values: Array, out: Floats) -> None:
        scaled = np.empty((1, len(values)))
        self.linear.encode(values, scaled)
        np.matmul(self.mixes, hinges(scaled[0], self.knots), out)


def hinges(values: Floats, knots: Sequence[float] | Floats) -> Floats:
    rows: Floats = values - np.array([0, 0, *knots])[:, None]
    rows[0] = 1
    np.maximum(rows[2:], 0, out=rows[2:])
    return rows


@dataclass(frozen=True)
class Steps:
    """A random walk over the years, counted back from the last, which is 0."""

    column: str
    years: tuple[int, ...]  # A step lies between each and the next.

    @property
    def width(self) -> int:
        return len(self.years) - 1

    def encode(self, values: Array, out: Floats) -> None:
        sizes = -np.sqrt(np.diff(self.years))  # Two years' steps vary twice as much as one.
        np.multiply(np.greater.outer(self.years[1:], values), sizes[:, None], out)

    def periods(self, values: Array) -> Indices:
        """Each year's place among `years`. All those in one place have the same steps."""
        return np.searchsorted(self.years[1:], values, "right")

    def by_period(self) -> Floats:
        """The intercept and the steps, by periods."""
        table = np.ones((len(self.years), len(self.years)))
        self.encode(np.array(self.years), table[1:])
        return table


Basis = Linear | Gap | Levels | Curve | Steps


@dataclass(frozen=True)
class Term:
    """Some columns of the design matrix, whose coefficients share one penalty."""

    factors: tuple[Basis, ...]  # A basis repeats for each power. With none, the term is 1.
    group: str = FIXED

    @cached_property
    def width(self) -> int:
        return math.prod(basis.width for basis in self.factors)

    @property
    def columns(self) -> list[str]:
        return [basis.column for basis in self.factors]

    @property
    def plain(self) -> Linear | None:
        """Its basis, if it is just a number."""
        match self.factors:
            case (Linear() as linear,):
                return linear
        return None

    def encode(
        self, values: Mapping[str, Array], out: Floats, done: dict[tuple[Basis, ...], Floats]
    ) -> None:
        """Fill `out`, terms by rows. `done` holds the products that earlier terms have made."""
        if not self.factors:
            out[:] = 1
        elif self.factors in done:
            out[:] = done[self.factors]
        elif len(self.factors) == 1:
            self.factors[0].encode(values[self.columns[0]], out)
        else:
            parts = Term(self.factors[:-1]), Term(self.factors[-1:])
            for part in parts:
                if part.factors not in done:
                    part.encode(values, np.empty((part.width, out.shape[1])), done)
            first, second = (done[part.factors] for part in parts)
            np.multiply(first[:, None], second, out.reshape(len(first), len(second), -1))
        done[self.factors] = out

    def names(self, schema: Schema) -> list[str]:
        """One for each coefficient, or none if they mean nothing one by one."""
        match self.factors:
            case (Levels(column, codes),):
                return [f"{column}={schema.categories[column].levels[code]}" for code in codes]
            case (Gap(column),):
                return [f"{column}={NOT_GIVEN}"]
        if not all(isinstance(basis, Linear) for basis in self.factors):
            return []
        powers = Counter(self.columns).items()
        return ["*".join(name if power == 1 else f"{name}^{power}" for name, power in powers)]

    def extent(self, schema: Schema) -> float:
        """About its greatest size over the training rows."""
        size = 1.0
        for basis in self.factors:
            if isinstance(basis, Linear):
                column = schema.numbers[basis.column]
                size *= max(column.high - basis.centre, basis.centre - column.low) / basis.scale
        return size

    def without(self, dropped: Collection[int]) -> Term | None:
        """Less the coefficients at these places; None if that is all of them."""
        if len(dropped) == self.width:
            return None
        match self.factors:
            case (Levels(column, codes),):
                kept = tuple(code for place, code in enumerate(codes) if place not in dropped)
                return replace(self, factors=(Levels(column, kept),))
        return self


def spans_of(terms: Sequence[Term], start: int) -> list[tuple[Term, slice]]:
    edges = pairwise(accumulate((term.width for term in terms), initial=start))
    return [(term, slice(*edge)) for term, edge in zip(terms, edges, strict=True)]
