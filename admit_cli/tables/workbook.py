"""One sheet of a workbook as CSV, so that it takes the same road as any other file."""

import csv
import io
import re
import zipfile
from datetime import datetime
from functools import reduce

import pandas as pd

from admit_cli import limits
from admit_cli.errors import Refusal
from admit_cli.model.values import defuse, fold, spelled
from admit_cli.phrases import listing, quoted
from admit_cli.tables.options import Reading

COVER_ROWS = 10  # A sheet this short is passed over if a longer one follows.
_DIMENSION = re.compile(rb'dimension ref="([A-Z]+)(\d+):([A-Z]+)(\d+)"')


def sheet_as_csv(content: bytes, reading: Reading) -> tuple[bytes, str, list[str]]:
    """The CSV, the sheet's name, and the names of the others."""
    try:
        _check_size(content, reading.label)
        with pd.ExcelFile(io.BytesIO(content), engine="calamine") as book:
            names = [str(name) for name in book.sheet_names]
            chosen, sheet = names[0], pd.DataFrame()
            for name in _candidates(names, reading):
                found = pd.read_excel(book, name, header=None, dtype=object, na_filter=False)
                if len(found) > len(sheet):
                    chosen, sheet = name, found
                if len(sheet) > COVER_ROWS:
                    break
    except (Refusal, KeyboardInterrupt, SystemExit):
        raise
    except BaseException as error:  # The reader is Rust, whose panics are not Exceptions.
        raise Refusal(f"{reading.label} is not a workbook that can be read: {error}.") from error
    text = io.StringIO()
    rows = (
        [_as_field(cell, reading.decimal or ".") for cell in row]
        for row in sheet.to_numpy().tolist()
    )
    csv.writer(text, delimiter=reading.separator or ",", lineterminator="\n").writerows(rows)
    return text.getvalue().encode(), chosen, [name for name in names if name != chosen]


def _as_field(cell: object, decimal: str) -> object:
    if isinstance(cell, str):
        return defuse(cell)
    if isinstance(cell, datetime):
        return str(cell).removesuffix(" 00:00:00")
    if isinstance(cell, float):
        return spelled(cell).replace(".", decimal)  # An error cell arrives as NaN: a gap.
    return cell


def _candidates(names: list[str], reading: Reading) -> list[str]:
    if reading.sheet is None:
        return names
    named = [name for name in names if fold(name) == fold(reading.sheet)]
    numbered = [name for place, name in enumerate(names, 1) if str(place) == reading.sheet]
    if not (named or numbered):
        raise Refusal(
            f"{reading.label} has no sheet {quoted(reading.sheet)}. "
            f"Give --sheet one of {listing(names, joiner='or')}."
        )
    return named or numbered


def _check_size(content: bytes, label: str) -> None:
    size, cells = len(content), 0
    if size <= limits.WORKBOOK_BYTES and content.startswith(b"PK"):
        with zipfile.ZipFile(io.BytesIO(content)) as archive:
            size = sum(member.file_size for member in archive.infolist())
            for name in archive.namelist():
                with archive.open(name) as member:
                    if corners := _DIMENSION.search(member.read(4096)):
                        left, top, right, bottom = corners.groups()
                        width = _column_number(right) - _column_number(left) + 1
                        cells = max(cells, width * (int(bottom) - int(top) + 1))
    if size > limits.WORKBOOK_BYTES or cells > limits.WORKBOOK_CELLS:
        raise Refusal(
            f"{label} is past the limit for a workbook: {limits.WORKBOOK_BYTES // limits.MEGABYTE} "
            f"MB unpacked, and {limits.WORKBOOK_CELLS:,} cells in a sheet. Save the table as CSV."
        )


def _column_number(letters: bytes) -> int:
    return reduce(lambda number, letter: number * 26 + letter - 64, letters, 0)
