"""The part of a block of X that holds each level's own terms, for the leading category."""

from dataclasses import dataclass, replace
from functools import cached_property
from itertools import pairwise
from typing import NamedTuple

import numpy as np

from admit_cli.support.arrays import Floats, Indices, look_up


@dataclass(frozen=True)
class Tier:
    """Levels that have the first `width` of the own terms. The more rows, the more terms."""

    codes: tuple[int, ...]
    width: int


class Run(NamedTuple):
    """Neighbouring rows of one level."""

    rows: slice
    width: int
    terms: slice  # In θ.
    arm: int
    rank: int


class Places(NamedTuple):
    """By level: where its own terms lie. The last entry stands for every level that has none."""

    tiers: tuple[Tier, ...]
    widths: Indices
    starts: Indices  # In θ.
    arms: Indices
    ranks: Indices  # Within the arm.

    @classmethod
    def of(cls, tiers: tuple[Tier, ...], start: int) -> Places:
        table = np.zeros((4, max(max(tier.codes) for tier in tiers) + 2), np.intp)
        for arm, tier in enumerate(tiers):
            ranks = np.arange(len(tier.codes))
            table[:, tier.codes] = np.broadcast_arrays(
                tier.width, start + ranks * tier.width, arm, ranks
            )
            start += len(ranks) * tier.width
        return cls(tiers, *table)

    def coefficients(self, theta: Floats, count: int) -> Floats:
        """The first own terms by levels: each level's θ, and 0 where it has no such term."""
        terms = np.arange(count)[:, None]
        return np.asarray(theta.take(self.starts + terms, mode="clip") * (terms < self.widths))

    def runs(self, codes: Indices, skipped: int = 0) -> list[Run]:
        """For the own terms after the first `skipped`. Levels that have none are left out."""
        edges = _edges(codes)
        facts = (column[codes[edges[:-1]]].tolist() for column in self[1:])
        return [
            Run(slice(*rows), width - skipped, slice(at + skipped, at + width), arm, rank)
            for rows, width, at, arm, rank in zip(pairwise(edges.tolist()), *facts, strict=True)
            if width > skipped
        ]


@dataclass(frozen=True, eq=False)
class Own:
    """The border and the own terms both start with the intercept and any steps between years.

    Those shared terms depend on the period alone, so they are looked up and not held by row.
    """

    codes: Indices  # Each row's entry in `places`.
    periods: Indices
    shared: Floats  # Shared terms by periods.
    numbers: Floats  # The other own terms by rows.
    places: Places

    def take(self, index: Indices) -> Own:
        codes, periods = self.codes[index], self.periods[index]
        return replace(self, codes=codes, periods=periods, numbers=look_up(self.numbers, index))

    def all_numbers(self) -> Floats:
        """Every own term by rows."""
        return np.concatenate([look_up(self.shared, self.periods), self.numbers])

    @cached_property
    def cells(self) -> Indices:
        """Each row's level and period, as one number."""
        return self.codes * len(self.shared.T) + self.periods

    @cached_property
    def cell_edges(self) -> Indices:
        return _edges(self.cells)

    @cached_property
    def order(self) -> Indices | None:
        """What would put each level's rows together; None if they are."""
        if (self.codes[1:] >= self.codes[:-1]).all():
            return None
        return np.argsort(self.codes.astype(np.int16), kind="stable")

    @cached_property
    def runs(self) -> list[Run]:
        """For the terms in `numbers`."""
        return self.places.runs(self.codes, len(self.shared))

    def times(self, theta: Floats) -> Floats:
        """The part of Xθ that the own terms give, and the border's shared ones."""
        count = len(self.shared)
        by_level = self.places.coefficients(theta, count + len(self.numbers))
        by_cell = (by_level[:count].T + theta[:count]) @ self.shared
        product: Floats = look_up(by_cell.ravel(), self.cells)
        if self.order is not None:
            product += np.einsum("ij,ij->j", look_up(by_level[count:], self.codes), self.numbers)
            return product
        for rows, width, terms, _, _ in self.runs:
            product[rows] += theta[terms] @ self.numbers[:width, rows]
        return product

    def fill_totals(self, weights: Floats, totals: Floats) -> None:
        """Their part of X'w."""
        if self.order is not None:
            return self.take(self.order).fill_totals(weights[self.order], totals)
        places, (count, periods) = self.places, self.shared.shape
        by_cell = np.bincount(self.cells, weights, len(places.widths) * periods)
        by_level = self.shared @ by_cell.reshape(-1, periods).T
        terms = np.arange(count)[:, None]
        is_held = terms < places.widths
        totals[:count] = by_level.sum(axis=1)
        totals[(places.starts + terms)[is_held]] = by_level[is_held]
        for rows, width, span, _, _ in self.runs:
            totals[span] = self.numbers[:width, rows] @ weights[rows]
        return None


def _edges(codes: Indices) -> Indices:
    """Where each run of equal codes starts, and where the last ends."""
    is_edge = np.ones(len(codes) + 1, bool)
    np.not_equal(codes[1:], codes[:-1], is_edge[1:-1])
    return np.flatnonzero(is_edge)
