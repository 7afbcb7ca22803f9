"""Whole columns, gathered block by block. A column's kind is judged on all of it."""

import math
import re
from collections.abc import Collection, Sequence
from typing import NamedTuple

import numpy as np

from admit_cli.model.spelling import fold, is_padded, tidy
from admit_cli.model.values import NOT_COMPUTED, Amount, Notation, looks_numeric, spelled
from admit_cli.preparing.ids import has_id
from admit_cli.preparing.room import SLACK, early_room, room_for
from admit_cli.preparing.table import Table, as_levels
from admit_cli.sources.cells import Cells, Numbers, Words, as_words
from admit_cli.sources.source import Chunk, Source
from admit_cli.sources.totals import SUMMARY_ROW
from admit_cli.support import limits
from admit_cli.support.arrays import Array, Lines, take_lines
from admit_cli.support.columns import copy_columns
from admit_cli.support.notices import Refusal, option
from admit_cli.support.phrases import LISTED, quoted
from admit_cli.support.threads import ordered_map

_BAND = re.compile(r"\s*([<>≤≥]=? ?\d+|\d+ ?(\+|- ?\d+))\s*")  # 3+ among 0, 1 and 2.


def gather(source: Source, names: Sequence[str], categorical: Collection[str]) -> Table:
    gatherers = {n: _Gatherer(n, source.notation.of(n), n in categorical) for n in names}
    as_text = source.text_columns.union(categorical)

    unpadded = dict.fromkeys(names, math.inf)

    def read(chunk: Chunk) -> tuple[Lines, dict[str, Cells]]:
        for row, cause in sorted(chunk.misshapen().items())[:1]:
            level = (
                f' If "Total" is a level, add {option("categorical")}.'
                if cause == SUMMARY_ROW
                else ""
            )
            raise Refusal(f"{source.at(chunk.lines[row])}: {cause}. Mend or remove it.{level}")
        cells = chunk.cells([name for name in names if not gatherers[name].overflowed], as_text)
        # Leading zeros would show on the shortest numbers, so only ever shorter ones are looked at.
        digits = {
            name: fewest
            for name, column in cells.items()
            if (fewest := _fewest_digits(column)) < unpadded[name]
            and not (column.values[:50] % 1 > 0).any()
        }
        if padded := chunk.padded(digits):
            cells |= chunk.cells(padded, padded)
        unpadded.update({name: digits[name] for name in digits.keys() - padded})
        return chunk.lines, {name: _narrowed(column) for name, column in cells.items()}

    pieces, height, room = [], 0, early_room(source, names)
    for lines, columns in source.map(read, "Reading", has_id):
        pieces.append(lines)
        height += len(lines)
        done = source.done()
        expected = int(SLACK * height / (done or 0.4))
        if done and len(pieces) == 1:  # A matrix that had to grow would be held twice.
            floats = [name for name, cells in columns.items() if _needs_floats(cells)]
            room = room_for(len(floats), int(height / done), room)
            for name, row in zip(floats, room, strict=True):
                gatherers[name].keep_numbers_in(row)
        rooms = {name: gatherers[name].add(cells, expected) for name, cells in columns.items()}
        due = {name: part for name, part in rooms.items() if part is not None}
        copy_columns(due.values(), (columns[name].values for name in due))
    if not height:
        raise Refusal(f"{source.label} has a header but no rows.")
    lines = range(pieces[0][0], pieces[-1][-1] + 1)
    if len(lines) != height:
        lines = np.concatenate([take_lines(piece, np.arange(len(piece))) for piece in pieces])
    overflowed = frozenset(name for name in names if gatherers[name].overflowed)
    columns, strays = {}, dict[str, str]()
    finished = ordered_map(lambda name: gatherers.pop(name).finish(), names)
    for name, (cells, stray) in zip(names, finished, strict=True):
        columns[name] = cells
        if stray:
            strays[name] = f"{source.at(lines[stray.row])}, column {name}: {stray.cause}"
    return Table(source, columns, lines, strays, overflowed)


def _fewest_digits(cells: Cells) -> float:
    """Infinite unless the column may hold whole numbers, and not just 0 and 1."""
    if not isinstance(cells, Numbers) or cells.values.item(0) % 1 > 0:
        return math.inf
    low, high = cells.given_ends
    return len(f"{max(low, 0):.0f}") if high > 1 else math.inf


def _needs_floats(cells: Cells) -> bool:
    return isinstance(cells, Numbers) and cells.values.dtype != np.int8


def _narrowed(cells: Cells) -> Cells:
    if isinstance(cells, Numbers) and cells.values.dtype.kind == "i":
        low, high = cells.ends
        if low >= -128 and high < 128:
            return Numbers(cells.values.astype(np.int8), cells.unit, (low, high))
    return cells


class _Stray(NamedTuple):
    """The first cell of a column of numbers that is not written like the rest."""

    row: int
    cause: str


class _Gatherer:
    def __init__(self, name: str, notation: Notation, categorical: bool) -> None:
        self._name, self._notation, self._categorical = name, notation, categorical
        self._numbers, self._codes = _Growing(), _Growing()
        self._ends: list[float] = []
        self._texts: dict[str, int] = {}
        self._units: dict[str, int] = {}  # The first row with each.
        self._stretches: list[tuple[bool, int]] = []  # Whether each chunk is words, and its size.
        self.overflowed = False

    def keep_numbers_in(self, room: Array) -> None:
        self._numbers = _Growing(room)

    def add(self, cells: Cells, expected_size: int) -> Array | None:
        """For numbers, returns the room into which the caller is to copy them."""
        if self.overflowed:
            return None
        self._stretches.append((isinstance(cells, Words), len(cells.values)))
        if isinstance(cells, Words):
            known = self._texts
            codes = [known.setdefault(text, len(known)) for text in cells.texts]
            spread = cells.spread(codes, np.int32)
            self._codes.room_for(spread, expected_size)[:] = spread
            # Names would cost more than all else. Room is left for spellings that fold together.
            self.overflowed = len(known) > 4 * limits.LEVELS and not _mostly_numeric(cells.texts)
            return None
        if cells.unit not in self._units:
            first = int(np.argmax(cells.values == cells.values))
            self._units[cells.unit] = self._numbers.size + self._codes.size + first
        self._ends += cells.ends
        return self._numbers.room_for(cells.values, expected_size)

    def finish(self) -> tuple[Cells, _Stray | None]:
        words = Words(self._codes.array, list(self._texts))
        if self.overflowed:
            return words, None
        amounts = [self._notation.amount(text) for text in words.texts]
        is_codes = any(map(is_padded, words.texts)) and all(
            amount and not amount.value % 1 > 0 for amount in amounts
        )
        if self._categorical or is_codes or not self._is_mostly_numbers(words, amounts):
            return self._as_levels(words), None
        by_text = [amount.value if amount else np.nan for amount in amounts]
        values = self._merged(words.spread(by_text), self._numbers.array)
        if not all(amounts):
            return Numbers(values), self._stray_word(words, amounts, values)
        units = dict(self._units)
        unit_of = [None if not a or math.isnan(a.value) else a.unit for a in amounts]
        for unit in {unit for unit in unit_of if unit is not None}:
            row = self._first_row(words, [other == unit for other in unit_of])
            units[unit] = min(units.get(unit, row), row)
        usual, *others = sorted(units, key=units.__getitem__) or [""]
        if not others:
            ends = None if by_text else Numbers(np.array(self._ends)).ends
            return Numbers(values, usual, ends), None
        cause = (
            f"{spelled(values[units[others[0]]])} has {others[0] or 'no'} sign, but the values "
            f"above it have {usual or 'none'}. Write them all one way."
        )
        return Numbers(values, usual), _Stray(units[others[0]], cause)

    def _is_mostly_numbers(self, words: Words, amounts: list[Amount | None]) -> bool:
        """By rows, or by distinct values: a score that most applicants lack is still a score."""
        is_number = np.array([looks_numeric(text) for text in words.texts], bool)
        is_word = np.array([amount is None for amount in amounts], bool) & ~is_number
        if not is_word.any():
            return True
        if not (is_number.any() or self._numbers.size):
            return False
        counts, numbers = words.counts(), self._numbers.array
        if (
            all(_BAND.fullmatch(t) for t, word in zip(words.texts, is_word, strict=True) if word)
            and counts[is_word].min() > 2
            and len(counts) + len(np.unique(numbers[:10_000])) < 24
        ):
            return False
        rows = counts[is_number].sum() + np.count_nonzero(numbers == numbers)
        distinct = is_number.sum() + len(np.unique(numbers[:10_000]))
        return bool(rows > counts[is_word].sum() or distinct > 5 * is_word.sum() + 5)

    def _merged(self, from_words: Array, from_numbers: Array) -> Array:
        if not (len(from_words) and len(from_numbers)):
            return from_words if len(from_words) else from_numbers
        is_words = np.repeat(*map(np.array, zip(*self._stretches, strict=True)))
        merged = np.empty(len(is_words), from_words.dtype)
        merged[is_words], merged[~is_words] = from_words, from_numbers
        return merged

    def _first_row(self, words: Words, chosen: list[bool]) -> int:
        marked = self._merged(words.spread(chosen, bool), np.zeros(self._numbers.size, bool))
        return int(marked.argmax())

    def _stray_word(self, words: Words, amounts: list[Amount | None], values: Array) -> _Stray:
        is_word = [amount is None for amount in amounts]
        text = words.texts[words.values[words.spread(is_word, bool).argmax()]]
        row = self._first_row(words, is_word)
        cause = f"{quoted(text)} {self._notation.complaint(text)}."
        if row == 0 or fold(text) == fold(self._name):
            cause += " If the line is a second header or a row of units, remove it."
        if not looks_numeric(text):
            strays = {fold(t): tidy(t) for t, odd in zip(words.texts, is_word, strict=True) if odd}
            if len(strays) > LISTED:
                cause += f" Nor are {len(strays) - 1:,} other values."
                cause += f" If the column is no score, add {option('ignore', self._name)}."
            elif text != NOT_COMPUTED:
                marks = "it marks a gap" if len(strays) == 1 else "such words mark gaps"
                cause += f" If {marks}, add {option('na', [t[:60] for t in strays.values()])}."
            if len(np.unique(values[:1000])) < 12:
                cause += f" If the values are codes, add {option('categorical', self._name)}."
        return _Stray(row, cause)

    def _as_levels(self, words: Words) -> Words:
        numbers = as_words(Numbers(self._numbers.array))
        codes = self._merged(words.values, numbers.values + len(words.texts))
        return as_levels(Words(codes, words.texts + numbers.texts), self._notation)


class _Growing:
    """An array that is appended to. Room that is never written takes no memory."""

    def __init__(self, room: Array | None = None) -> None:
        self._store = np.empty(0, np.int8) if room is None else room
        self.size = 0

    @property
    def array(self) -> Array:
        return self._store[: self.size]

    def room_for(self, values: Array, expected_size: int) -> Array:
        size = self.size + len(values)
        fits = values.dtype == np.int8 or self._store.dtype != np.int8
        if size > len(self._store) or not fits:
            kind = self._store.dtype if fits else np.int32 if values.dtype == np.int32 else float
            larger = np.empty(max(expected_size, size, len(self._store)), kind)
            larger[: self.size] = self.array
            self._store = larger
        room, self.size = self._store[self.size : size], size
        return room


def _mostly_numeric(texts: Sequence[str]) -> bool:
    some = texts[:: len(texts) // 100 + 1]
    return sum(map(looks_numeric, some)) > len(some) / 2 and not any(map(is_padded, some))
