"""A file as people save it gives the clean file's answer, or a message with the line."""

import bz2
import gzip
import io
import lzma
import sys
import zipfile

import pandas as pd
import pytest

from admit_cli.support import limits
from tests.support import (
    applicants,
    assert_fits_like,
    coefficients,
    notices,
    refusal,
    scored,
    trained,
)

TABLE = applicants()
CLEAN = TABLE.to_csv(index=False, lineterminator="\n")
HEADER, *ROWS = CLEAN.splitlines()


def lines(*parts):
    return "\n".join(parts) + "\n"


def with_line(number, text, base=CLEAN):
    rows = base.splitlines()
    return lines(*rows[: number - 1], text, *rows[number:])


def workbook(**sheets):
    buffer = io.BytesIO()
    with pd.ExcelWriter(buffer, engine="openpyxl") as book:
        for name, table in sheets.items():
            table.to_excel(book, sheet_name=name, index=False, startrow=2)
    return buffer.getvalue()


def zipped(**tables):
    with zipfile.ZipFile(buffer := io.BytesIO(), "w", zipfile.ZIP_DEFLATED) as archive:
        for name, text in tables.items():
            archive.writestr(f"{name}.csv", text)
    return buffer.getvalue()


SAVED = {
    "zip": zipped(intake=CLEAN, readme="About"),
    "bzip2": bz2.compress(CLEAN.encode()),
    "xz": lzma.compress(CLEAN.encode("utf-16")),
    "JSON Lines": TABLE.to_json(orient="records", lines=True),
    "Parquet": TABLE.to_parquet(),
    "joined by cat": lines(HEADER, *ROWS[:70], HEADER, *ROWS[70:]),
    "names in single quotes": lines("'exam1','exam2','admitted'", *ROWS),
    "guarded numbers": lines(HEADER, *('="' + row.replace(",", '",', 1) for row in ROWS)),
    "semicolons": CLEAN.replace(",", ";"),
    "decimal commas": CLEAN.replace(",", ";").replace(".", ","),
    "quoted decimal commas": TABLE.to_csv(index=False, decimal=","),
    "tabs": CLEAN.replace(",", "\t"),
    "tabs and decimal commas": CLEAN.replace(",", "\t").replace(".", ","),
    "pipes": CLEAN.replace(",", " | "),
    "aligned": TABLE.to_string(index=False),
    "spaces after commas": CLEAN.replace(",", ", "),
    "all quoted": TABLE.to_csv(index=False, quoting=1),
    "crlf": CLEAN.replace("\n", "\r\n"),
    "cr": CLEAN.replace("\n", "\r"),
    "mixed line ends": CLEAN.replace("\n", "\r\n", 30).replace("1\n", "1\r"),
    "no last line end": CLEAN.rstrip(),
    "bom": CLEAN.encode("utf-8-sig"),
    "utf-16": CLEAN.encode("utf-16"),
    "utf-16 big-endian": ("\ufeff" + CLEAN).encode("utf-16-be"),
    "gzip": gzip.compress(CLEAN.encode()),
    "workbook": workbook(notes=pd.DataFrame(), intake=TABLE),
    "titles": lines("Autumn intake 2026", "Exported by,Admissions office", "", CLEAN),
    "padded titles": lines("Autumn intake,,", "Rows,120,", ",,", CLEAN),
    "sep line": lines("sep=,", CLEAN),
    "group names above": lines("Scores,Scores,Result", CLEAN),
    "named groups above": lines("Marks,Other marks,Result", CLEAN),
    "R's row numbers": lines(HEADER, *(f"{n},{row}" for n, row in enumerate(ROWS, 1))),
    "cover sheet": workbook(cover=pd.DataFrame({"Intake": ["Autumn"]}), intake=TABLE),
    "blank rows": lines("", HEADER, "", *ROWS[:9], "  ", ",,", '"","",""', *ROWS[9:], ",,,,", ""),
    "trailing separators": CLEAN.replace("\n", ",\n"),
    "some trailing separators": CLEAN.replace("1\n", "1,,\n"),
    "per cent": lines(HEADER, *(row.replace(",", "%,") for row in ROWS)),
    "exponents": TABLE.to_csv(index=False, float_format="%.3E"),
    "outcome as 1.0": TABLE.astype(float).to_csv(index=False),
    "notes with line breaks": TABLE.assign(id='a, b,\n"c"').to_csv(index=False),
    "inch marks": lines("id," + HEADER, *("5'10\"," + row for row in ROWS)),
}


@pytest.mark.parametrize("name", SAVED)
@pytest.mark.parametrize("in_blocks", [False, True])
def test_reads_like_the_clean_file(name, in_blocks, request):
    if in_blocks:
        request.getfixturevalue("small_blocks")
    model = trained(SAVED[name])
    assert model.summary.rows == 120
    assert_fits_like(model, TABLE)


@pytest.mark.parametrize("title", ["", "Autumn intake\n\n"])
def test_no_header(title):
    model = trained(title + lines(*ROWS))
    assert_fits_like(model, TABLE.set_axis(["score1", "score2", "admitted"], axis=1))
    assert_fits_like(trained(title + lines(*ROWS), names=tuple(TABLE)), TABLE)


def test_names_that_are_numbers_or_hold_spaces():
    assert list(coefficients(trained(lines("2025,2026,got_in", *ROWS))))[1:] == ["2025", "2026"]
    aligned = lines("Exam 1   Exam 2   Admitted", *(row.replace(",", "    ") for row in ROWS))
    assert list(coefficients(trained(aligned)))[1:] == ["Exam 1", "Exam 2"]


@pytest.mark.parametrize("encoding", ["utf-8", "cp1252"])
def test_the_first_accent_may_come_late(encoding, small_blocks):
    table = TABLE.assign(city=["Bern"] * 100 + ["Zürich"] * 20)
    assert_fits_like(trained(table.to_csv(index=False).encode(encoding)), table)


def test_other_encodings_by_option():
    table = TABLE.rename(columns={"exam1": "балл"})
    assert_fits_like(trained(table.to_csv(index=False).encode("cp1251"), encoding="cp1251"), table)
    assert "--encoding" in refusal(CLEAN.encode("utf-16-le"))
    assert "line 61" in refusal(with_line(61, "é,1,1").encode("cp1252"), encoding="utf-8")


@pytest.mark.parametrize(
    ("separator", "mark", "grouping"), [(",", ".", ","), (";", ",", "."), (";", ",", "\u202f")]
)
def test_thousands_separators(separator, mark, grouping):
    table = TABLE.assign(exam1=(TABLE.exam1 * 20).round())
    typed = table.assign(exam1=[f"{value:,.0f}".replace(",", grouping) for value in table.exam1])
    assert_fits_like(trained(typed.to_csv(index=False, sep=separator, decimal=mark)), table)


def test_a_number_that_could_be_two_is_asked_about():
    table = (TABLE * [20, 1, 1]).round().astype(int)
    typed = table.assign(exam1=[f"{value:,}" for value in table.exam1])
    assert "--decimal" in refusal(typed)
    assert "--decimal" in refusal(typed.to_csv(index=False, sep=";"))
    assert_fits_like(trained(typed, decimal="."), table)


def test_a_decimal_comma_may_come_late():
    table = applicants(400).round()
    table.loc[390, "exam1"] = 55.5
    text = table.to_csv(index=False, sep="\t", float_format="%g").replace(".", ",")
    assert_fits_like(trained(text), table)


BROKEN = {
    "short": (with_line(90, "50,1"), ["line 90", "2 fields"]),
    "long": (with_line(90, "4,50,60,1"), ["line 90", "4 fields"]),
    "short beside long": (with_line(91, "1,2,3,1", with_line(90, "50,1")), ["line 90"]),
    "short first row": (lines("50,1", *ROWS), ["line 1"]),
    "open quote": (with_line(90, '"50,60,1'), ["line 90", "quote"]),
    "stray quotes": (
        with_line(93, '50",60,1', with_line(90, '"50,60,1')),
        ["line 90", "whole rows"],
    ),
    "twin names": (lines("exam,Exam ,admitted", *ROWS), ["line 1", "two columns"]),
    "word": (with_line(110, "absent,60,1"), ["line 110", "exam1", "--na absent"]),
    "word first": (lines("absent,60,1", *ROWS), ["line 1,", "absent"]),
    "infinity": (with_line(110, "50,-inf,1"), ["line 110", "exam2", "finite"]),
    "true": (with_line(110, "TRUE,60,1"), ["line 110", "TRUE"]),
    "one per cent sign": (with_line(110, "50%,60,1"), ["line 110", "% sign"]),
    "mixed marks": (with_line(110, '"50,5",60,1'), ["line 110", "--decimal"]),
    "units row": (lines(HEADER, "points,points,", *ROWS), ["line 2,", "points"]),
    "totals row": (CLEAN + "Total,7000,60\n", ["line 122", "totals"]),
    "averages row": (CLEAN + "65.1,64.2,0.52\n", ["line 122", "0.52"]),
    "summary under ids": (
        lines("id," + HEADER, *("7," + row for row in ROWS), "Mean,65,64,", "Max,99,99,1"),
        ["line 122", "averages"],
    ),
    "header in another order": (CLEAN + "exam2,exam1,admitted\n", ["line 122", "another order"]),
    "stata": (b"<stata_dta><header>", ["Stata"]),
    "tar": (b"table.csv".ljust(257, b"\0") + b"ustar", ["tar archive"]),
    "two in a zip": (zipped(a=CLEAN, b=CLEAN), ["a.csv and b.csv"]),
    "cut xz": (lzma.compress(CLEAN.encode())[:-30], ["Cannot read"]),
    "a key twice": ('{"a": 1}\n{"a": 1, "a": 2}\n', ["line 2", "each key once"]),
    "broken JSON": ('{"a": 1}\n\n{"a": \n', ["line 3"]),
    "after a blank and a break": (
        lines("id," + HEADER, '"a\nb",1,2,1', "", *("x," + row for row in ROWS), "x,oops,2,1"),
        ["line 125", "oops"],
    ),
    "empty": ("\n\n", ["empty"]),
    "header only": (HEADER, ["no rows"]),
    "cut gzip": (gzip.compress(CLEAN.encode())[:-30], ["Cannot read"]),
    "cut workbook": (workbook(a=TABLE)[:-30], ["workbook"]),
}


@pytest.mark.parametrize("name", BROKEN)
@pytest.mark.parametrize("in_blocks", [False, True])
def test_refuses_and_names_the_cause(name, in_blocks, request):
    if in_blocks:
        request.getfixturevalue("small_blocks")
    content, words = BROKEN[name]
    message = refusal(content)
    assert all(word in message for word in words), message


def test_sheets():
    other = applicants(seed=5)
    book = workbook(autumn=TABLE, spring=other)
    assert "--sheet" in notices(trained(book))
    assert_fits_like(trained(book, sheet="Spring"), other)
    assert_fits_like(trained(book, decimal=",", sep=";"), TABLE)
    assert "autumn or spring" in refusal(book, sheet="summer")


@pytest.mark.parametrize(
    ("encoding", "cities"),
    [
        ("utf-8", ["Ö", "DE"]),
        ("cp1251", ["Москва", "Казань"]),
        ("cp1250", ["Łódź", "Kraków"]),
        ("gbk", ["北京大学", "清华大学"]),
    ],
)
def test_the_encoding_is_guessed_and_a_guess_is_named(encoding, cities):
    model = trained(TABLE.assign(city=cities * 60).to_csv(index=False).encode(encoding))
    assert set(model.schema.columns["city"].levels) == set(cities)
    assert ("--encoding" in notices(model)) == (encoding != "utf-8")


def test_without_pyarrow_the_message_says_how_to_get_it(monkeypatch):
    monkeypatch.setitem(sys.modules, "pyarrow.parquet", None)
    assert "[parquet]" in refusal(SAVED["Parquet"])


def test_limits_on_lines_and_columns():
    assert "line 122: longer" in refusal(CLEAN + "x" * (limits.LINE_BYTES + 1))
    assert "10,000 columns" in refusal(("1," * limits.COLUMNS + "1\n") * 3)
    assert "longer" in refusal(bz2.compress(b"x" * (2 * limits.LINE_BYTES)))


@pytest.mark.parametrize(
    ("level", "encoding"), [("Logroño", "cp1252"), ("東京", "cp932"), ("서울", "cp949")]
)
def test_one_word_among_many_numbers_tells_the_encoding(level, encoding):
    table = TABLE.assign(city=["Bern", level] * 60)
    assert_fits_like(trained(table.to_csv(index=False).encode(encoding)), table)


@pytest.mark.parametrize("odd", ["TRUE", "absent", "18446744073709551615", "7.5", ""])
def test_a_block_reads_the_same_in_pieces(odd, monkeypatch):
    text = lines("exam1,exam2,admitted", *(f"{n % 30},{odd},1" for n in range(60)), *ROWS)
    model = trained(TABLE)
    whole = scored(model, text, extrapolate=True)
    monkeypatch.setattr("admit_cli.sources.csv.parsing.PIECE_CELLS", 20)
    assert scored(model, text, extrapolate=True) == whole
