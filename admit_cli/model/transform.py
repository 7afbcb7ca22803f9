"""From an applicant's columns to a row of the design matrix: learnt once, saved, and replayed."""

from collections.abc import Callable, Collection, Mapping
from dataclasses import dataclass, replace
from functools import cached_property
from itertools import accumulate, pairwise
from typing import cast

import numpy as np

from admit_cli.model.rows import Rows
from admit_cli.model.schema import Schema
from admit_cli.model.terms import Basis, Levels, Linear, Term
from admit_cli.support.arrays import Array, Floats, Indices

INTERCEPT = "(intercept)"


@dataclass(frozen=True)
class Transform:
    """The terms in the order of θ, which starts with the intercept."""

    dense: tuple[Term, ...]
    indexed: tuple[Term, ...] = ()  # Each is the levels of one category.

    @cached_property
    def spans(self) -> list[tuple[Term, slice]]:
        """Each term, and where its coefficients lie in θ."""
        terms = self.dense + self.indexed
        edges = pairwise(accumulate((term.width for term in terms), initial=1))
        return [(term, slice(*edge)) for term, edge in zip(terms, edges, strict=True)]

    @property
    def width(self) -> int:
        return int(self.spans[-1][1].stop) if self.spans else 1

    @cached_property
    def columns(self) -> set[str]:
        return {name for term, _ in self.spans for name in term.columns}

    @cached_property
    def linears(self) -> dict[str, Linear]:
        bases = (basis for term in self.dense for basis in term.factors)
        return {basis.column: basis for basis in bases if isinstance(basis, Linear)}

    @cached_property
    def degree(self) -> int:
        return max((len(term.factors) for term in self.dense), default=1)

    @cached_property
    def _slots(self) -> list[tuple[str, Indices]]:
        """For each indexed category, the place in θ of each level; 0 for none."""
        found = []
        for term, span in self.spans[len(self.dense) :]:
            (levels,) = cast(tuple[Levels], term.factors)
            slots = np.zeros(max(levels.codes) + 2, np.intp)
            slots[list(levels.codes)] = np.arange(span.start, span.stop)
            found.append((levels.column, slots))
        return found

    def encode(self, values: Mapping[str, Array]) -> Rows:
        """`values` holds each column's numbers (NaN for a gap) or level indices."""
        height, dense = len(next(iter(values.values()))), self.spans[: len(self.dense)]
        numbers = np.empty((dense[-1][1].stop - 1 if dense else 0, height))
        done: dict[tuple[Basis, ...], Floats] = {}
        for term, span in dense:
            term.encode(values, numbers[span.start - 1 : span.stop - 1], done)
        slots = np.empty((len(self.indexed), height), np.intp)
        for (name, slot_by_level), out in zip(self._slots, slots, strict=True):
            slot_by_level.take(values[name].astype(np.intp, copy=False), out=out, mode="clip")
        return Rows(numbers, slots, self.width)

    def by_term(self, rows: Rows, theta: Floats) -> list[Floats]:
        """Each term's share of each row's log-odds."""
        dense = self.spans[: len(self.dense)]
        shares = [theta[s] @ rows.numbers[s.start - 1 : s.stop - 1] for _, s in dense]
        return shares + [np.where(slots, theta[slots], 0) for slots in rows.slots]

    def spread(self, value: Callable[[Term], float], intercept: float) -> Floats:
        """One value for each term, as one for each coefficient."""
        widths = [term.width for term, _ in self.spans]
        return np.repeat([intercept, *(value(term) for term, _ in self.spans)], [1, *widths])

    def names(self, schema: Schema) -> list[str]:
        return [INTERCEPT, *(name for term, _ in self.spans for name in term.names(schema))]

    def reading_order(self, schema: Schema) -> list[int]:
        """Indices into θ: the intercept, the columns as the file has them, then the products."""
        place = {name: index for index, name in enumerate(schema.columns)}
        spans = sorted(self.spans, key=lambda s: (len(s[0].factors), place[s[0].columns[0]]))
        return [0, *(index for _, span in spans for index in range(span.start, span.stop))]

    def without(self, indices: Collection[int]) -> "Transform":
        """Less the coefficients at these indices into θ."""
        kept = [
            term.without({i - span.start for i in indices if span.start <= i < span.stop})
            for term, span in self.spans
        ]
        dense, indexed = kept[: len(self.dense)], kept[len(self.dense) :]
        return Transform(tuple(filter(None, dense)), tuple(filter(None, indexed)))

    def rescaled(self, linears: Mapping[str, Linear]) -> "Transform":
        """The same terms, over numbers that are centred and scaled another way."""
        dense = (
            replace(
                term,
                factors=tuple(
                    linears[b.column] if isinstance(b, Linear) else b for b in term.factors
                ),
            )
            for term in self.dense
        )
        return replace(self, dense=tuple(dense))
