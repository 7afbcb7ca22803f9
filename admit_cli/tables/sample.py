"""A file's first rows, and the separator that cuts them best.

Only their shape is used here. pandas reads the values.
"""

import csv
from collections import Counter
from collections.abc import Iterator
from functools import lru_cache
from typing import Literal, NamedTuple

from admit_cli import limits
from admit_cli.model.values import GAP_WORDS, fold, looks_numeric

SPACES = " "  # As a separator: any run of spaces and tabs.
SEPARATORS = ("\t", ";", "|", ",", SPACES)  # The rarer in ordinary text, the earlier.
MOST_ROWS, FEWEST_ROWS, MOST_CELLS = 200, 20, 1_500

Kind = Literal["number", "word", "gap"]


class Row(NamedTuple):
    first_line: int  # Counted from 0.
    next_line: int
    cells: list[str]

    @property
    def filled(self) -> list[int]:
        return [place for place, cell in enumerate(self.cells) if cell.strip()]

    @property
    def extent(self) -> int:
        return self.filled[-1] + 1


def sample(lines: list[bytes], separator: str | None) -> tuple[str, list[Row]]:
    """The separator, and the first rows that are not blank."""
    if separator is None:
        text = b"".join(lines)
        splits = {mark: _split(lines, mark) for mark in SEPARATORS if mark.encode() in text}
        merits = {mark: merit for mark, rows in splits.items() if (merit := _merit(rows))}
        separator = max(merits, key=merits.__getitem__, default=",")  # Or a single column.
    return separator, _split(lines, separator)


def _split(lines: list[bytes], separator: str) -> list[Row]:
    csv.field_size_limit(8 * limits.LINE_BYTES)
    texts: Iterator[str] = (line.decode(errors="replace") for line in lines)
    if separator == SPACES:
        texts = (text.replace("\t", " ").strip() for text in texts)
    reader = csv.reader(texts, delimiter=separator, skipinitialspace=True)
    rows: list[Row] = []
    line = cells_seen = 0
    for cells in reader:
        row = Row(line, reader.line_num, cells[: limits.COLUMNS + 1])
        if row.filled:
            rows.append(row)
        line, cells_seen = reader.line_num, cells_seen + len(cells)
        if len(rows) >= MOST_ROWS or (cells_seen > MOST_CELLS and len(rows) > FEWEST_ROWS):
            break
    return rows


def _merit(rows: list[Row]) -> float:
    """A true separator cuts every row alike, the first too, and leaves numbers whole."""
    width = usual_width(rows) if rows else 0
    if width < 2:
        return 0
    alike = [row for row in rows if len(row.cells) == width]
    cells = [cell for row in alike[-FEWEST_ROWS:] for cell in row.cells]
    numbers = sum(kind_of(cell) == "number" for cell in cells)
    uncut = sum(kind_of(cell) == "word" and not set(cell).isdisjoint("\t;|,") for cell in cells)
    cleanness = 2 + (numbers - uncut / 2) / len(cells)
    return len(alike) / len(rows) * cleanness * (1.5 if rows[0] is alike[0] else 1)


@lru_cache(maxsize=1 << 14)
def kind_of(cell: str) -> Kind:
    return "number" if looks_numeric(cell) else "gap" if fold(cell) in GAP_WORDS else "word"


def usual_width(rows: list[Row]) -> int:
    """In a tie the later rows win, because titles come first."""
    return Counter(len(row.cells) for row in reversed(rows)).most_common(1)[0][0]


def column_kinds(rows: list[Row], width: int) -> list[Kind]:
    kinds: list[Kind] = []
    for place in range(width):
        seen = Counter(kind_of(row.cells[place]) for row in rows if place < len(row.cells))
        is_number = seen["number"] and seen["number"] >= seen["word"]
        kinds.append("number" if is_number else "word" if seen["word"] else "gap")
    return kinds
