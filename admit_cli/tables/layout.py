"""Tell from a file's first lines how it is laid out."""

import csv
import re
from collections import Counter
from collections.abc import Iterator
from functools import lru_cache
from itertools import islice
from typing import NamedTuple

from admit_cli import limits
from admit_cli.errors import Refusal
from admit_cli.model.labels import is_outcome_name, known_meaning
from admit_cli.model.values import GAP_WORDS, Notation, fold, looks_numeric, readings, tidy
from admit_cli.phrases import counted, quoted
from admit_cli.tables.options import Reading

SPACES = " "  # As a separator: any run of spaces and tabs.
SEPARATORS = ("\t", ";", "|", ",", SPACES)  # The rarer in ordinary text, the earlier.
SAMPLED_ROWS = 200
SAMPLED_CELLS = 1_500
TITLE_ROWS = 50


class Expected(NamedTuple):
    """What a model knows, which helps where a pipe has sent a single row."""

    names: frozenset[str] = frozenset()
    levels: frozenset[str] = frozenset()
    width: int = 0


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
    has_data: bool


class _Row(NamedTuple):
    first_line: int  # Counted from 0.
    next_line: int
    cells: list[str]

    @property
    def extent(self) -> int:
        """The cells up to the last that is filled."""
        return max(place + 1 for place, cell in enumerate(self.cells) if cell.strip())


def detect(head: bytes, reading: Reading, expected: Expected) -> Layout | None:
    """The layout, or None if these lines hold no row."""
    if head.count(b"\0", 0, 4096) > min(len(head), 4096) // 4:
        raise Refusal(
            f"{reading.label} is not text. If it is UTF-16 with no byte order mark, "
            "add --encoding utf-16-le."
        )
    lines = head.splitlines(keepends=True)
    present = [mark for mark in SEPARATORS if mark.encode() in head]
    splits = {mark: _sample(lines, mark) for mark in reading.separator or present}
    separator = reading.separator or max(splits, key=lambda s: _merit(splits[s]), default=",")
    if not reading.separator and (not splits or not _merit(splits[separator])):
        separator = ","  # A single column.
    rows = splits.get(separator) or _sample(lines, separator)
    if not rows:
        return None

    width = _usual_width(rows)
    if width > limits.COLUMNS:
        raise Refusal(f"{reading.label} is past the limit of {limits.COLUMNS:,} columns.")
    kinds = _column_kinds(rows, width)
    first_data = next((i for i, row in enumerate(rows) if _is_data(row, kinds, expected)), None)
    place = _header_place(rows, first_data, kinds, expected)
    if place is None:
        top = rows[_first_past_titles(rows, first_data)]
        header, body_line = None, top.first_line
        body = rows[rows.index(top) :]
        width = min(width, max(expected.width, *(row.extent for row in body)))
    else:
        top, body = rows[place], rows[place + 1 :]
        cells, body_line = top.cells, top.next_line
        if separator == SPACES and len(cells) > width:  # Names that hold single spaces.
            wide_gaps = re.split(r"\s{2,}|\t", lines[top.first_line].decode().strip())
            cells = wide_gaps if len(wide_gaps) == width else cells
        width = min(len(cells), max(row.extent for row in [top, *body]))
        header = tuple(cells[:width])

    notation, decimal_out = _notation(body, separator, reading)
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
        title_lines=top.first_line if top is not rows[0] else 0,
        first_line=body_line + 1,
        wordy=frozenset(i for i, kind in enumerate(_column_kinds(body, width)) if kind == "word"),
        has_data=bool(body) and width >= expected.width and first_data is not None,
    )


def _sample(lines: list[bytes], separator: str) -> list[_Row]:
    """The first rows that are not blank. Only their shape is used: pandas reads the values."""
    csv.field_size_limit(4 * limits.LINE_BYTES)
    texts: Iterator[str] = (line.decode(errors="replace") for line in lines)
    if separator == SPACES:
        texts = (text.replace("\t", " ").strip() for text in texts)
    reader = csv.reader(texts, delimiter=separator, skipinitialspace=True)
    rows: list[_Row] = []
    line = cells_seen = 0
    for cells in reader:
        if any(cell.strip() for cell in cells):
            rows.append(_Row(line, reader.line_num, cells[: limits.COLUMNS + 1]))
            cells_seen += len(cells)
        line = reader.line_num
        if len(rows) >= SAMPLED_ROWS or (cells_seen > SAMPLED_CELLS and len(rows) > 20):
            break
    return rows


@lru_cache(maxsize=1 << 14)
def _kind(cell: str) -> str:
    return "number" if looks_numeric(cell) else "gap" if fold(cell) in GAP_WORDS else "word"


def _usual_width(rows: list[_Row]) -> int:
    """In a tie the later rows win, because titles come first."""
    return Counter(len(row.cells) for row in reversed(rows)).most_common(1)[0][0]


def _merit(rows: list[_Row]) -> float:
    """A true separator cuts every row alike, and leaves numbers whole."""
    width = _usual_width(rows) if rows else 0
    if width < 2:
        return 0
    alike = [row for row in rows if len(row.cells) == width]
    cells = [cell for row in alike[-20:] for cell in row.cells]
    numbers = sum(_kind(cell) == "number" for cell in cells) / len(cells)
    others = sum(mark in cell for cell in cells for mark in "\t;|,") / len(cells)
    return (
        len(alike)
        / len(rows)
        * (2 + numbers - min(others, 1) / 2 * (numbers < 1))
        * (1 + 0.5 * (len(rows[0].cells) == width))
    )


def _column_kinds(rows: list[_Row], width: int) -> list[str]:
    kinds = []
    for place in range(width):
        seen = Counter(_kind(row.cells[place]) for row in rows if place < len(row.cells))
        is_number = seen["number"] and seen["number"] >= seen["word"]
        kinds.append("number" if is_number else "word" if seen["word"] else "gap")
    return kinds


def _over_numbers(row: _Row, kinds: list[str]) -> Counter[str]:
    """What the row holds in the columns of numbers."""
    return Counter(
        _kind(cell) for cell, kind in zip(row.cells, kinds, strict=False) if kind == "number"
    )


def _is_data(row: _Row, kinds: list[str], expected: Expected) -> bool:
    keys = [fold(cell) for cell in row.cells]
    if expected.names and expected.names <= set(keys):
        return False
    named_outcome = any(
        is_outcome_name(cell) and (kind == "number" or known_meaning(cell) is None)
        for cell, kind in zip(row.cells, kinds, strict=False)
    )
    if "number" not in kinds:
        return not expected.levels.isdisjoint(keys)
    return _over_numbers(row, kinds)["number"] > kinds.count("number") / 2 and not named_outcome


def _header_place(
    rows: list[_Row], first_data: int | None, kinds: list[str], expected: Expected
) -> int | None:
    """The likeliest row of names above the first row of data."""

    def merit(place: int) -> tuple[int, int] | None:
        row = rows[place]
        names = {fold(cell) for cell in row.cells} - {""}
        known = len(names & expected.names) + any(map(is_outcome_name, names))
        over_numbers = _over_numbers(row, kinds)
        recurs = any(
            cell.strip() and kind == "word" and other.cells[column : column + 1] == [cell]
            for column, (cell, kind) in enumerate(zip(row.cells, kinds, strict=False))
            for other in rows[place + 1 :]
        )
        if recurs and not over_numbers["word"]:
            return None
        filled = sum(bool(cell.strip()) for cell in row.cells)
        mostly_words = over_numbers["word"] > over_numbers["number"] or "number" not in kinds
        is_title = filled <= (len(kinds) - kinds.count("gap")) / 2 and not known
        if is_title or not (known or mostly_words or not over_numbers):
            return None
        return len(names), known

    # Without numbers nothing marks where the data begins, so the first full row decides.
    if first_data is None and "number" not in kinds:
        full = (i for i, row in enumerate(rows) if row.extent >= len(kinds) - kinds.count("gap"))
        first_data = next(full, 0) + 1
    places = islice(range(len(rows) if first_data is None else first_data), TITLE_ROWS)
    merits = {place: score for place in places if (score := merit(place))}
    return max(merits, key=merits.__getitem__, default=None)


def _first_past_titles(rows: list[_Row], first_data: int | None) -> int:
    """With no header, only rows that hold words and no number are taken for titles."""
    for place, row in enumerate(rows[: first_data or 0]):
        kinds = set(map(_kind, row.cells))
        if "number" in kinds or "word" not in kinds:
            return place
    return first_data or 0


def _notation(body: list[_Row], separator: str, reading: Reading) -> tuple[Notation, str]:
    if reading.decimal:
        return Notation(reading.decimal, True, reading.extra_gaps), reading.decimal
    cells = {cell for row in body for cell in row.cells if "," in cell or "." in cell}
    votes = Counter(next(iter(found)) for found in map(readings, cells) if len(found) == 1)
    if votes:
        is_comma = votes[","] > votes["."] and not (separator == "," and votes["."])
        mark = "," if is_comma else "."
        return Notation(mark, True, reading.extra_gaps), mark
    mark = "," if separator == ";" else "."
    shown = any(mark in cell and readings(cell) for cell in cells)
    return Notation(mark, False, reading.extra_gaps), mark if shown else "."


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
