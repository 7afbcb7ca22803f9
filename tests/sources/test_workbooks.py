"""A workbook gives the answer of the CSV that a spreadsheet would save from it."""

import csv
import io
from pathlib import Path

import openpyxl
import pandas as pd
import pytest

from admit_cli import library
from admit_cli.sources.opening import open_source
from admit_cli.sources.options import Input
from admit_cli.sources.source import Expected
from admit_cli.sources.workbook.sheet import shown_as
from admit_cli.support import limits
from tests.support import TOP, applicants, assert_fits_like, refusal, scored, trained

TABLE = applicants().assign(dept=["Arts"] * 60 + ["Law"] * 60)
SAMPLES = TOP / "tests" / "sources" / "workbooks"


@pytest.fixture
def sheet():
    sheet = openpyxl.Workbook().active
    for row in [list(TABLE), *TABLE.itertuples(index=False)]:
        sheet.append(row)
    return sheet


def saved(sheet):
    sheet.parent.save("book.xlsx")
    return Path("book.xlsx")


def as_percentages(sheet):
    for (cell,) in sheet["A2:A121"]:
        cell.value, cell.number_format = cell.value / 100, "0.0%"
    return saved(sheet)


def test_per_cent_cells(sheet):
    assert_fits_like(trained(as_percentages(sheet)), TABLE)


def test_a_model_that_learnt_fractions_scores_per_cent_cells(sheet):
    fractions = TABLE.assign(exam1=TABLE.exam1 / 100)
    model = trained(fractions)
    pd.testing.assert_frame_equal(
        library.predict(model, as_percentages(sheet)), library.predict(model, fractions)
    )


def test_merged_cells_hidden_sheets_and_far_cells(sheet):
    sheet.merge_cells("D2:D61")
    old = sheet.parent.create_sheet("old", 0)
    old.sheet_state = "hidden"
    for _ in range(20):
        old.append([1, 2, 3])
    sheet["XFD1000000"].number_format = "0%"
    sheet["ZZ900000"] = " "
    assert_fits_like(trained(saved(sheet)), TABLE)


@pytest.mark.parametrize("place", ["A9", "D9"])
@pytest.mark.parametrize(("value", "cause"), [("#REF!", "#REF!"), ("=B9+1", "never computed")])
def test_errors_are_no_gaps(sheet, place, value, cause):
    sheet[place] = value
    message = refusal(saved(sheet))
    assert cause in message and "line 9" in message


def test_ids_keep_their_zeros_and_a_return_stays_in_its_cell(sheet):
    sheet["E1"], sheet["E2"], sheet["E3"] = "id", 7, "a_x000D_b"
    sheet["E2"].number_format = "000"
    rows = list(csv.reader(io.StringIO(scored(trained(TABLE), saved(sheet))[0], newline="")))
    assert (len(rows), rows[1][4], rows[2][4]) == (121, "007", "a\rb")


def test_a_long_string_in_many_cells_is_past_the_limit(sheet, monkeypatch):
    for (cell,) in sheet["E1:E121"]:
        cell.value = "x" * 30_000
    monkeypatch.setattr(limits, "WORKBOOK_BYTES", 1_000_000)
    assert "limit for a workbook" in refusal(saved(sheet))


@pytest.mark.parametrize("name", ["sample.xls", "sample.ods"])
def test_older_and_open_formats(name):
    """The samples are synthetic: a hidden sheet, then four rows with each kind of cell."""
    with open_source(Input(SAMPLES / name), Expected(unnamed=None)) as source:
        (columns,) = source.map(lambda chunk: chunk.words(source.names), "")
    assert [[words.texts[code] for code in words.values] for words in columns] == [
        ["007", "008", "009", "010"],
        ["85%", "42.5%", "7%", "100%"],
        ["Law", "Law", "Arts", "Arts"],
        ["1", "#DIV/0!", "3", "4"],
    ]


@pytest.mark.parametrize(
    ("number_format", "shown"),
    [
        ("00000;@", "07030"),
        ("[$-409]00000", "07030"),
        (r"000\-000", "007-030"),
        ('"S"00', "S7030"),
        ("0.00", 7030),
    ],
)
def test_a_code_is_read_as_it_is_shown(number_format, shown):
    assert shown_as(number_format)(7030.0) == shown
