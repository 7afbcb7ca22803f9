"""The docs stay true."""

import os
import re
import shutil
import subprocess
from pathlib import Path

import pytest

from admit_cli.support import limits
from docs.generate import PAGE, reference
from tests.support import DATA, SCRIPTS, TOP

PAGES = [TOP / "README.md", TOP / "benchmarks" / "README.md", *sorted((TOP / "docs").glob("*.md"))]


def text_of(page):
    return page.read_text(encoding="utf-8")


def examples(page):
    """Each command in a `console` block, with the lines shown under it."""
    blocks = "".join(re.findall(r"```console\n(.*?)```", text_of(page), re.DOTALL))
    return [example.splitlines() for example in re.split(r"^\$ ", blocks, flags=re.MULTILINE)[1:]]


@pytest.mark.skipif(not shutil.which("bash"), reason="the examples are for a POSIX shell")
@pytest.mark.parametrize("page", [*filter(examples, PAGES)], ids=lambda page: page.name)
def test_the_examples_run_and_print_what_is_shown(page):
    shutil.copytree(DATA, "data")
    os.mkdir("docs")
    for stand_in, source in ("ex2data1.txt", "exams.csv"), ("ex2data2.txt", "curved.csv"):
        rows = [line.split(",") for line in text_of(DATA / source).splitlines()[1:]]
        scale = 1 if source == "exams.csv" else 100
        lines = (f"{float(a) / scale},{float(b) / scale},{y}\n" for a, b, y in rows)
        Path(stand_in).write_text("".join(lines))
    env = {**os.environ, "PATH": SCRIPTS + os.pathsep + os.environ["PATH"], "COLUMNS": "100"}
    for command, *shown in examples(page):
        done = subprocess.run(
            ["bash", "-o", "pipefail", "-c", command],
            capture_output=True,
            encoding="utf-8",
            env=env,
        )
        assert done.returncode == 0, (command, done.stderr)
        printed = [line.rstrip() for line in (done.stdout + done.stderr).splitlines()]
        assert [line for line in shown if line not in printed] == [], command


def test_the_command_reference_matches_the_help():
    assert text_of(PAGE) == reference(), "run `make docs`"


def test_every_limit_is_stated():
    stated = re.findall(r"\| ([\d,e+]+)( MB)? \|", text_of(TOP / "docs" / "limits.md"))
    values = [
        float(number.replace(",", "")) * (limits.MEGABYTE if mb else 1) for number, mb in stated
    ]
    names = [name for name in vars(limits) if name.isupper() and name != "MEGABYTE"]
    assert sorted(values) == sorted(getattr(limits, name) for name in names)


@pytest.mark.parametrize("page", PAGES, ids=lambda page: page.name)
def test_links_lead_somewhere(page):
    targets = re.findall(r"\]\(([^)#]+)", text_of(page))
    assert [target for target in targets if not (page.parent / target).exists()] == []


@pytest.mark.parametrize(
    "page", [p for p in PAGES if "```python" in text_of(p)], ids=lambda page: page.name
)
def test_the_python_examples_run(page):
    shutil.copytree(DATA, "data")
    code = "".join(re.findall(r"```python\n(.*?)```", text_of(page), re.DOTALL))
    assert "assert" in code
    exec(code, {})
