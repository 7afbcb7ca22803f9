"""The values of some terms, one under another."""

from collections.abc import Iterator, Mapping, Sequence
from itertools import groupby
from typing import NamedTuple

import numpy as np

from admit_cli.model.terms import Basis, Term, spans_of, standardise
from admit_cli.support.arrays import Array, Floats, Indices
from admit_cli.support.columns import stretches


class _Stretch(NamedTuple):
    """Plain numbers that are neighbours both as terms and in memory."""

    span: slice
    values: Array
    centres: Floats
    scales: Floats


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

    def encode(self, index: slice | Indices, done: dict[tuple[Basis, ...], Floats]) -> Floats:
        """Terms by rows. `done` holds the products that earlier terms have made."""
        numbers = np.empty((self._width, len(self._any_column[index])))
        for span, values, centres, scales in self._stretches:
            standardise(values[:, index], centres, scales, numbers[span])
        for linear, row in self._filled:
            linear.fill_gaps(numbers[row])
        some = {name: column[index] for name, column in self._columns.items()}
        for term, span in self._others:
            term.encode(some, numbers[span], done)
        return numbers


def _stretches_among(
    spans: Sequence[tuple[Term, slice]], columns: Mapping[str, Array]
) -> Iterator[_Stretch]:
    for _, group in groupby(spans, lambda pair: bool(pair[0].plain)):
        linears = {span.start: term.plain for term, span in group if term.plain}
        row = min(linears, default=0)
        for values in stretches(columns[linear.column] for linear in linears.values()):
            span = slice(row, row := row + len(values))
            some = [linears[place] for place in range(span.start, span.stop)]
            centres, scales = np.array([[x.centre, x.scale] for x in some]).T[..., None]
            yield _Stretch(span, values, centres, scales)
