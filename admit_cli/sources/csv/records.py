"""The rows of a block: where each lies, its line, and whether its shape is right.

pandas pads short rows, cuts long ones and lets stray quotes swallow rows, all in silence.
These checks come first, on the bytes.
"""

import re
from collections.abc import Collection
from typing import NamedTuple

import numpy as np

from admit_cli.model.values import looks_numeric
from admit_cli.sources.csv.cutting import Cut
from admit_cli.sources.csv.layout import Layout
from admit_cli.sources.csv.quotes import CR, LF, QUOTE, SPACE, TAB
from admit_cli.sources.csv.separators import SPACES
from admit_cli.sources.csv.splice import Spans, splice
from admit_cli.sources.totals import SUMMARY_ROW, is_summary_word
from admit_cli.support.arrays import Bytes, Indices, Lines, Mask, count_before, look_up, take_lines
from admit_cli.support.notices import Refusal
from admit_cli.support.phrases import counted

_MAY_OPEN_A_WORD = (np.arange(256) >= ord("A")) | (np.arange(256) <= QUOTE)


class Records(NamedTuple):
    """The rows of one block that are not blank."""

    block_text: bytes
    data: Bytes
    starts: Indices
    stops: Indices  # Before the line end, and before empty fields past the last column.
    is_separator: Mask  # For each byte.
    lines: Lines
    field_counts: Indices | None  # None if every row has its due.
    is_whole: bool  # The data holds these rows and nothing else.
    starts_with_numbers: bool  # Every row does, so none is a header or a total.

    @property
    def spans(self) -> Spans:
        return Spans(self.data, self.starts, self.stops - self.starts)

    def take(self, rows: Indices) -> Records:
        return self._replace(
            starts=self.starts[rows],
            stops=self.stops[rows],
            lines=take_lines(self.lines, rows),
            field_counts=None if self.field_counts is None else self.field_counts[rows],
            is_whole=False,
        )

    def bodies(self, rows: int) -> list[Bytes]:
        """The rows with their line ends and nothing else, so many at a time."""
        data, starts = self.data, self.starts
        if not self.is_whole:
            data = splice([self.spans, b"\n"], len(starts))
            starts = np.append(0, np.cumsum(self.spans.lengths + 1)[:-1])
        return np.split(data, starts[rows::rows])

    def misshapen(self, layout: Layout) -> dict[int, str]:
        causes, width = {}, layout.width
        if (counts := self.field_counts) is not None:
            for row in np.flatnonzero(counts != width).tolist():
                hint = (
                    " (text that holds the separator needs quotes)" if counts[row] > width else ""
                )
                causes[row] = (
                    f"it has {counted(counts[row], 'field')} where the table has {width}{hint}"
                )
        return causes | dict.fromkeys(
            [*self._summaries(layout), *self._totals(layout)], SUMMARY_ROW
        )

    def _totals(self, layout: Layout) -> list[int]:
        """Subtotals are marked in a later column."""
        if "total" not in layout.summary_words or self.data.max() < ord("T"):
            return []
        lower = self.data | 32
        is_t = lower == ord("t")
        if ord("l") not in look_up(lower[4:], np.flatnonzero(is_t[:-4] & is_t[2:-2])):
            return []
        text, ends = self.data.tobytes(), re.escape(layout.separator.encode())
        field = rb'(?i)%b[ "]*(grand |sub)?totals?[ ":]*(?=[%b\r\n])' % (ends, ends)
        places = np.array([found.start() for found in re.finditer(field, text)], np.intp)
        places = places[self.is_separator[places]]
        rows = self.starts.searchsorted(places, "right") - 1
        return list(rows[(rows >= 0) & (places < self.stops[rows])].tolist())

    def _summaries(self, layout: Layout) -> list[int]:
        words, separator = layout.summary_words, layout.separator
        firsts = (
            (row, self.text(row).decode(errors="replace").partition(separator)[0])
            for row in self.headed_by(words, separator + ' ":*.')
        )
        return [row for row, first in firsts if is_summary_word(first, words)]

    def text(self, row: int) -> bytes:
        return self.data[self.starts[row] : self.stops[row]].tobytes()

    def headed_by(self, words: Collection[str], endings: str) -> list[int]:
        """The few rows that may start with one of the words, narrowed down a letter at a time."""
        if self.starts_with_numbers:
            return []
        rows = np.flatnonzero(_MAY_OPEN_A_WORD[self.data[self.starts]])
        places = self.starts[rows] + (self.data[self.starts[rows]] <= QUOTE)
        spellings = [word.encode() for word in words]
        for letter in range(max(map(len, spellings), default=0) + 1):
            if len(rows) < 3:
                break
            wanted = np.zeros(256, bool)
            for word in spellings:
                if letter < len(word):
                    wanted[[word[letter], word[letter] ^ 32]] = True
                else:
                    wanted[[LF, CR, *endings.encode()]] = True
            fits = wanted[self.data.take(places + letter, mode="clip")]
            rows, places = rows[fits], places[fits]
        return list(rows.tolist())

    def is_grouped_by(self, mark: str) -> bool:
        """Whether, wherever the mark stands between digits, it sets off three of them."""
        data = np.pad(self.data, 5)
        marks = np.flatnonzero((self.data == ord(mark)) & ~self.is_separator) + 5

        def is_digit(offset: int) -> Mask:
            return np.asarray(data[marks + offset] - np.uint8(ord("0")) < 10)

        marks = marks[is_digit(-1)]
        has_three = is_digit(1) & is_digit(2) & is_digit(3) & ~is_digit(4)
        is_long = is_digit(-2) & is_digit(-3) & is_digit(-4)
        is_fraction = (data[marks - 1] == ord("0")) & ~is_digit(-2)
        return bool(len(marks) and (has_three & ~is_long & ~is_fraction).all())

    def padded_places(self) -> set[int]:
        """The columns in which some number may start with a 0 and another digit."""
        data = self.data
        # Separators and quotes lie below the point in ASCII, or above the digits.
        is_padding = data[:-1] == ord("0")
        is_padding[1:] &= data[:-2] - np.uint8(ord(".")) > 11
        is_padding &= data[1:] - np.uint8(ord("0")) < 10
        zeros = np.flatnonzero(is_padding)
        if not len(zeros):
            return set()
        starts = self.starts.take(self.starts.searchsorted(zeros, "right") - 1, mode="clip")
        places = np.diff(count_before(self.is_separator, np.array([starts, zeros])), axis=0)
        return set(np.unique(places).tolist())


def examine(block: Cut, layout: Layout, label: str) -> Records:
    data, stops, width = block.data, block.breaks, layout.width
    edges = np.zeros(len(stops) + 1, np.intp)
    np.add(stops, 1, edges[1:])
    starts, is_whole = edges[:-1], True
    if block.has_returns:
        is_whole = bool((data[stops] == LF).all())
        stops = stops - ((data[stops] == LF) & (data[stops - 1] == CR) & (stops > starts))
    is_separator = _separators(block, layout.separator, starts)
    lines: Lines = range(block.first_line, block.first_line + len(starts))
    if len(block.line_ends) > len(starts):
        lines = block.first_line + np.searchsorted(block.line_ends, starts)
        _refuse_swallowed_rows(block, starts, stops, lines, layout, label)

    mark = ord(layout.separator)
    first, counts = count_before(is_separator, edges), None
    if ((separator_counts := np.diff(first)) != width - 1).any():
        counts = separator_counts + 1
        long = np.flatnonzero(counts > width)
        surplus = np.flatnonzero(is_separator)[first[long] + width - 1]
        empty = ~_any_content(data, surplus, stops[long], mark)
        stops = stops.copy()
        stops[long[empty]], counts[long[empty]] = surplus[empty], width
    firsts = look_up(data, starts)
    is_numeric = (
        bool(ord("-") <= firsts.min() <= firsts.max() <= ord("9"))
        and not "-" <= layout.separator <= "9"
    )
    records = Records(
        block.block_text, data, starts, stops, is_separator, lines, counts, is_whole, is_numeric
    )
    if is_numeric or _is_content(firsts, mark).all():
        return records
    filled = _any_content(data, starts, stops, mark)
    return records if filled.all() else records.take(np.flatnonzero(filled))


def _separators(block: Cut, separator: str, starts: Indices) -> Mask:
    data = block.data
    if separator != SPACES:
        is_mark: Mask = data == ord(separator)
        return is_mark if block.outside is None else is_mark & block.outside
    is_space = (data == SPACE) | (data == TAB)
    is_break = (data == LF) | (data == CR)
    if block.outside is not None:
        is_space, is_break = is_space & block.outside, is_break & block.outside
    is_solid = ~(is_space | is_break)
    # The byte before each field, except the first field of a row.
    befores = np.flatnonzero(is_solid & ~np.concatenate([[False], is_solid[:-1]])) - 1
    firsts = np.searchsorted(befores, starts - 1)
    is_mark = np.zeros(len(data), bool)
    is_mark[np.delete(befores, firsts[firsts < len(befores)])] = True
    return is_mark


def _is_content(data: Bytes, separator: int) -> Mask:
    content: Mask = (data > SPACE) & (data != separator) & (data != QUOTE)
    return content


def _any_content(data: Bytes, starts: Indices, stops: Indices, separator: int) -> Mask:
    if not len(starts):
        return np.empty(0, bool)
    edges = np.column_stack([starts, stops]).ravel()
    found: Mask = np.logical_or.reduceat(_is_content(data, separator), edges)[::2]
    return found


def _refuse_swallowed_rows(
    block: Cut, starts: Indices, stops: Indices, lines: Lines, layout: Layout, label: str
) -> None:
    """Two stray quotes make one valid record of all the rows between them."""
    assert block.outside is not None
    hidden = np.flatnonzero((block.data == ord(layout.separator)) & ~block.outside)
    hidden_counts = np.diff(np.searchsorted(hidden, starts), append=len(hidden))
    spans_lines = np.diff(lines, append=block.first_line + len(block.line_ends)) > 1
    mark = None if layout.separator == SPACES else layout.separator
    for row in np.flatnonzero(spans_lines & (hidden_counts >= layout.width - 1)).tolist():
        text = block.data[starts[row] : stops[row]].tobytes().decode(errors="replace")
        pieces = [line.replace('"', "").split(mark) for line in text.splitlines() if line.strip()]
        whole = sum(
            len(cells) >= layout.width
            and all(
                looks_numeric(cell) or layout.notation.amount(cell)
                for place, cell in enumerate(cells[: layout.width])
                if place not in layout.text_places
            )
            for cells in pieces
        )
        if whole >= 2 and whole > len(pieces) / 2:
            raise Refusal(
                f"{label}, line {lines[row]}: a quoted field holds what look like "
                f"{whole:,} whole rows. Remove the stray quotes."
            )
