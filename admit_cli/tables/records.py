"""The rows of a block: where each lies, its line, and whether its shape is right.

pandas pads short rows, cuts long ones and lets stray quotes swallow rows, all in silence.
These checks come first, on the bytes.
"""

import re
from collections.abc import Sequence
from typing import NamedTuple

import numpy as np

from admit_cli.arrays import Bytes, Indices, Mask
from admit_cli.errors import Refusal
from admit_cli.model.values import looks_numeric
from admit_cli.phrases import counted
from admit_cli.tables.cutting import Cut
from admit_cli.tables.layout import Layout
from admit_cli.tables.quotes import CR, LF, QUOTE, SPACE, TAB
from admit_cli.tables.sample import SPACES
from admit_cli.tables.splice import Spans


class Records(NamedTuple):
    """The rows of one block that are not blank."""

    data: Bytes
    starts: Indices
    stops: Indices  # Before the line end, and before empty fields past the last column.
    is_separator: Mask  # For each byte.
    lines: Sequence[int]
    field_counts: Indices | None  # None if every row has its due.
    is_whole: bool  # The data holds these rows and nothing else.
    summaries: list[int]  # Rows of totals or averages.

    @property
    def spans(self) -> Spans:
        return Spans(self.data, self.starts, self.stops - self.starts)

    def misshapen(self, width: int) -> Indices:
        counts = self.field_counts
        rows = np.empty(0, np.intp) if counts is None else np.flatnonzero(counts != width)
        return np.union1d(rows, self.summaries) if self.summaries else rows

    def complaint(self, row: int, width: int) -> str:
        if self.field_counts is None or row in self.summaries:
            return "it is a row of totals or averages, not an applicant"
        count = int(self.field_counts[row])
        hint = " (text that holds the separator needs quotes)" if count > width else ""
        return f"it has {counted(count, 'field')} where the table has {width}{hint}"


def examine(block: Cut, layout: Layout, label: str) -> Records:
    data, stops, width = block.data, block.breaks, layout.width
    starts = np.concatenate([[0], stops[:-1] + 1])
    is_whole = True
    if block.has_returns:
        is_whole = bool((data[stops] == LF).all())
        stops = stops - ((data[stops] == LF) & (data[stops - 1] == CR) & (stops > starts))
    is_separator = _separators(block, layout.separator, starts)
    lines: Sequence[int] = range(block.first_line, block.first_line + len(starts))
    if len(block.line_ends) > len(starts):
        lines = block.first_line + np.searchsorted(block.line_ends, starts)  # type: ignore[assignment]
        _refuse_swallowed_rows(block, starts, stops, lines, layout, label)

    mark = ord(layout.separator)
    counts = None
    if not _is_regular(is_separator, starts, width):
        separators = np.flatnonzero(is_separator)
        first = np.searchsorted(separators, starts)
        counts = np.diff(first, append=len(separators)) + 1
        long = np.flatnonzero(counts > width)
        surplus = separators[first[long] + width - 1]
        empty = ~_any_content(data, surplus, stops[long], mark)
        stops = stops.copy()
        stops[long[empty]], counts[long[empty]] = surplus[empty], width
    if not _is_content(data[starts], mark).all():
        filled = _any_content(data, starts, stops, mark)
        if not filled.all():
            starts, stops, is_whole = starts[filled], stops[filled], False
            counts = None if counts is None else counts[filled]
            lines = np.asarray(lines)[filled]  # type: ignore[assignment]
    summaries = []
    for row in reversed(range(len(starts))):
        first_word = re.match(
            rb"\W*([a-z ]+)\W*[,;|\t]", data[starts[row] :][:24].tobytes().lower()
        )
        if not first_word or first_word[1].decode().strip() not in layout.summary_words:
            break
        summaries.append(row)
    return Records(data, starts, stops, is_separator, lines, counts, is_whole, summaries)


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


def _is_regular(is_separator: Mask, starts: Indices, width: int) -> bool:
    # Counting in bytes is fastest. A count that wrapped round would show in the total.
    kind = np.uint8 if width <= 256 else np.intp
    counts = np.add.reduceat(is_separator.view(np.uint8), starts, dtype=kind)
    total = np.count_nonzero(is_separator)
    return bool(total == len(starts) * (width - 1) and (counts == width - 1).all())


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
    block: Cut, starts: Indices, stops: Indices, lines: Sequence[int], layout: Layout, label: str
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
                if place not in layout.wordy
            )
            for cells in pieces
        )
        if whole >= 2 and whole > len(pieces) / 2:
            raise Refusal(
                f"{label}, line {lines[row]}: a quoted field holds what look like "
                f"{whole:,} whole rows. Remove the stray quotes."
            )
