"""The values of some terms, one under another."""

from collections.abc import Iterator, Mapping, Sequence
from functools import cached_property
from itertools import groupby
from typing import NamedTuple

import numpy as np

from admit_cli.model.terms import Basis, Term, spans_of, standardise
from admit_cli.support.arrays import Array, Floats, Indices, weighted_sums
from admit_cli.support.columns import stretches

NEAR_ZERO = 100  # Scales. Folding a centre so near into a product costs two digits in sixteen.


class Stretch(NamedTuple):
    """Plain numbers that are neighbours both as terms and in memory."""

    span: slice
    values: Array
    centres: Floats
    scales: Floats

    def take(self, index: slice | Indices) -> Stretch:
        return Stretch(self.span, self.values[:, index], self.centres, self.scales)

    def write(self, numbers: Floats) -> None:
        standardise(self.values, self.centres[:, None], self.scales[:, None], numbers[self.span])

    def times(self, theta: Floats) -> tuple[Floats, float]:
        """Its share of Xθ, as a part by row and a part that is the same for all."""
        slopes = theta[self.span] / self.scales
        return slopes @ self.values, -float(slopes @ self.centres)

    def totals(self, weights: Floats, total: float) -> Floats:
        """Its part of X'w, where `total` is the sum of the weights."""
        return (weighted_sums(self.values, weights) - total * self.centres) / self.scales


class Stack:
    def __init__(self, terms: Sequence[Term], columns: Mapping[str, Array]) -> None:
        self._width, self._any_column = sum(t.width for t in terms), next(iter(columns.values()))
        spans = spans_of(terms, 0)
        self._stretches = list(_stretches_among(spans, columns))
        self._filled = [
            (t.plain, span.start) for t, span in spans if t.plain and t.plain.fill is not None
        ]
        self._others = [(term, span) for term, span in spans if not term.plain]
        self._columns = {name: columns[name] for term, _ in self._others for name in term.columns}

    @cached_property
    def foldable(self) -> list[Stretch]:
        """Those whose centres and scales can be folded into a product with a vector."""
        gapped = {row for _, row in self._filled}
        return [
            stretch
            for stretch in self._stretches
            if stretch.values.dtype == float
            and gapped.isdisjoint(range(stretch.span.start, stretch.span.stop))
            and (abs(stretch.centres) < NEAR_ZERO * stretch.scales).all()
        ]

    def encode(
        self,
        index: slice | Indices,
        done: dict[tuple[Basis, ...], Floats],
        skipped: Sequence[Stretch] = (),
    ) -> Floats:
        """Terms by rows, with the `skipped` unwritten. `done` holds earlier terms' products."""
        numbers = np.empty((self._width, len(self._any_column[index])))
        spans = [stretch.span for stretch in skipped]
        for stretch in self._stretches:
            if stretch.span not in spans:
                stretch.take(index).write(numbers)
        for linear, row in self._filled:
            linear.fill_gaps(numbers[row])
        some = {name: column[index] for name, column in self._columns.items()}
        for term, span in self._others:
            term.encode(some, numbers[span], done)
        return numbers


def _stretches_among(
    spans: Sequence[tuple[Term, slice]], columns: Mapping[str, Array]
) -> Iterator[Stretch]:
    for _, group in groupby(spans, lambda pair: bool(pair[0].plain)):
        linears = {span.start: term.plain for term, span in group if term.plain}
        row = min(linears, default=0)
        for values in stretches(columns[linear.column] for linear in linears.values()):
            span = slice(row, row := row + len(values))
            some = [linears[place] for place in range(span.start, span.stop)]
            centres, scales = np.array([[x.centre, x.scale] for x in some]).T
            yield Stretch(span, values, centres, scales)
