"""The training rows, visited block by block."""

import math
from collections.abc import Callable, Iterator
from dataclasses import dataclass, replace
from functools import cache, cached_property, reduce
from typing import NamedTuple

import numpy as np

from admit_cli.fitting.gram import gram
from admit_cli.model.arrowhead import Hessian
from admit_cli.model.logistic import Losses
from admit_cli.model.rows import Encoder, Rows
from admit_cli.support.arrays import Array, Floats, Indices
from admit_cli.support.progress import progress
from admit_cli.support.sampling import SAMPLE_ROWS, sample_index
from admit_cli.support.sums import add
from admit_cli.support.threads import ordered_map

# Larger blocks fall out of the cache; with smaller ones the threads queue for the GIL.
BLOCK_ROWS = 65_536
BLOCK_CELLS = 1 << 19


class Block(NamedTuple):
    start: int
    rows: Rows
    outcomes: Array
    weights: Array | None

    def weigh(self, values: Array) -> Array:
        return values if self.weights is None else values * self.weights

    @property
    def copies(self) -> Array:
        """The applicants that each row stands for."""
        return self.weigh(np.ones(self.rows.height))

    def losses(self, theta: Floats) -> Losses:
        return Losses.of(self.rows.times(theta), self.outcomes)

    def gram(self, weights: Array) -> Hessian:
        """The first block's is whole, and the others are added to it."""
        return gram(self.rows, weights, is_part=self.start > 0)

    def sum(self, values: Array) -> float:
        if self.weights is None and values.dtype == bool:
            return float(np.count_nonzero(values))
        return float(self.weigh(values).sum())


@dataclass(frozen=True)
class Design:
    """X is never held whole: each pass encodes the columns again, which costs less than the
    memory would, above all for polynomials."""

    encode: Encoder
    outcomes: Array
    weights: Array | None
    extents: Floats  # A bound on each term's size.
    order: Indices | None = None  # Where its rows came from, if they were put in another order.
    stage: str = "Fitting"

    @classmethod
    def from_matrix(cls, matrix: Floats, outcomes: Array, weights: Array | None = None) -> Design:
        extents = np.abs(matrix).max(axis=0)
        return cls(lambda index: Rows.from_matrix(matrix[index]), outcomes, weights, extents)

    @property
    def height(self) -> int:
        return len(self.outcomes)

    @property
    def width(self) -> int:
        return len(self.extents)

    @cached_property
    def applicants(self) -> float:
        return float(self.height if self.weights is None else self.weights.sum())

    def thinned(self, size: int) -> Design:
        """About that many rows, or the design itself if it has few more."""
        index = sample_index(self.height, size)
        return self if isinstance(index, slice) else self.subset(index).remembered()

    def subset(self, index: Indices) -> Design:
        weights = None if self.weights is None else self.weights[index]
        return Design(
            lambda part: self.encode(index[part]), self.outcomes[index], weights, self.extents
        )

    def remembered(self) -> Design:
        """Each block is encoded only once: for many passes over rows that are slow to come by."""
        block = cache(lambda start, stop: self.encode(slice(start, stop)))

        def encode(part: slice | Indices) -> Rows:
            return block(part.start, part.stop) if isinstance(part, slice) else self.encode(part)

        return replace(self, encode=encode)

    @property
    def is_large(self) -> bool:
        return self.height > 2 * SAMPLE_ROWS

    def reweighted(self, factors: Array) -> Design:
        return replace(self, weights=factors if self.weights is None else factors * self.weights)

    def during(self, stage: str) -> Design:
        return replace(self, stage=stage)

    def block(self, start: int, stop: int) -> Block:
        part = slice(start, stop)
        weights = None if self.weights is None else self.weights[part]
        return Block(start, self.encode(part), self.outcomes[part], weights)

    @cached_property
    def _first_row(self) -> Rows:
        return self.encode(slice(0, 1))

    @property
    def level_terms(self) -> Indices:
        """Where in θ they lie. In a straight model, each is 1 in a level's rows and 0 elsewhere."""
        return np.arange(self._first_row.numeric.stop, self.width)

    def _block_rows(self, is_light: bool) -> int:
        first = self._first_row
        numeric_terms = len(first.numbers) + (len(first.own.numbers) if first.own else 0)
        numeric_terms -= sum(len(stretch.values) for stretch in first.raw if is_light)
        cells = BLOCK_CELLS * (2 if first.own else 1)  # A lead's tables cost the same in any block.
        most = min(BLOCK_ROWS, max(2048, cells // (numeric_terms + 1)))
        blocks = math.ceil(self.height / most)
        return math.ceil(self.height / max(blocks, 1))  # Equal, so that the threads end together.

    @cached_property
    def _only_block(self) -> Block:
        return self.block(0, self.height)

    def map[Result](
        self, work: Callable[[Block], Result], is_light: bool = False
    ) -> Iterator[Result]:
        """One pass over the rows, in a fixed order, so that sums do not depend on the threads.

        Light work takes only Xθ and X'w, which copy no raw numbers, so its blocks can be larger.
        """
        size = self._block_rows(is_light)
        if self.height <= size:
            progress(self.stage, None)
            yield work(self._only_block)
            return
        starts = range(0, self.height, size)
        results = ordered_map(lambda start: work(self.block(start, start + size)), starts)
        for start, result in zip(starts, results, strict=True):
            progress(self.stage, start / self.height)
            yield result

    def total[Result](self, work: Callable[[Block], Result], is_light: bool = False) -> Result:
        return reduce(add, self.map(work, is_light))
