"""OpenDocument, which stores each cell's kind and its text as shown."""

import re
import zipfile
from functools import partial
from typing import BinaryIO
from xml.etree import ElementTree

from admit_cli.model.values import NOT_COMPUTED
from admit_cli.sources.workbook.sheet import Percent, Sheet, SheetCells

_TABLE, _OFFICE, _STYLE, _TEXT = (
    f"{{urn:oasis:names:tc:opendocument:xmlns:{name}:1.0}}"
    for name in ("table", "office", "style", "text")
)


_CODE_OR_ERROR = re.compile(r"0\d+|\d+(-\d+)+|[A-Za-z]+-?0\d+|#.*|Err:.*")


def sheets(file: BinaryIO) -> list[Sheet]:
    content = ElementTree.fromstring(zipfile.ZipFile(file).read("content.xml"))
    hidden = {
        style.get(f"{_STYLE}name")
        for style in content.iter(f"{_STYLE}style")
        if any(part.get(f"{_TABLE}display") == "false" for part in style)
    }
    return [
        Sheet(t.get(f"{_TABLE}name", ""), t.get(f"{_TABLE}style-name") in hidden, partial(_read, t))
        for t in content.iter(f"{_TABLE}table")
    ]


def _read(table: ElementTree.Element, grid: SheetCells) -> None:
    top, merged = 1, []
    for row in table.iter(f"{_TABLE}table-row"):
        left, height = 1, _count(row, "rows-repeated")
        for cell in row:
            value, width = _value(cell), _count(cell, "columns-repeated")
            if str(value).strip():
                for down in range(top, top + height):
                    for across in range(left, left + width):
                        grid.put(down, across, value)
                if (span := _count(cell, "rows-spanned")) > 1:
                    merged.append((top, top + span - 1, left))
            left += width
        top += height
    for corners in merged:
        grid.fill_down(*corners)


def _count(element: ElementTree.Element, what: str) -> int:
    return int(element.get(f"{_TABLE}number-{what}", 1))


def _value(cell: ElementTree.Element) -> object:
    for space in cell.iter(f"{_TEXT}s"):
        space.text = " "
    text = "\n".join("".join(line.itertext()) for line in cell.findall(f"{_TEXT}p"))
    kind, number = cell.get(f"{_OFFICE}value-type"), cell.get(f"{_OFFICE}value")
    if number is not None and not _CODE_OR_ERROR.fullmatch(text):
        return Percent(number) if kind == "percentage" else float(number)
    if kind is None and not text and cell.get(f"{_TABLE}formula"):
        return NOT_COMPUTED
    return cell.get(f"{_OFFICE}date-value", text)
