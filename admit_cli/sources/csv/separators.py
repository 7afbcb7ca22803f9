"""The separator that cuts a file's first rows best."""

import csv
from collections import Counter
from collections.abc import Iterator
from contextlib import contextmanager

from admit_cli.sources.head import FEWEST_ROWS, MOST_ROWS, Row, kind_of
from admit_cli.support import limits

SPACES = " "  # As a separator: any run of spaces and tabs.
SEPARATORS = ("\t", ";", "|", ",", SPACES)  # The rarer in ordinary text, the earlier.
MOST_CELLS = 1_500


def sample(lines: list[bytes], separator: str | None) -> tuple[str, list[Row]]:
    """The separator, and the first rows that are not blank."""
    if separator is None:
        text = b"".join(lines)
        splits = {mark: split(lines, mark) for mark in SEPARATORS if mark.encode() in text}
        merits = {mark: merit for mark, rows in splits.items() if (merit := _merit(rows))}
        separator = max(merits, key=merits.__getitem__, default=",")  # Or a single column.
    return separator, split(lines, separator)


@contextmanager
def _long_fields() -> Iterator[None]:
    before = csv.field_size_limit(8 * limits.LINE_BYTES)
    try:
        yield
    finally:
        csv.field_size_limit(before)


@_long_fields()
def split(lines: list[bytes], separator: str) -> list[Row]:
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


def usual_width(rows: list[Row]) -> int:
    """In a tie the later rows win, because titles come first."""
    return Counter(len(row.cells) for row in reversed(rows)).most_common(1)[0][0]
