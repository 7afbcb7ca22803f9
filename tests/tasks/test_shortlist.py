"""One applicant's list, and the rest of a counsellor's work."""

import re
from dataclasses import replace
from pathlib import Path

import numpy as np
import pytest

from admit_cli import library
from tests.support import (
    admit,
    admit_json,
    applicants,
    asked,
    coefficients,
    colleges,
    notices,
    on_a_terminal,
    refusal,
    trained,
    written,
)

TABLE = colleges(3000, 30)[0]
TABLE.loc[:2, "college"] = "Tiny Hall"


@pytest.fixture(scope="module")
def model():
    return library.train(TABLE)


def test_each_line_is_that_levels_answer_likeliest_first(model):
    each = library.predict(model, {"gpa": 3.2, "test": 62}, each="college").each
    assert len(each) == 31 and list(each) == sorted(each, key=lambda n: -each[n].probability)
    for level, entry in each.items():
        one, own = asked(model, 3.2, 62, level), TABLE.admitted[TABLE.college == level]
        assert entry[:3] == pytest.approx((one.probability, one.low, one.high))
        assert entry[4:] == ((len(own), own.sum()) if len(own) >= 5 else (None, None))
        assert (entry.band == "safety") == (one.probability >= 0.75 and one.low > 0.5)
        assert (entry.band == "reach") == (one.probability < 0.25)


def test_a_short_list_from_the_command_line(model):
    library.save(model, "admit.joblib")
    words = "predict", 3.2, 62, "college=tiny hall", "college=college 3"
    assert "fewer than five" in admit(*words, "--plot", "list.svg").stdout
    assert "Tiny Hall" in Path("list.svg").read_text(encoding="utf-8")
    header, *rows = admit(*words, "--format", "csv").stdout.splitlines()
    assert (header, len(rows)) == ("college,probability,low,high,band,applicants,admitted", 2)


def test_an_answer_says_what_it_rests_on(model):
    count = (TABLE.college == "college 3").sum()
    assert f"{count} of them with college=college 3" in repr(asked(model, 3, 60, "college 3"))


def test_near_misses(model):
    assert 'mean "Tiny Hall"' in refusal(model, lambda m: asked(m, 3, 60, "college=Tiny"))
    assert 'mean "college"' in refusal(model, lambda m: asked(m, 3, 60, "colege=Tiny Hall"))


def test_many_levels_fit_a_screen_and_no_word_is_broken(model):
    long = "Llanfairpwllgwyngyllgogerychwyrndrobwll"
    file = written(TABLE.replace("college 3", long))
    done = admit("train", file, env={"COLUMNS": "80"})
    assert len((done.stdout + done.stderr).splitlines()) < 30
    assert f"college={long}" in admit("show", "--all", env={"COLUMNS": "40"}).stdout


def test_a_terminal_is_asked_for_each_value(saved_model):
    shown = on_a_terminal("predict", keys=b"450\n45\n85\n")
    assert shown.count("exam1 (31.6 to 98.9): ") == 2 and "67.9%" in shown


def test_small_courtesies(saved_model):
    assert "Reading the table:" in admit("predict", "-h").stdout
    assert admit_json("need", "exam1=60", "--chance", "80%")["chance"] == 0.8
    assert "--model admit.joblib" in admit("predict", "admit.joblib", code=2).stderr


def test_odds_ratios_are_for_a_sensible_step():
    model = trained(applicants().assign(exam1=lambda table: table.exam1 * 12))
    odds = np.exp(100 * coefficients(model)["exam1"])
    assert re.search(rf"exam1 .* 100 +{odds:.2f}", repr(model))


def test_another_outcome_goes_by_its_own_name():
    table = applicants().rename(columns={"admitted": "enrolled"})
    model = trained(table)
    verbs = library.evaluate, library.forecast, library.boundary
    for record in model, asked(model, 45, 85), *(verb(model, table) for verb in verbs):
        assert "enrolled" in repr(record) and not re.search("admi[ts]{2}|reject", repr(record))


def test_a_new_level_has_no_past_applicants():
    model = library.train(colleges()[0], shape="smooth")
    values = {"gpa": 3, "test": 60, "college": ["college 1", "Nowhere"]}
    found = library.predict(model, values, extrapolate=True)
    assert found.each["Nowhere"].applicants == 0 and "fewer than" not in repr(found)


def test_a_certain_chance_without_an_interval_is_a_safety():
    table = applicants().assign(campus=["east", "west"] * 60)
    model = library.train(table.assign(admitted=table.exam1 + table.exam2 > 130), shape="line")
    summary = model.summary._replace(nearly_separated=True)
    model = replace(model, covariance=model.covariance * 100, summary=summary)
    found = library.predict(model, {"exam1": 95, "exam2": 95}, each="campus")
    assert {(entry.low, entry.band) for entry in found.each.values()} == {(None, "safety")}
    assert "No interval" in notices(found)
