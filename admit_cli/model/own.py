"""The part of a block of X that holds each level's own terms, for the leading category."""

from dataclasses import dataclass
from functools import cached_property
from itertools import pairwise
from typing import NamedTuple

import numpy as np

from admit_cli.support.arrays import Array, Floats, Indices


@dataclass(frozen=True)
class Tier:
    """Levels that have the first `width` of the own terms. The more rows, the more terms."""

    codes: tuple[int, ...]
    width: int


class Places(NamedTuple):
    """By level: where its own terms lie. The last entry stands for every level that has none."""

    tiers: tuple[Tier, ...]
    widths: Indices
    starts: Indices  # In θ.
    arms: Indices
    ranks: Indices  # Within the arm.

    @property
    def whole_arms(self) -> tuple[slice, ...]:
        return tuple(slice(0, len(tier.codes)) for tier in self.tiers)

    @classmethod
    def of(cls, tiers: tuple[Tier, ...], start: int) -> "Places":
        table = np.zeros((4, max(max(tier.codes) for tier in tiers) + 2), np.intp)
        for arm, tier in enumerate(tiers):
            ranks = np.arange(len(tier.codes))
            table[:, tier.codes] = np.broadcast_arrays(
                tier.width, start + ranks * tier.width, arm, ranks
            )
            start += len(ranks) * tier.width
        return cls(tiers, *table)


class Run(NamedTuple):
    """Neighbouring rows of one level."""

    rows: slice
    numbers: Floats  # Its own terms by those rows.
    terms: slice  # In θ.
    arm: int
    rank: int


@dataclass(frozen=True, eq=False)
class Own:
    codes: Indices  # Each row's entry in `places`.
    numbers: Floats  # Own terms by rows. The first is 1.
    places: Places
    # How many own terms, from the intercept on, equal the border's terms in the same places.
    # It may exceed 1 only if every training row's level has own terms.
    shared: int = 1

    def take(self, index: slice | Array) -> "Own":
        return Own(self.codes[index], self.numbers[:, index], self.places, self.shared)

    @cached_property
    def order(self) -> Indices | None:
        """What would put each level's rows together; None if they are."""
        if (self.codes[1:] >= self.codes[:-1]).all():
            return None
        return np.argsort(self.codes.astype(np.int16), kind="stable")

    @cached_property
    def runs(self) -> list[Run]:
        edges = np.flatnonzero(np.diff(self.codes, prepend=-1, append=-1))
        facts = (column[self.codes[edges[:-1]]].tolist() for column in self.places[1:])
        return [
            Run(slice(*rows), self.numbers[:width, slice(*rows)], slice(at, at + width), arm, rank)
            for rows, width, at, arm, rank in zip(pairwise(edges.tolist()), *facts, strict=True)
            if width
        ]

    def touched(self) -> tuple[slice, ...]:
        """The levels of each arm that these rows have."""
        arms = (
            [run.rank for run in self.runs if run.arm == n] for n in range(len(self.places.tiers))
        )
        return tuple(slice(min(ranks, default=0), max(ranks, default=-1) + 1) for ranks in arms)

    def coefficients(self, theta: Floats) -> Floats:
        """Own terms by rows: each row's level's θ, and 0 where it has no such term."""
        terms = np.arange(len(self.numbers))[:, None]
        table = theta.take(self.places.starts + terms, mode="clip") * (terms < self.places.widths)
        return table.take(self.codes, 1)

    def times(self, theta: Floats) -> Floats:
        if self.order is not None:
            return np.asarray(np.einsum("ij,ij->j", self.coefficients(theta), self.numbers))
        product = np.zeros(len(self.codes))
        for run in self.runs:
            product[run.rows] = theta[run.terms] @ run.numbers
        return product
