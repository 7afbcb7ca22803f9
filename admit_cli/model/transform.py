"""From an applicant's columns to a row of the design matrix: learnt once, saved, and replayed."""

from collections.abc import Callable, Collection, Iterator, Mapping
from dataclasses import dataclass, replace
from functools import cached_property
from typing import cast

import numpy as np

from admit_cli.model.own import Own, Places, Tier
from admit_cli.model.rows import Encoder, Rows
from admit_cli.model.schema import Schema
from admit_cli.model.stack import Stack
from admit_cli.model.terms import FIXED, Basis, Curve, Levels, Linear, Steps, Term, spans_of
from admit_cli.support.arrays import Array, Floats, Indices, look_up

INTERCEPT = "(intercept)"


@dataclass(frozen=True)
class Lead:
    """The one category whose levels each have terms of their own, the first being 1."""

    column: str
    terms: tuple[Term, ...]
    tiers: tuple[Tier, ...]

    @cached_property
    def spans(self) -> list[tuple[Term, slice]]:
        return spans_of(self.terms, 0)


@dataclass(frozen=True)
class Transform:
    """The terms in the order of θ, which starts with the intercept."""

    dense: tuple[Term, ...]
    indexed: tuple[Term, ...] = ()  # Each is the levels of one category.
    lead: Lead | None = None

    @cached_property
    def spans(self) -> list[tuple[Term, slice]]:
        """Each term of the border, and where its coefficients lie in θ."""
        return spans_of(self.dense + self.indexed, 1)

    @cached_property
    def terms(self) -> tuple[Term, ...]:
        return self.dense + self.indexed + self.own_terms

    @property
    def own_terms(self) -> tuple[Term, ...]:
        return self.lead.terms if self.lead else ()

    @cached_property
    def border(self) -> int:
        return 1 + sum(term.width for term, _ in self.spans)

    @cached_property
    def width(self) -> int:
        tiers = self.lead.tiers if self.lead else ()
        return self.border + sum(len(tier.codes) * tier.width for tier in tiers)

    @cached_property
    def columns(self) -> set[str]:
        names = {name for term in self.terms for name in term.columns}
        return names | {self.lead.column} if self.lead else names

    @cached_property
    def linears(self) -> dict[str, Linear]:
        bases = (basis for term in self.dense for basis in term.factors)
        return {basis.column: basis for basis in bases if isinstance(basis, Linear)}

    @cached_property
    def degree(self) -> int:
        return max((len(term.factors) for term in self.dense if term.group == FIXED), default=1)

    def bends(self, column: str) -> list[float]:
        """The values of a number column at which some term changes its slope."""
        curves = (
            b for t in self.terms for b in t.factors if isinstance(b, Curve) and b.column == column
        )
        return sorted({c.linear.centre + c.linear.scale * knot for c in curves for knot in c.knots})

    def is_straight_in(self, columns: Collection[str]) -> bool:
        powers = (sum(name in columns for name in term.columns) for term in self.terms)
        return max(powers) <= 1 and not any(map(self.bends, columns))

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

    @cached_property
    def places(self) -> Places:
        assert self.lead
        return Places.of(self.lead.tiers, self.border)

    @cached_property
    def shared_steps(self) -> Steps | None:
        """The years, where they follow the intercept both in the border and in the own terms."""
        match [term.factors for term in (*self.dense[:1], *self.own_terms[1:2])]:
            case [(Steps() as steps,), theirs] if theirs == (steps,):
                return steps
        return None

    def encode(self, values: Mapping[str, Array]) -> Rows:
        """`values` holds each column's numbers (NaN for a gap), level indices or years."""
        return self.encoder(values)(slice(None))

    def encoder(self, columns: Mapping[str, Array], folds: bool = False) -> Encoder:
        """For encoding some of the rows at a time.

        If it `folds`, runs of rows leave plain numbers raw, which is quicker for a single pass.
        """
        steps = self.shared_steps
        first = 1 if steps else 0
        dense, own = Stack(self.dense[first:], columns), Stack(self.own_terms[1 + first :], columns)
        shared = steps.by_period() if steps else np.ones((1, 1))

        def encode(index: slice | Indices) -> Rows:
            done: dict[tuple[Basis, ...], Floats] = {}
            foldable = dense.foldable if folds and isinstance(index, slice) else ()
            raw = tuple(stretch.take(index) for stretch in foldable)
            numbers = dense.encode(index, done, raw)
            slots = np.empty((len(self.indexed), numbers.shape[1]), np.intp)
            for (name, slot_by_level), out in zip(self._slots, slots, strict=True):
                codes = columns[name][index].astype(np.intp, copy=False)
                slot_by_level.take(codes, out=out, mode="clip")
            if not self.lead:
                return Rows(numbers, slots, self.border, raw=raw)
            codes = columns[self.lead.column][index].astype(np.intp)
            codes = np.minimum(codes, len(self.places.widths) - 1)
            periods = steps.periods(columns[steps.column][index]) if steps else np.zeros_like(codes)
            theirs = Own(codes, periods, shared, own.encode(index, done), self.places)
            return Rows(numbers, slots, self.border, theirs, raw)

        return encode

    def by_term(self, rows: Rows, theta: Floats) -> Iterator[Floats]:
        """Each term's share of each row's log-odds."""
        dense, numbers = self.spans[: len(self.dense)], rows.border_only().numbers
        yield from (np.dot(theta[s], numbers[s.start - 1 : s.stop - 1]) for _, s in dense)
        yield from (np.where(slots, theta[slots], 0) for slots in rows.slots)
        if self.lead and rows.own:
            products = rows.own.all_numbers()
            products *= look_up(self.places.coefficients(theta, len(products)), rows.own.codes)
            yield from (products[span].sum(axis=0) for _, span in self.lead.spans)

    @cached_property
    def owners(self) -> Indices:
        """For each coefficient after the intercept, the index of its term."""
        owners = np.repeat(np.arange(len(self.terms)), [term.width for term in self.terms])
        border, own = owners[: self.border - 1], owners[self.border - 1 :]
        tiers = self.lead.tiers if self.lead else ()
        return np.concatenate([border, *(np.tile(own[: t.width], len(t.codes)) for t in tiers)])

    def term_sums(self, by_coefficient: Floats) -> Floats:
        return np.asarray(np.bincount(self.owners, by_coefficient[1:], len(self.terms)), np.float64)

    def columns_of(self, term: Term) -> list[str]:
        """A level's own intercept belongs to the lead, and its own slope to that number."""
        return term.columns or [cast(Lead, self.lead).column]

    def per_coefficient(self, value: Callable[[Term], float], intercept: float) -> Array:
        """One value for each term, as one for each coefficient."""
        return np.append(intercept, np.array([value(term) for term in self.terms])[self.owners])

    def names(self, schema: Schema) -> dict[int, str]:
        """By index into θ: the intercept, the columns as the file has them, then the products."""
        named = [
            ((len(term.factors), term.columns[0]), dict(enumerate(names, span.start)))
            for term, span in self.spans
            if (names := term.names(schema))
        ]
        if lead := self.lead:
            codes = tuple(np.flatnonzero(self.places.widths).tolist())
            names = Term((Levels(lead.column, codes),)).names(schema)
            named.append(
                (
                    (1, lead.column),
                    dict(zip(self.places.starts[list(codes)].tolist(), names, strict=True)),
                )
            )
        place = {name: index for index, name in enumerate(schema.columns)}
        named.sort(key=lambda item: (item[0][0], place[item[0][1]]))
        return {0: INTERCEPT} | {index: name for _, some in named for index, name in some.items()}

    def without(self, indices: Collection[int]) -> Transform:
        """Less the coefficients at these indices into the border."""
        kept = [
            term.without({i - span.start for i in indices if span.start <= i < span.stop})
            for term, span in self.spans
        ]
        dense, indexed = kept[: len(self.dense)], kept[len(self.dense) :]
        return Transform(tuple(filter(None, dense)), tuple(filter(None, indexed)), self.lead)

    def rescaled(self, linears: Mapping[str, Linear]) -> Transform:
        """The same terms, over numbers that are centred and scaled another way."""

        def scaled(basis: Basis) -> Basis:
            return linears[basis.column] if isinstance(basis, Linear) else basis

        dense = (replace(term, factors=tuple(map(scaled, term.factors))) for term in self.dense)
        return replace(self, dense=tuple(dense))

    def led(self, least_levels: int) -> Transform:
        """With the largest indexed category as the lead, if it has that many levels."""
        largest = max(self.indexed, key=lambda term: term.width, default=None)
        if self.lead or not largest or largest.width < least_levels:
            return self
        (levels,) = cast(tuple[Levels], largest.factors)
        lead = Lead(levels.column, (Term((), largest.group),), (Tier(levels.codes, 1),))
        return Transform(self.dense, tuple(t for t in self.indexed if t is not largest), lead)
