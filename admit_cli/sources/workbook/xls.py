"""Excel's format before 2007."""

import io
from collections.abc import Callable
from functools import cache, partial
from typing import Any, BinaryIO

import xlrd

from admit_cli.sources.workbook.sheet import LAST_DAY, Sheet, SheetCells, shown_as


def sheets(file: BinaryIO) -> list[Sheet]:
    book = xlrd.open_workbook(
        file_contents=file.read(), formatting_info=True, logfile=io.StringIO()
    )

    @cache
    def style(index: int) -> Callable[[float], object]:
        return shown_as(book.format_map[book.xf_list[index].format_key].format_str or "")

    def value_of(cell: Any) -> object:
        match cell.ctype:
            case xlrd.XL_CELL_NUMBER:
                return style(cell.xf_index)(cell.value)
            case xlrd.XL_CELL_DATE if 0 <= cell.value < LAST_DAY:
                return xlrd.xldate_as_datetime(cell.value, book.datemode)
            case xlrd.XL_CELL_BOOLEAN:
                return "TRUE" if cell.value else "FALSE"
            case xlrd.XL_CELL_ERROR:
                return xlrd.error_text_from_code[cell.value]
        return cell.value

    def read_into(sheet: Any, grid: SheetCells) -> None:
        for row, cells in enumerate(sheet.get_rows(), 1):
            for column, cell in enumerate(cells, 1):
                grid.put(row, column, value_of(cell))
        for above, bottom, before, _ in sheet.merged_cells:
            grid.fill_down(above + 1, bottom, before + 1)

    return [Sheet(s.name, bool(s.visibility), partial(read_into, s)) for s in book.sheets()]
