"""The columns of a training table, in memory."""

import math
from collections import Counter
from collections.abc import Collection, Iterable, Sequence
from dataclasses import dataclass, replace

import numpy as np

from admit_cli.model.spelling import fold, is_padded, tidy
from admit_cli.model.values import Notation
from admit_cli.sources.cells import Cells, Words
from admit_cli.sources.source import Source
from admit_cli.support.arrays import Indices, Lines, Mask, take_lines
from admit_cli.support.notices import Refusal
from admit_cli.support.phrases import LISTED
from admit_cli.support.threads import ordered_map


@dataclass(frozen=True, eq=False)
class Table:
    """Each text column has one spelling for each level, in order, and "" for a gap."""

    source: Source
    columns: dict[str, Cells]
    lines: Lines
    strays: dict[str, str]  # For a column of numbers that holds something else: the refusal.
    overflowed: frozenset[str]  # Too many levels to keep. Only their first rows are here.

    def take(self, rows: Indices) -> Table:
        columns = {n: c if n in self.overflowed else c.take(rows) for n, c in self.columns.items()}
        return replace(self, columns=columns, lines=take_lines(self.lines, rows))

    def closed_up(self, kept: Mask) -> Table:
        """Only those rows. They move up within the columns, so this table is spent."""
        rows = np.flatnonzero(kept)

        def close_up(name: str) -> Cells:
            if name in self.overflowed:
                return self.columns[name]
            cells = self.columns[name]
            cells.values[: len(rows)] = cells.values[kept]
            return cells.take(slice(len(rows)))

        columns = dict(zip(self.columns, ordered_map(close_up, self.columns), strict=True))
        return replace(self, columns=columns, lines=take_lines(self.lines, rows))

    def keeping(self, names: Collection[str | None]) -> Table:
        return replace(self, columns={n: c for n, c in self.columns.items() if n in names})

    def where(self, chosen: Mask) -> str:
        rows = np.flatnonzero(chosen)
        return self.source.where(take_lines(self.lines, rows[:LISTED]), len(rows))

    def refuse_strays(self, names: Iterable[str | None]) -> None:
        """All at once, so that one more run ends the matter."""
        if found := [self.strays[name] for name in names if name in self.strays]:
            raise Refusal(" ".join(found))


def is_empty(cells: Cells) -> bool:
    return cells.gaps is not None and bool(cells.gaps.all())


def fold_levels(
    texts: Sequence[str], counts: Collection[float], notation: Notation
) -> tuple[list[str], list[int]]:
    """The levels in order, each in its commonest spelling, then "" for gaps; each text's level."""
    keys = ["" if notation.marks_gap(text) else fold(text) for text in texts]
    spellings: dict[str, Counter[str]] = {}
    for key, text, count in zip(keys, texts, counts, strict=True):
        is_plain = not key or (key.lstrip("-").isdecimal() and not is_padded(text))
        shown = key if is_plain else tidy(text)
        spellings.setdefault(key, Counter())[shown] += int(count)
    order = sorted(spellings, key=lambda key: (not key, level_order(key)))
    levels = [max(sorted(spellings[key]), key=spellings[key].__getitem__) for key in order]
    index = {key: place for place, key in enumerate(order)}
    return levels, [index[key] for key in keys]


def as_levels(words: Words, notation: Notation) -> Words:
    counts = words.counts()
    levels, index = fold_levels(words.texts, counts.tolist(), notation)
    return Words(words.spread(index, np.int32), levels, np.bincount(index, counts).astype(np.intp))


def level_order(level: str) -> tuple[float, str]:
    """Numbers by value, then words."""
    amount = Notation().amount(level)
    return amount.value if amount and not math.isnan(amount.value) else math.inf, fold(level)
