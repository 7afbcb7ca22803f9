"""Which of point and comma is a file's decimal mark."""

from collections import Counter
from itertools import zip_longest

from admit_cli.model.values import Notation, readings
from admit_cli.sources.head import Row
from admit_cli.sources.options import Input


def notation_of(body: list[Row], separator: str, reading: Input) -> tuple[Notation, str]:
    """How to read numbers, and the mark for the numbers that we append."""
    if reading.decimal:
        return reading.notation, reading.decimal
    cells = {cell for row in body for cell in row.cells if "," in cell or "." in cell}
    found = {cell: options for cell in cells if (options := readings(cell))}
    votes = Counter(next(iter(options)) for options in found.values() if len(options) == 1)
    if votes:
        is_comma = votes[","] > votes["."] and not (separator == "," and votes["."])
        mark = "," if is_comma else "."
        return reading.notation._replace(decimal=mark, settled=True), mark
    # All that is left is like 1,234. Go by the separator's custom, unless 950 stands in the
    # same column; then the other mark is presumed, under which such a value is refused.
    mark, other = ",." if separator == ";" else ".,"
    shown = {cell for cell in found if mark in cell}
    for column in zip_longest(*(row.cells for row in body), fillvalue=""):
        has_hundreds = any(cell.isdecimal() and len(cell) == 3 for cell in column)
        if separator != "," and has_hundreds and not shown.isdisjoint(column):
            return reading.notation._replace(decimal=other), "."
    return reading.notation._replace(decimal=mark), mark if shown else "."
