"""The values of one column: numbers, or words."""

import math
from collections.abc import Sequence
from dataclasses import dataclass
from functools import cached_property

import numpy as np
lazy import pandas as pd

from admit_cli.model.values import Notation, spelled
from admit_cli.support import limits
from admit_cli.support.arrays import Array, Mask, look_up


@dataclass(frozen=True, eq=False)
class Numbers:
    values: Array  # NaN marks a gap.
    unit: str = ""
    known_ends: tuple[float, float] | None = None  # They spare a pass over the values.

    @property
    def ends(self) -> tuple[float, float]:
        """The least and the greatest value, or NaN twice if there is a gap."""
        return self.known_ends or self._found_ends

    @cached_property
    def _found_ends(self) -> tuple[float, float]:
        values = self.values
        return (float(values.min()), float(values.max())) if len(values) else (0, 0)

    @cached_property
    def gaps(self) -> Mask | None:
        return np.isnan(self.values) if math.isnan(self.ends[0]) else None

    @property
    def given_ends(self) -> tuple[float, float]:
        """The least and the greatest beside any gaps."""
        if math.isnan((ends := self.ends)[0]):
            return float(np.fmin.reduce(self.values)), float(np.fmax.reduce(self.values))
        return ends

    @property
    def are_sound(self) -> bool:
        """Finite numbers, and at least one: a column of nothing but `NA` may be a category."""
        if self.values.dtype.kind not in "if":
            return False
        low, high = self.given_ends
        return max(high, -low) <= limits.MAGNITUDE

    def take(self, rows: slice | Array) -> Numbers:
        return Numbers(self.values[rows], self.unit)


@dataclass(frozen=True, eq=False)
class Words:
    """Text, held as its distinct values, so that Python looks at each only once."""

    values: Array  # Indices into `texts`.
    texts: list[str]
    known_counts: Array | None = None  # They spare a pass over the values.

    @cached_property
    def gaps(self) -> Mask | None:
        blank = self.values == self.texts.index("") if "" in self.texts else None
        return blank if blank is not None and blank.any() else None

    def take(self, rows: slice | Array) -> Words:
        return Words(self.values[rows], self.texts)

    def spread(self, by_text: Sequence[float], kind: type = np.float64) -> Array:
        """From one value for each text to one for each row."""
        table: Array = np.array(by_text, kind)
        is_unchanged = np.array_equal(table, np.arange(len(table)))
        return self.values.astype(kind) if is_unchanged else look_up(table, self.values)

    def counts(self, weights: Array | None = None) -> Array:
        if weights is None and self.known_counts is not None:
            return self.known_counts
        if weights is None and len(self.texts) == 2:  # Ten times quicker, for an outcome.
            ones = np.count_nonzero(self.values)
            return np.array([len(self.values) - ones, ones])
        return np.bincount(self.values, weights, len(self.texts))


Cells = Numbers | Words


def as_words(cells: Cells) -> Words:
    if isinstance(cells, Words):
        return cells
    codes, values = pd.factorize(cells.values, use_na_sentinel=False)
    texts = map(spelled, values.tolist())
    return Words(codes, [text and text + cells.unit for text in texts])


def as_numbers(words: Words, notation: Notation) -> Cells:
    """Numbers, if every text is a gap or a number and all have one unit. Otherwise as it was."""
    if alike := notation.amounts(words.texts):
        return Numbers(look_up(alike[0], words.values), alike[1])
    amounts = []
    for text in words.texts:
        if (amount := notation.amount(text)) is None:
            return words
        amounts.append(amount)
    units = {unit for value, unit in amounts if not math.isnan(value)}
    if len(units) != 1:
        return words
    return Numbers(words.spread([value for value, _ in amounts]), units.pop())
