"""Whole columns, gathered block by block. A column's kind is judged on all of it."""

import math
from collections import Counter
from collections.abc import Collection, Sequence
from dataclasses import dataclass, field, replace
from typing import NamedTuple

import numpy as np

from admit_cli import limits
from admit_cli.arrays import Array, Mask
from admit_cli.model.values import Amount, Notation, fold, looks_numeric, spelled, tidy
from admit_cli.phrases import option, quoted
from admit_cli.tables.cells import Cells, Words, as_words


class Fault(NamedTuple):
    row: int
    cause: str


@dataclass
class Numbers:
    name: str
    values: Array  # NaN marks a gap.
    unit: str = ""
    fault: Fault | None = None  # The first cell that is neither a number nor a gap.
    gaps: Mask | None = field(init=False)

    def __post_init__(self) -> None:
        self.gaps = np.isnan(self.values) if np.isnan(self.values.min()) else None


@dataclass
class Texts:
    name: str
    values: Array  # Indices into `levels`, and -1 for a gap.
    levels: list[str]
    overflowed: bool = False  # It had too many levels to keep.
    gaps: Mask | None = field(init=False)

    def __post_init__(self) -> None:
        self.gaps = self.values < 0 if self.values.min() < 0 else None


Column = Numbers | Texts


def is_empty(column: Column) -> bool:
    return column.gaps is not None and bool(column.gaps.all())


def keep_rows(column: Column, kept: Mask) -> Column:
    return replace(column, values=column.values[kept])


class Chunk(NamedTuple):
    cells: Cells
    unit: str = ""


def prepare(cells: Cells, notation: Notation, as_text: bool) -> Chunk:
    """The part of gathering that threads can share: read formatted numbers, narrow small ones."""
    if not isinstance(cells, Words):
        is_small = cells.dtype.kind == "i" and cells.min() >= -128 and cells.max() < 128
        return Chunk(cells.astype(np.int8) if is_small else cells)
    if not as_text:
        if alike := notation.amounts(cells.texts):
            return Chunk(alike[0].take(cells.codes), alike[1])
        amounts = [notation.amount(text) for text in cells.texts]
        units = {amount.unit for amount in amounts if amount and not math.isnan(amount.value)}
        if all(amounts) and len(units) == 1:
            return Chunk(cells.spread([amount.value for amount in amounts if amount]), units.pop())
    return Chunk(cells)


class _Growing:
    """An array that is appended to. Room that is never written takes no memory."""

    def __init__(self) -> None:
        self._store: Array = np.empty(0, np.int8)
        self.size = 0

    @property
    def array(self) -> Array:
        return self._store[: self.size]

    def extend(self, values: Array, expected_size: int) -> None:
        size = self.size + len(values)
        fits = values.dtype == np.int8 or self._store.dtype != np.int8
        if size > len(self._store) or not fits:
            kind = self._store.dtype if fits else np.int32 if values.dtype == np.int32 else float
            larger = np.empty(max(expected_size, size, len(self._store)), kind)
            larger[: self.size] = self.array
            self._store = larger
        self._store[self.size : size] = values
        self.size = size


class Gatherer:
    def __init__(self, name: str, notation: Notation, categorical: bool) -> None:
        self._name, self._notation, self._categorical = name, notation, categorical
        self._numbers, self._codes = _Growing(), _Growing()
        self._texts: dict[str, int] = {}
        self._units: dict[str, int] = {}  # The first row with each.
        self._stretches: list[tuple[bool, int]] = []  # Whether each chunk is words, and its size.
        self.overflowed = False

    def add(self, chunk: Chunk, expected_size: int) -> None:
        cells = chunk.cells
        if self.overflowed:
            return
        if isinstance(cells, Words):
            known = self._texts
            codes = np.array([known.setdefault(text, len(known)) for text in cells.texts], np.int32)
            self._codes.extend(codes.take(cells.codes), expected_size)
            self._stretches.append((True, len(cells.codes)))
            # Names would cost more than all else. Room is left for spellings that fold together.
            self.overflowed = len(known) > 4 * limits.LEVELS and not _mostly_numeric(cells.texts)
        else:
            if chunk.unit not in self._units:
                first = int(np.argmax(cells == cells))
                self._units[chunk.unit] = self._numbers.size + self._codes.size + first
            self._numbers.extend(cells, expected_size)
            self._stretches.append((False, len(cells)))

    def finish(self) -> Column:
        if self.overflowed:
            return Texts(self._name, self._codes.array, list(self._texts), overflowed=True)
        if not self._texts and not self._categorical and len(self._units) == 1:
            return Numbers(self._name, self._numbers.array, next(iter(self._units)))
        texts = list(self._texts)
        amounts = [self._notation.amount(text) for text in texts]
        if self._categorical or not self._is_mostly_numbers(texts, amounts):
            return self._as_texts(texts)
        return self._as_numbers(texts, amounts)

    def _is_mostly_numbers(self, texts: list[str], amounts: list[Amount | None]) -> bool:
        """By rows, or by distinct values: a score that most applicants lack is still a score."""
        counts = np.bincount(self._codes.array, minlength=len(texts))
        is_number = np.array([looks_numeric(text) for text in texts], bool)
        is_word = np.array([amount is None for amount in amounts], bool) & ~is_number
        numbers = self._numbers.array
        if not is_word.any():
            return True
        rows = counts[is_number].sum() + np.count_nonzero(numbers == numbers)
        distinct = is_number.sum() + len(np.unique(numbers[:10_000]))
        return bool(rows > counts[is_word].sum() or distinct > 5 * is_word.sum() + 5)

    def _merged(self, from_words: Array, from_numbers: Array) -> Array:
        if not len(from_numbers):
            return from_words
        is_words = np.repeat(*map(np.array, zip(*self._stretches, strict=True)))
        merged = np.empty(len(is_words), from_words.dtype)
        merged[is_words], merged[~is_words] = from_words, from_numbers
        return merged

    def _as_numbers(self, texts: list[str], amounts: list[Amount | None]) -> Numbers:
        codes = self._codes.array
        by_text = np.array([amount.value if amount else np.nan for amount in amounts], float)
        values = self._merged(by_text.take(codes), self._numbers.array)

        def first_row(chosen: list[bool]) -> int:
            return int(
                self._merged(np.take(chosen, codes), np.zeros(self._numbers.size, bool)).argmax()
            )

        if not all(amounts):
            is_word = [amount is None for amount in amounts]
            text = texts[codes[np.take(is_word, codes).argmax()]]
            row = first_row(is_word)
            cause = f"{quoted(text)} {self._notation.complaint(text)}."
            if row == 0 or fold(text) == fold(self._name):
                cause += " If the line is a second header or a row of units, remove it."
            if not looks_numeric(text):
                cause += f" If it marks a gap, add {option('--na', tidy(text)[:60])}."
                if len(np.unique(values[:1000])) < 12:
                    cause += f" If the values are codes, add {option('--categorical', self._name)}."
            return Numbers(self._name, values, fault=Fault(row, cause))
        units = dict(self._units)
        by_text_unit = [None if not a or math.isnan(a.value) else a.unit for a in amounts]
        for unit in {unit for unit in by_text_unit if unit is not None}:
            row = first_row([other == unit for other in by_text_unit])
            units[unit] = min(units.get(unit, row), row)
        usual, *others = sorted(units, key=units.__getitem__) or [""]
        fault = None
        if others:
            row, sign = units[others[0]], others[0] or "no"
            cause = (
                f"{spelled(values[row])} has {sign} sign, but the values above it have "
                f"{usual or 'none'}. Write them all one way."
            )
            fault = Fault(row, cause)
        return Numbers(self._name, values, usual, fault)

    def _as_texts(self, texts: list[str]) -> Texts:
        numbers = as_words(self._numbers.array)
        codes = self._merged(self._codes.array, numbers.codes + len(texts))
        texts = texts + numbers.texts
        counts = np.bincount(codes, minlength=len(texts)).tolist()
        levels, index = fold_levels(texts, counts, self._notation)
        return Texts(self._name, np.array(index, np.int32).take(codes), levels)


def _mostly_numeric(texts: Sequence[str]) -> bool:
    some = texts[:: len(texts) // 100 + 1]
    return sum(map(looks_numeric, some)) > len(some) / 2


def fold_levels(
    texts: Sequence[str], counts: Collection[float], notation: Notation
) -> tuple[list[str], list[int]]:
    """The levels in order, each in its commonest spelling, and each text's level (-1 if a gap)."""
    keys = [None if notation.marks_gap(text) else fold(text) for text in texts]
    spellings: dict[str, Counter[str]] = {}
    for key, text, count in zip(keys, texts, counts, strict=True):
        if key is not None:
            shown = key if key.lstrip("-").isdecimal() else tidy(text)
            spellings.setdefault(key, Counter())[shown] += int(count)
    order = sorted(spellings, key=level_order)
    levels = [max(sorted(spellings[key]), key=spellings[key].__getitem__) for key in order]
    index = {key: place for place, key in enumerate(order)}
    return levels, [-1 if key is None else index[key] for key in keys]


def level_order(level: str) -> tuple[float, str]:
    """Numbers by value, then words."""
    amount = Notation().amount(level)
    return amount.value if amount and not math.isnan(amount.value) else math.inf, fold(level)
