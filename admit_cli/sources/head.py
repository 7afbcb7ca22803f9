"""A table's first rows, as text. Only their shape is judged here."""

from collections import Counter
from collections.abc import Iterable
from functools import lru_cache
from typing import Literal, NamedTuple

from admit_cli.model.spelling import fold
from admit_cli.model.values import GAP_WORDS, looks_numeric

MOST_ROWS, FEWEST_ROWS = 200, 20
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


@lru_cache(maxsize=1 << 14)
def kind_of(cell: str) -> Kind:
    return "number" if looks_numeric(cell) else "gap" if fold(cell) in GAP_WORDS else "word"


def column_kind(cells: Iterable[str]) -> Kind:
    seen = Counter(map(kind_of, cells))
    is_number = seen["number"] and seen["number"] >= seen["word"]
    return "number" if is_number else "word" if seen["word"] else "gap"


def column_kinds(rows: list[Row], width: int) -> list[Kind]:
    return [column_kind(row.cells[n] for row in rows if n < len(row.cells)) for n in range(width)]
