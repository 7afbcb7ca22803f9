"""A sheet's cells, read as they are shown."""

import re
from collections import defaultdict
from collections.abc import Callable
from typing import NamedTuple

from admit_cli.support import limits
from admit_cli.support.notices import Refusal

LAST_DAY = 2_950_000  # About the year 9999. A greater number is no date, however it is formatted.
_LITERALS = re.compile(r'"[^"]*"|\\.|[_*].|\[[^]]*\]')


class Percent(float):
    """A fraction that is shown with a % sign."""


def shown_as(number_format: str) -> Callable[[float], object]:
    """Keeps what the format says of a number's meaning, and every digit that it would round."""
    if "%" in _LITERALS.sub("", number_format):
        return Percent
    # Zeros and literals alone spell a code: 00000, 000-00-0000, "S"000.
    section = re.sub(r"\[[^]]*\]", "", number_format).partition(";")[0]
    if not re.fullmatch(r'([0 ()-]|"[^"$€£¥0]*"|\\[^$€£¥0])*', section) or section.count("0") < 2:
        return float
    head, *rest = re.sub(r'["\\]', "", section).split("0")

    def code(value: float) -> object:
        if value % 1 or value < 0:
            return value
        digits = f"{value:0{len(rest)}.0f}"
        extra = len(digits) - len(rest)
        return head + digits[:extra] + "".join(map(str.__add__, digits[extra:], rest, strict=False))

    return code


class SheetCells:
    """Only the cells that hold something take room."""

    def __init__(self, label: str) -> None:
        self.rows = defaultdict[int, dict[int, object]](dict)
        self._label, self._cells, self._letters = label, 0, 0

    def put(self, row: int, column: int, value: object) -> None:
        if isinstance(value, str):
            if not value or value.isspace():
                return
            self._letters += len(value)
        self.rows[row][column] = value
        self._cells += 1
        if self._cells > limits.WORKBOOK_CELLS or self._letters > limits.WORKBOOK_BYTES:
            raise too_large(self._label)

    def fill_down(self, top: int, bottom: int, column: int) -> None:
        """A merged cell holds for each of its rows that has anything else."""
        if (value := self.rows.get(top, {}).get(column)) is not None:
            for row in range(top + 1, bottom + 1):
                if row in self.rows:
                    self.put(row, column, value)


class Sheet(NamedTuple):
    name: str
    is_hidden: bool
    read_into: Callable[[SheetCells], None]


def too_large(label: str) -> Refusal:
    return Refusal(
        f"{label} is past the limit for a workbook: {limits.WORKBOOK_BYTES // limits.MEGABYTE} "
        f"MB unpacked, and {limits.WORKBOOK_CELLS:,} cells in a sheet. Save the table as CSV."
    )
