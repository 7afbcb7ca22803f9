"""One sheet of a workbook as a source."""

import io
import re
import zipfile
from functools import reduce

import pandas as pd

from admit_cli.model.values import fold
from admit_cli.sources.frame import FrameSource
from admit_cli.sources.head import MOST_ROWS, Row, column_kinds
from admit_cli.sources.header import find_top, skipped_titles
from admit_cli.sources.options import Input
from admit_cli.sources.source import Expected
from admit_cli.support import limits
from admit_cli.support.notices import Refusal, option
from admit_cli.support.phrases import listing, quoted

COVER_ROWS = 10  # A sheet this short is passed over if a longer one follows.
_DIMENSION = re.compile(rb'dimension ref="([A-Z]+)(\d+):([A-Z]+)(\d+)"')


def open_workbook(content: bytes, given: Input, expected: Expected) -> FrameSource:
    sheet, name, others = _read_sheet(content, given)
    label = f"{given.label} (sheet {name})" if others else given.label
    sheet.index += 1
    sheet = sheet.loc[sheet.map(lambda cell: cell == cell and bool(str(cell).strip())).any(axis=1)]
    if sheet.empty:
        raise Refusal(f"{label} is empty.")
    rows = [
        Row(n - 1, n, list(map(str, cells))) for n, *cells in sheet.head(MOST_ROWS).itertuples()
    ]
    place, is_header, _ = find_top(rows, column_kinds(rows, sheet.shape[1]), expected)
    width = max(row.extent for row in rows[place:])
    header = rows[place].cells[:width] if is_header else None
    source = FrameSource(sheet.iloc[place + is_header :, :width], header, label, given, expected)
    source.line_noun = "line"
    source.notices += skipped_titles(rows[place].first_line if place else 0)
    if others and given.sheet is None:
        choice = f" can choose {listing(others, joiner='or')}."
        source.notices.append(f"Read {label}. {option('sheet')}{choice}")
    return source


def _read_sheet(content: bytes, reading: Input) -> tuple[pd.DataFrame, str, list[str]]:
    """The cells, the sheet's name, and the names of the others."""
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
    return sheet, chosen, [name for name in names if name != chosen]


def _candidates(names: list[str], reading: Input) -> list[str]:
    if reading.sheet is None:
        return names
    named = [name for name in names if fold(name) == fold(reading.sheet)]
    numbered = [name for place, name in enumerate(names, 1) if str(place) == reading.sheet]
    if not (named or numbered):
        raise Refusal(
            f"{reading.label} has no sheet {quoted(reading.sheet)}. Give {option('sheet')} one of "
            f"{listing(names, joiner='or')}."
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
