"""One sheet of a workbook as a source."""

import io
import warnings
import zipfile
from importlib import import_module
from typing import BinaryIO

import pandas as pd

from admit_cli.model.spelling import fold
from admit_cli.sources.frame import FrameSource, as_text
from admit_cli.sources.head import MOST_ROWS, Row, column_kinds
from admit_cli.sources.header import find_top, skipped_titles
from admit_cli.sources.options import Input
from admit_cli.sources.source import Expected
from admit_cli.sources.workbook.sheet import Percent, Sheet, SheetCells, too_large
from admit_cli.support import limits
from admit_cli.support.notices import Refusal, option
from admit_cli.support.phrases import listing, quoted

COVER_ROWS = 10  # A sheet this short is passed over if a longer one follows.


def open_workbook(file: BinaryIO, given: Input, expected: Expected) -> FrameSource:
    try:
        grid, name, others = _chosen(_sheets(file, given.label), given)
    except Refusal, MemoryError:
        raise
    except Exception as error:  # A damaged workbook can fail in any way.
        raise Refusal(f"{given.label} is not a workbook that can be read: {error}.") from error
    label = f"{given.label} (sheet {name})" if others else given.label
    if not (lines := sorted(grid.rows)):
        raise Refusal(f"{label} is empty.")
    columns = sorted(set().union(*(grid.rows[line] for line in lines[:MOST_ROWS])))
    if len(columns) > limits.COLUMNS or len(columns) * len(lines) > limits.WORKBOOK_CELLS:
        raise too_large(label)

    def cells(line: int, columns: list[int]) -> list[object]:
        return [_plain(grid.rows[line].get(c), given.notation.decimal) for c in columns]

    head = [
        Row(line - 1, line, [as_text(cell, ".") for cell in cells(line, columns)])
        for line in lines[:MOST_ROWS]
    ]
    place, is_header, _ = find_top(head, column_kinds(head, len(columns)), expected)
    used = sorted({filled for row in head[place:] for filled in row.filled})
    header = [head[place].cells[filled] for filled in used] if is_header else None
    columns, body = [columns[filled] for filled in used], lines[place + is_header :]
    inside = set(columns)
    rows = [line for line in body if not inside.isdisjoint(grid.rows[line])]
    frame = pd.DataFrame([cells(line, columns) for line in rows], rows, columns, dtype=object)
    source = FrameSource(frame, header, label, given, expected)
    source.line_noun = "line"
    source.notices += skipped_titles(head[place].first_line if place else 0)
    if beside := [str(line) for line in body if not inside.issuperset(grid.rows[line])]:
        source.notices.append(f"Skipped cells beside the table, on line {listing(beside)}.")
    if others and given.sheet is None:
        choice = f" can choose {listing(others, joiner='or')}."
        source.notices.append(f"Read {label}. {option('sheet')}{choice}")
    return source


def _plain(cell: object, decimal: str) -> object:
    return f"{100 * cell:.15g}%".replace(".", decimal) if isinstance(cell, Percent) else cell


def _sheets(file: BinaryIO, label: str) -> list[Sheet]:
    size, reader = file.seek(0, io.SEEK_END), "xls"
    file.seek(0)
    if file.read(2) == b"PK":
        archive = zipfile.ZipFile(file)
        size, members = sum(member.file_size for member in archive.infolist()), archive.namelist()
        reader = "ods" if "content.xml" in members else "xlsx"
        if "xl/workbook.bin" in members:
            raise Refusal(f"{label} is a binary workbook. Save it as .xlsx or CSV.")
    if size > limits.WORKBOOK_BYTES:
        raise too_large(label)
    file.seek(0)
    with warnings.catch_warnings(action="ignore"):
        return list(import_module(f"{__package__}.{reader}").sheets(file))


def _chosen(sheets: list[Sheet], given: Input) -> tuple[SheetCells, str, list[str]]:
    """The cells, the sheet's name, and the names of the other visible ones."""
    candidates = visible = [sheet for sheet in sheets if not sheet.is_hidden] or sheets
    if (asked := given.sheet) is not None:
        candidates = [sheet for sheet in sheets if fold(sheet.name) == fold(asked)]
        candidates += [sheet for place, sheet in enumerate(sheets, 1) if str(place) == asked]
        if not (candidates := candidates[:1]):
            names = listing([sheet.name for sheet in sheets], joiner="or")
            raise Refusal(
                f"{given.label} has no sheet {quoted(asked)}. Give {option('sheet')} one of "
                f"{names}."
            )
    best, name = SheetCells(given.label), candidates[0].name
    for sheet in candidates:
        sheet.read_into(grid := SheetCells(given.label))
        if len(grid.rows) > len(best.rows):
            best, name = grid, sheet.name
        if len(best.rows) > COVER_ROWS:
            break
    return best, name, [sheet.name for sheet in visible if sheet.name != name]
