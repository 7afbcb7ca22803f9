"""Tell from a file's first lines how it is laid out."""

import re
from collections import Counter
from typing import NamedTuple

from admit_cli import limits
from admit_cli.errors import Refusal
from admit_cli.model.values import Notation, fold, tidy
from admit_cli.phrases import counted, quoted
from admit_cli.tables.header import Expected, find_top
from admit_cli.tables.marks import notation_of
from admit_cli.tables.options import Reading
from admit_cli.tables.sample import SPACES, Row, column_kinds, sample, usual_width

_TOTALS = frozenset({"total", "totals", "grand total", "average", "averages"})
# Some of these are people's names, so they count only under a column of numbers.
_STATISTICS = frozenset({"sum", "mean", "avg", "median", "min", "max", "count", "std", "sd"})


class Layout(NamedTuple):
    separator: str
    newline: bytes
    notation: Notation
    decimal_out: str  # The mark for the numbers that we append.
    width: int
    header: tuple[str, ...] | None  # As written.
    header_start: int  # Where the header lies, in bytes.
    body_start: int
    title_lines: int
    first_line: int
    wordy: frozenset[int]  # The columns that start out as text.
    summary_words: frozenset[str]  # What heads a last row that is no applicant.
    has_data: bool


def detect(head: bytes, reading: Reading, expected: Expected) -> Layout | None:
    """The layout, or None if these lines hold no row."""
    if head.count(b"\0", 0, 4096) > min(len(head), 4096) // 4:
        raise Refusal(
            f"{reading.label} is not text. If it is UTF-16 with no byte order mark, "
            "add --encoding utf-16-le."
        )
    lines = head.splitlines(keepends=True)
    separator, rows = sample(lines, reading.separator)
    if not rows:
        return None
    width = usual_width(rows)
    if width > limits.COLUMNS:
        raise Refusal(f"{reading.label} is past the limit of {limits.COLUMNS:,} columns.")
    place, is_header, has_data = find_top(rows, column_kinds(rows, width), expected)
    top, body, header = rows[place], rows[place + is_header :], None
    if is_header:
        cells = _header_cells(top, lines[top.first_line], body, separator, width)
        width = min(len(cells), max(row.extent for row in [top, *body]))
        header = tuple(cells[:width])
    else:
        width = min(width, max(expected.width, *(row.extent for row in body)))

    notation, decimal_out = notation_of(body, separator, reading)
    body_line = top.next_line if is_header else top.first_line
    offsets = [sum(map(len, lines[:line])) for line in (top.first_line, body_line)]
    newline = re.search(rb"\r\n?|\n", lines[top.next_line - 1])
    return Layout(
        separator=separator,
        newline=newline[0] if newline else b"\n",
        notation=notation,
        decimal_out=decimal_out,
        width=width,
        header=header,
        header_start=offsets[0],
        body_start=offsets[1],
        title_lines=top.first_line if place else 0,
        first_line=body_line + 1,
        wordy=frozenset(i for i, kind in enumerate(column_kinds(body, width)) if kind == "word"),
        summary_words=_summary_words(body) - expected.levels,
        has_data=has_data and width >= expected.width,
    )


def _header_cells(top: Row, line: bytes, body: list[Row], separator: str, width: int) -> list[str]:
    if separator == SPACES and len(top.cells) > width:  # Names that hold single spaces.
        names = re.split(r"\s{2,}|\t", line.decode(errors="replace").strip())
        return names if len(names) == width else top.cells
    is_numbered = any(
        all(row.cells[0] == str(number) for number, row in enumerate(body, first))
        for first in (0, 1)
    )
    if len(top.cells) == width - 1 and is_numbered and len(body) > 2:
        return ["", *top.cells]  # R gives its column of row numbers no name.
    return top.cells


def _summary_words(body: list[Row]) -> frozenset[str]:
    """A word that recurs in the first column is one of its values."""
    words = _TOTALS | _STATISTICS if column_kinds(body, 1) == ["number"] else _TOTALS
    seen = Counter(fold(row.cells[0]) for row in body)
    return frozenset(word for word in words if seen[word] < 2)


def column_names(layout: Layout, reading: Reading) -> list[str] | None:
    """From --names or the header; None if there is neither. A column may have no name."""
    if reading.names and len(reading.names) != layout.width:
        raise Refusal(
            f"--names gives {counted(len(reading.names), 'name')}, "
            f"but {reading.label} has {counted(layout.width, 'column')}."
        )
    written = reading.names or layout.header
    if written is None:
        return None
    names = [tidy(name) for name in written]
    keys = Counter(fold(name) for name in names if name)
    if twice := next((name for name in names if keys[fold(name)] > 1), None):
        where = "--names" if reading.names else f"{reading.label}, line {layout.first_line - 1},"
        raise Refusal(f"{where} has two columns named {quoted(twice)}. Rename one, or use --names.")
    return names
