"""Where the table starts, below any titles, and whether its first row holds names."""

import re
from collections import Counter
from typing import NamedTuple

from admit_cli.model.labels import is_outcome_name, known_meaning
from admit_cli.model.spelling import fold
from admit_cli.sources.head import Kind, Row, kind_of
from admit_cli.sources.source import Expected

TITLE_ROWS = 50
_YEAR = re.compile(r"\s*(19|20)\d\d\s*")


class Top(NamedTuple):
    place: int
    is_header: bool
    has_data: bool  # Some row is plainly an applicant.


def find_top(rows: list[Row], kinds: list[Kind], expected: Expected) -> Top:
    first_data = next((i for i, row in enumerate(rows) if _is_data(row, kinds, expected)), None)
    end = len(rows) if first_data is None else first_data
    if first_data is None and "number" not in kinds:
        # Without numbers nothing marks where the data begins, so the first full row decides.
        used = len(kinds) - kinds.count("gap")
        end = next((place for place, row in enumerate(rows) if row.extent >= used), 0) + 1
    merits = {
        place: merit
        for place in range(min(end, TITLE_ROWS))
        if (merit := _merit_as_header(rows, place, kinds, expected))
    }
    if merits:
        return Top(max(merits, key=merits.__getitem__), True, first_data is not None)
    above = range(first_data or 0)
    place = next((i for i in above if not _is_title(rows[i], rows[i + 1], kinds)), len(above))
    return Top(place, False, first_data is not None)


def _over_numbers(row: Row, kinds: list[Kind]) -> list[str]:
    """The row's cells in the columns of numbers."""
    return [cell for cell, kind in zip(row.cells, kinds, strict=False) if kind == "number"]


def _reads_as_names(row: Row, kinds: list[Kind]) -> bool:
    """Words stand over most columns of numbers, or over some with years over the rest."""
    cells = _over_numbers(row, kinds)
    words = sum(kind_of(cell) == "word" for cell in cells)
    numbers = [cell for cell in cells if kind_of(cell) == "number"]
    return words > len(numbers) or (words > 0 and all(map(_YEAR.fullmatch, numbers)))


def _is_data(row: Row, kinds: list[Kind], expected: Expected) -> bool:
    keys = set(map(fold, row.cells))
    if expected.names and expected.names <= keys:
        return False
    if "number" not in kinds:
        return not expected.levels.isdisjoint(keys)
    names_the_outcome = any(
        is_outcome_name(cell) and (kind == "number" or known_meaning(cell) is None)
        for cell, kind in zip(row.cells, kinds, strict=False)
    )
    numbers = Counter(map(kind_of, _over_numbers(row, kinds)))["number"]
    is_numeric = numbers > kinds.count("number") / 2
    return is_numeric and not names_the_outcome and not _reads_as_names(row, kinds)


def _merit_as_header(
    rows: list[Row], place: int, kinds: list[Kind], expected: Expected
) -> tuple[int, int, int] | None:
    row = rows[place]
    names = set(map(fold, row.cells)) - {""}
    known = len(names & expected.names) + any(map(is_outcome_name, names))
    over_numbers = _over_numbers(row, kinds)
    recurs = any(
        other.cells[column : column + 1] == [row.cells[column]]
        for column in row.filled
        if kinds[column : column + 1] == ["word"]
        for other in rows[place + 1 :]
    )
    if recurs and "word" not in map(kind_of, over_numbers):
        return None
    is_full = len(row.filled) > (len(kinds) - kinds.count("gap")) / 2
    if not (known or (is_full and (_reads_as_names(row, kinds) or not over_numbers))):
        return None
    # Group names stand above the header, and units below it.
    return len(names), known, place if known else -place


def _is_title(row: Row, following: Row, kinds: list[Kind]) -> bool:
    """With no header to mark the start, a row that could be an applicant must count as one."""
    found = [kind_of(row.cells[place]) for place in row.filled]
    if "number" in found or "word" not in found:
        return False
    if len(row.cells) < len(kinds) or following.first_line > row.next_line:
        return True
    return row.filled == [0] and kinds[0] == "number" and " " in row.cells[0].strip()


def skipped_titles(lines: int) -> list[str]:
    which = "line 1" if lines == 1 else f"lines 1 to {lines}"
    return [f"Skipped {which}, above the table."] if lines else []
