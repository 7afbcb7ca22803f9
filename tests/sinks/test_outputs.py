"""Each format out, and nothing lost on the way."""

import os
import subprocess
import sys
from functools import partial
from pathlib import Path

import joblib
import openpyxl
import pandas as pd
import pytest

from admit_cli import library
from admit_cli.support.phrases import command
from admit_cli.support.threads import thread_count
from tests.support import ADMIT, SCRIPTS, admit, applicants, asked, on_a_terminal, written

NEW = 'id,note,exam1,exam2\n007,"=1+1\tx",45,85\n008,,absent,70\n'


def test_a_workbook(saved_model):
    admit("predict", written(NEW), "--output", "s.xlsx", code=1)
    sheet = openpyxl.load_workbook("s.xlsx").active
    assert [cell.value for cell in sheet[2]] == [
        "007",
        "=1+1\tx",
        45,
        85,
        pytest.approx(0.679196),
        1,
    ]
    assert [cell.value for cell in sheet[3]] == ["008", None, "absent", 70, None, None]
    assert (sheet["B2"].data_type, sheet["E2"].number_format, sheet.freeze_panes) == (
        "s",
        "0.0%",
        "A2",
    )


@pytest.mark.parametrize("name", ["s.tsv", "s.parquet", "s.jsonl"])
def test_the_suffix_chooses(saved_model, name):
    read = {
        "s.tsv": partial(pd.read_table, dtype={"id": str}),
        "s.parquet": pd.read_parquet,
        "s.jsonl": partial(pd.read_json, lines=True, dtype=False),
    }[name]
    admit("predict", written(NEW), "--output", name, "--explain", code=1)
    found, one = read(name), asked(library.load(saved_model), 45, 85)
    assert (found.id[0], found.note[0]) == ("007", "=1+1\tx")
    assert found.iloc[0, 4:].tolist() == pytest.approx(
        [one.probability, 1, *one.contributions.values()], abs=1e-6
    )
    assert found.iloc[1, 4:].isna().all()
    admit("predict", 45, 85, "--output", name)
    assert read(name).probability[0] == pytest.approx(one.probability, abs=1e-6)


@pytest.mark.parametrize(
    ("mark", "encoding"),
    [("\ufeff", "utf-8"), ("\ufeff", "utf-16-be"), ("", "cp1251"), ("", "utf-8")],
)
def test_a_csv_keeps_its_encoding(saved_model, mark, encoding):
    text = f"{mark}город,exam1,exam2\nЮжный,45,85\n"
    admit("predict", written(text.encode(encoding)), "--output", "s.csv")
    expected = f"{mark}город,exam1,exam2,probability,predicted\nЮжный,45,85,0.679196,1\n"
    assert Path("s.csv").read_bytes() == expected.encode(encoding)


def test_json_lines_keep_their_types_and_no_key_comes_twice(saved_model):
    row = b'{"id": "007", "tags": [1], "exam1": 45, "exam2": 85.0}\n'
    expected = row.decode()[:-2] + ',"probability":0.679196,"predicted":1}\n'
    assert admit("predict", stdin=row).stdout == expected
    assert "--prefix" in admit("predict", stdin=expected.encode(), code=2).stderr


def test_data_is_never_overwritten():
    before = Path(written(applicants(), "d.csv")).read_bytes()
    admit("train", "d.csv")
    admit("predict", 45, 85, "--output", "d.csv", code=2)
    with open(written(before, "e.csv")) as given:
        done = subprocess.run(
            [ADMIT, "report", "-", "--output", "e.csv"], stdin=given, capture_output=True
        )
    assert done.returncode == 2
    assert Path("d.csv").read_bytes() == Path("e.csv").read_bytes() == before
    joblib.dump({"coef": [1.0] * 50}, "other.joblib", compress=3)
    admit("train", "d.csv", "--model", "other.joblib", code=2)


@pytest.mark.skipif(os.name != "posix", reason="needs a POSIX shell")
@pytest.mark.parametrize(
    "script",
    [
        "echo earlier >log; admit predict 45 85 --output /dev/stdout >>log; grep earlier log",
        "admit predict 45 85 >&-; test $? = 2",
        "ln -s loop.csv loop.csv; admit predict 45 85 --output loop.csv; test $? = 2",
        "COLUMNS=0 admit predict 45 85 | grep 67.9",
        "MPLBACKEND=module://absent.backend_inline admit boundary --plot a.png",
    ],
)
def test_odd_surroundings(saved_model, script):
    path = SCRIPTS + os.pathsep + os.environ["PATH"]
    done = subprocess.run(script, shell=True, capture_output=True, env={**os.environ, "PATH": path})
    assert done.returncode == 0 and b"Traceback" not in done.stderr


def test_escapes_stay_inert_on_a_terminal(saved_model):
    shown = on_a_terminal("predict", written("id,exam1,exam2\n\x1b[2J,45,85\n"), "--format", "csv")
    assert "\\x1b[2J,45,85" in shown


def test_suggested_commands_suit_windows(monkeypatch):
    monkeypatch.setattr(sys, "platform", "win32")
    assert command(["--na", "a>5", "c=New York", "x=1"]) == '--na "a>5" "c=New York" x=1'


@pytest.mark.skipif(not hasattr(os, "sched_getaffinity"), reason="needs Linux")
def test_only_the_cores_allowed_are_counted(monkeypatch):
    monkeypatch.delenv("ADMIT_THREADS", raising=False)
    monkeypatch.setattr(os, "sched_getaffinity", lambda _: {0})
    assert thread_count() == 1
