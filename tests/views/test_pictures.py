import base64
import re
from pathlib import Path

import numpy as np
import pytest

from admit_cli import library
from admit_cli.model.plane import choose_plane
from admit_cli.scoring.plotted import MOST_POINTS
from admit_cli.support.notices import Refusal
from admit_cli.views.figures.boundary import figure
from admit_cli.views.terminal.plots import boundary_plot
from tests.support import (
    DATA,
    admit,
    applicants,
    asked,
    coefficients,
    colleges,
    notices,
    trained,
    written,
)


@pytest.mark.parametrize("threshold", [0.5, 0.8])
@pytest.mark.parametrize(("file", "degree"), [("exams", 1), ("curved", 4), ("export", 2)])
def test_the_drawn_boundary_lies_where_the_chance_equals_the_threshold(file, degree, threshold):
    model = trained(DATA / f"{file}.csv", degree=degree, l2=0.1)
    found = library.boundary(model, threshold=threshold)
    points = np.vstack([line.get_xydata() for line in figure(found).axes[0].lines])
    assert len(points) > 50
    held = [f"{name}={value}" for name, value in found.held.items()]
    for x, y in points[::7]:
        words = f"{found.plane.x.name}={x}", f"{found.plane.y.name}={y}", *held
        assert asked(model, *words).probability == pytest.approx(threshold, abs=1e-6)


def test_slope_and_intercept_follow_the_axes():
    model = trained(applicants())
    constant, first, second = coefficients(model).values()
    found = library.boundary(model, x="exam2")
    assert (found.slope, found.intercept) == pytest.approx((-second / first, -constant / first))


def test_one_column_gives_the_crossing_of_the_sigmoid():
    model = trained(applicants(), features=("exam2",))
    found = library.boundary(model, applicants(), threshold=0.7)
    ((crossing,),) = found.curves
    across, up = figure(found).axes[0].lines[0].get_data()
    assert up[80] == pytest.approx(asked(model, across[80]).probability)
    assert "chance of admission" in boundary_plot(found).plain
    assert asked(model, crossing[0]).probability == pytest.approx(0.7)


@pytest.mark.parametrize(
    ("x", "y", "at", "mark"),
    [("region", None, [], []), ("gpa", "GPA", [], []), ("gpa", None, {"gpa": 3}, []),
     (None, None, [], ["3"])],
)  # fmt: skip
def test_senseless_planes_are_refused(x, y, at, mark):
    with pytest.raises(Refusal):
        choose_plane(trained(DATA / "export.csv"), x, y, at, mark)


def test_a_large_file_is_sampled_fairly(small_blocks):
    table = applicants(6000).sort_values("admitted")
    model = trained(table)
    drawn = library.boundary(model, written(table)).applicants
    assert len(drawn.x) == MOST_POINTS and "sample" in drawn.notices[0]
    assert drawn.outcomes.mean() == pytest.approx(table.admitted.mean(), abs=0.04)


@pytest.mark.parametrize("width", [60, 160])
def test_the_terminal_plot_fits_and_has_round_ticks(saved_model, width):
    text = admit(
        "boundary", DATA / "exams.csv", "--mark", "45,85", env={"COLUMNS": str(width)}
    ).stdout
    plot = text.splitlines()[2:]
    assert max(map(len, plot)) <= width and "\x1b" not in text
    assert all(int(tick) % 5 == 0 for tick in re.findall(r"(\S+)┤", text))
    assert {"+", "o", "@"} <= set("".join(line for line in plot if "│" in line))


def test_each_picture_format(saved_model):
    admit("train", DATA / "exams.csv", "--plot", "cost.png")
    admit("evaluate", DATA / "exams.csv", "--plot", "quality.SVG")
    admit("boundary", "--plot", "boundary.pdf")
    admit("boundary", "--plot", "boundary.gif", code=2)
    assert Path("cost.png").read_bytes().startswith(b"\x89PNG")
    assert "AUC" in Path("quality.SVG").read_text(encoding="utf-8")
    assert Path("boundary.pdf").read_bytes().startswith(b"%PDF")


def test_names_stay_text_and_people_stay_out_of_the_report():
    table = applicants().set_axis(["<b>a</b>", "[/b] $x^$ \x1b[2J", "admitted"], axis=1)
    table["who"] = [f"Person{row}x" for row in table.index]
    file = written(table)
    printed = admit("train", file)
    assert "[/b] $x^$ \\x1b[2J" in printed.stdout and "\x1b" not in printed.stdout + printed.stderr
    admit("report", "-", "--output", "r.html", "--by", "who", stdin=Path(file).read_bytes())
    page = Path("r.html").read_text(encoding="utf-8")
    pictures = [base64.b64decode(code).decode() for code in re.findall(r'base64,([^"]+)', page)]
    assert len(pictures) == 4 and "$x^$" in "".join(pictures)
    assert "&lt;b&gt;a" in page and "not merit" in page
    assert not re.search(r"<b>a|Person\d|<script|\x1b", page + "".join(pictures))
    assert "://" not in page


def test_a_scattergram_holds_one_colleges_applicants():
    table, _ = colleges(900, 3)
    table["extra"] = table.test.sample(frac=0.3, random_state=0).to_numpy().tolist() + [None] * 630
    found = library.boundary(library.train(table), table, at={"college": "college 1"}, plot="a.svg")
    assert sorted(found.applicants.x) == sorted(table.gpa[table.college == "college 1"])
    assert found.held["extra"] == "(not given)"
    assert "boundary: college=college 1" in Path("a.svg").read_text(encoding="utf-8")


def test_a_letter_that_no_font_has_is_reported(monkeypatch):
    monkeypatch.setattr("matplotlib.font_manager.findSystemFonts", list)
    model = library.train(applicants().rename(columns={"exam1": "数学"}))
    assert "No installed font" in notices(library.boundary(model, plot="a.png"))
    assert "font" not in notices(library.boundary(model, plot="a.svg"))


def test_effects_are_drawn_and_put_in_words():
    library.save(library.train(colleges(6000)[0]), "admit.joblib")
    assert re.search(r"test .* steep from 5\d to 6\d", admit("show", "--plot", "e.svg").stdout)
    assert "college 1" in Path("e.svg").read_text(encoding="utf-8")
