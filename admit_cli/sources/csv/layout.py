"""Tell from a file's first lines how it is laid out."""

import re
from typing import NamedTuple

from admit_cli.model.values import Notation
from admit_cli.sources.csv.marks import notation_of
from admit_cli.sources.csv.separators import SPACES, sample, usual_width
from admit_cli.sources.head import Row, column_kinds
from admit_cli.sources.header import find_top
from admit_cli.sources.options import Input
from admit_cli.sources.source import Expected
from admit_cli.sources.totals import summary_words
from admit_cli.support import limits
from admit_cli.support.notices import Refusal, option

_SMALL_WHOLE = re.compile(r"-?\d\d?|100")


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
    text_places: frozenset[int]
    float_places: frozenset[int]  # Numbers that a byte would not hold.
    summary_words: frozenset[str]  # What heads a row that is no applicant.
    has_data: bool


def detect(head: bytes, reading: Input, expected: Expected) -> Layout | None:
    """The layout, or None if these lines hold no row."""
    if head.count(b"\0", 0, 4096) > min(len(head), 4096) // 4:
        raise Refusal(
            f"{reading.label} is not text. If it is UTF-16 with no byte order mark, add "
            f"{option('encoding', 'utf-16-le')}."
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
        width = min(width, max(len(expected.names), *(row.extent for row in body)))

    notation, decimal_out = notation_of(body, separator, reading)
    kinds = column_kinds(body, width)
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
        text_places=frozenset(i for i, kind in enumerate(kinds) if kind == "word"),
        float_places=frozenset(
            i
            for row in body
            for i, (cell, kind) in enumerate(zip(row.cells, kinds, strict=False))
            if kind == "number" and not _SMALL_WHOLE.fullmatch(cell)
        ),
        summary_words=summary_words([row.cells[0] for row in body], expected),
        has_data=has_data and width >= len(expected.names),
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
