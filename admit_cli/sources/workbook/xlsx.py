"""Excel's format since 2007.

openpyxl reads the strings, the styles and the list of sheets. Its own cells would take two passes
to tell a blank from a formula with no value, and the whole sheet in memory to see merged ranges.
"""

from collections.abc import Callable
from functools import cache, partial
from typing import Any, BinaryIO
from xml.etree.ElementTree import iterparse

import openpyxl
from openpyxl.styles.numbers import BUILTIN_FORMATS, is_date_format
from openpyxl.utils import column_index_from_string, range_boundaries
from openpyxl.utils.datetime import from_excel
from openpyxl.utils.escape import unescape
from openpyxl.xml.constants import SHEET_MAIN_NS

from admit_cli.model.values import NOT_COMPUTED
from admit_cli.sources.workbook.sheet import LAST_DAY, Sheet, SheetCells, shown_as

_ROW, _VALUE, _FORMULA, _TEXT, _RUN, _MERGED = (
    f"{{{SHEET_MAIN_NS}}}{tag}" for tag in ("row", "v", "f", "t", "r", "mergeCell")
)


def sheets(file: BinaryIO) -> list[Sheet]:
    book: Any = openpyxl.load_workbook(file, read_only=True, keep_links=False)
    # A program that cannot compute formulas may store 0 for each, and ask Excel to do so.
    is_stale = b'fullCalcOnLoad="1"' in book._archive.read("xl/workbook.xml")

    @cache
    def style(index: str) -> Callable[[float], object]:
        code = book._cell_styles[int(index)].numFmtId
        text = book._number_formats[code - 164] if code >= 164 else BUILTIN_FORMATS.get(code, "")
        return as_date if is_date_format(text) else shown_as(text)

    def as_date(days: float) -> object:
        return from_excel(days, book.epoch) if 0 <= days < LAST_DAY else days

    def read_into(sheet: Any, grid: SheetCells) -> None:
        shared = cache(lambda index: unescape(sheet._shared_strings[int(index)]))

        def value_of(cell: Any) -> object:
            kind, text = cell.get("t", "n"), cell.findtext(_VALUE)
            if kind == "inlineStr":
                pieces = [*cell.iterfind(f"*/{_TEXT}"), *cell.iterfind(f"*/{_RUN}/{_TEXT}")]
                return unescape("".join(piece.text or "" for piece in pieces))
            is_unset = (not text and kind != "str") or (is_stale and text == "0")
            if is_unset and cell.find(_FORMULA) is not None:
                return NOT_COMPUTED
            if not text:
                return ""
            if kind == "n":
                return style(cell.get("s", "0"))(float(text))
            if kind == "b":
                return "FALSE" if text == "0" else "TRUE"
            return shared(text) if kind == "s" else unescape(text)

        row = 0
        for _, element in iterparse(sheet._get_source()):
            if element.tag == _ROW:
                row, column = int(element.get("r", row + 1)), 0
                for cell in element:
                    letters = cell.get("r", "").rstrip("0123456789")
                    column = column_index_from_string(letters) if letters else column + 1
                    grid.put(row, column, value_of(cell))
                element.clear()
            elif element.tag == _MERGED:
                left, top, _right, bottom = range_boundaries(element.attrib["ref"])
                grid.fill_down(top or 1, bottom or row, left or 1)

    return [
        Sheet(sheet.title, sheet.sheet_state != "visible", partial(read_into, sheet))
        for sheet in book.worksheets
    ]
