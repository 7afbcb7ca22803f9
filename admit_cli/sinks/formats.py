"""What a file's suffix asks for, and small tables of Python values in each format."""

import csv
import io
import re
from collections.abc import Iterable, Iterator, Mapping, Sequence
from functools import partial
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import Literal

lazy import pandas as pd
lazy import xlsxwriter

from admit_cli.model.spelling import fold
from admit_cli.model.values import defuse, spelled
from admit_cli.sources.workbook.sheet import Percent
from admit_cli.support.notices import Refusal, option
from admit_cli.support.phrases import listing
lazy from admit_cli.sources.parquet import pyarrow_parquet

# "text" is delimited as the input was.
OutputKind = Literal["table", "text", "csv", "tsv", "json", "xlsx", "parquet"]
Columns = Mapping[str, Sequence[object]]
SHEET_ROWS, CELL_LETTERS = 1_048_576, 32_767  # Excel's limits.
_KINDS: dict[str, OutputKind] = {
    "csv": "csv", "tsv": "tsv", "tab": "tsv", "json": "json", "jsonl": "json", "ndjson": "json",
    "xlsx": "xlsx", "parquet": "parquet", "pq": "parquet",
}  # fmt: skip
_OTHERS = re.compile(
    r"pdf|png|svg|jpe?g|gif|html?|xml|md|tex|ya?ml|rtf|docx?|pptx?|xl[st].?|od[stp]|numbers"
    r"|gz|bz2|xz|zst|zip|7z|tar|tgz|joblib|pkl|pickle|dta|sav|sas7bdat|rds|rdata|feather|arrow"
    r"|h5|db|sqlite|sql"
)


def kind_for(output: Path, asked: str | None) -> OutputKind | None:
    """None where neither the suffix nor the user says."""
    suffix = output.suffix[1:].lower()
    if asked == "table" or (suffix not in _KINDS and _OTHERS.fullmatch(suffix)):
        pictures = (
            f" For a picture, use {option('plot')}." if suffix in ("pdf", "png", "svg") else ""
        )
        raise Refusal(f"{option('output')} writes .csv, .tsv, .jsonl, .xlsx or .parquet.{pictures}")
    if (kind := _KINDS.get(suffix)) == "parquet":
        pyarrow_parquet()
    if kind and asked not in (None, "csv" if kind == "tsv" else kind):
        raise Refusal(f"{output} is not named for {option('format', asked)}. Change one of them.")
    return kind or ("json" if asked == "json" else "text" if asked else None)


def require_a_page(output: Path) -> None:
    suffix = output.suffix[1:].lower()
    if suffix not in ("html", "htm") and (suffix in _KINDS or _OTHERS.fullmatch(suffix)):
        raise Refusal(f"The report is a web page. Name a .html file with {option('output')}.")


def refuse_twins(label: str, names: Iterable[str], added: Iterable[str]) -> None:
    keys = set(map(fold, names))
    if taken := [name for name in added if fold(name) in keys]:
        raise Refusal(
            f"{label} already has {listing(taken)}. Add {option('prefix', 'new_')} or the like."
        )


def written(kind: OutputKind, blocks: Iterable[Columns]) -> bytes:
    """Blocks of rows that have the same columns. A `Percent` is a chance."""
    return {"xlsx": _workbook, "parquet": _parquet}.get(kind, partial(_delimited, kind=kind))(
        blocks
    )


def _delimited(blocks: Iterable[Columns], kind: OutputKind) -> bytes:
    def field(value: object) -> object:
        if isinstance(value, float):
            return f"{value:.6f}" if isinstance(value, Percent) else spelled(round(value, 6))
        return defuse(value) if isinstance(value, str) else value

    text = io.StringIO()
    writer = csv.writer(text, delimiter="\t" if kind == "tsv" else ",", lineterminator="\n")
    writer.writerows(map(field, row) for row in _rows(blocks))
    return text.getvalue().encode(errors="replace")


def _rows(blocks: Iterable[Columns]) -> Iterator[Sequence[object]]:
    for place, block in enumerate(blocks):
        yield from [] if place else [list(block)]
        yield from zip(*block.values(), strict=True)


def _workbook(blocks: Iterable[Columns]) -> bytes:
    with TemporaryDirectory() as folder:
        buffer = io.BytesIO()
        book = xlsxwriter.Workbook(buffer, {"constant_memory": True, "tmpdir": folder})
        sheet, bold = book.add_worksheet(), book.add_format({"bold": True})
        percent = book.add_format({"num_format": "0.0%"})
        sheet.freeze_panes(1, 0)
        for row, values in enumerate(_rows(blocks)):
            for column, value in enumerate(values):
                if value is None:
                    continue
                if not row:
                    sheet.set_column(column, column, min(max(len(str(value)) + 2, 12), 40))
                if isinstance(value, float | int):
                    failed = sheet.write_number(
                        row, column, value, percent if isinstance(value, Percent) else None
                    )
                else:
                    failed = sheet.write_string(row, column, str(value), None if row else bold)
                if failed:
                    raise Refusal(
                        f"Row {row + 1:,} does not fit a sheet, which holds {SHEET_ROWS:,} rows "
                        f"and {CELL_LETTERS:,} letters in a cell. Write a .csv."
                    )
        book.close()
    return buffer.getvalue()


def _parquet(blocks: Iterable[Columns]) -> bytes:
    frame = pd.concat(map(pd.DataFrame, blocks), ignore_index=True)
    for name in frame.select_dtypes(object):  # A column has one type, so a mixed one is text.
        kind = pd.api.types.infer_dtype(frame[name])
        is_long = kind == "integer" and frame[name].dropna().abs().max() >= 2**63
        if is_long or kind in ("mixed", "mixed-integer"):
            frame[name] = frame[name].map(str, na_action="ignore")
    return frame.to_parquet(index=False)
