"""When `auto` leaves the line, and what pooled and smooth models then give."""

from pathlib import Path

import numpy as np
import pandas as pd
import pytest
from scipy.special import expit

from admit_cli import library
from admit_cli.model.logistic import logit
from tests.support import (
    applicants,
    asked,
    assert_fits_like,
    colleges,
    needed,
    notices,
    refusal,
    trained,
)


def log_loss(model, table):
    return library.evaluate(model, table).to_dict()["log_loss"]


def test_a_straight_truth_keeps_the_textbook_line():
    table = applicants(3000)
    assert_fits_like(trained(table), table)


def test_a_curved_truth_takes_smooth_and_predicts_new_applicants_better():
    table, _ = colleges(8000)
    past, new = table[:4000], table[4000:]
    model = library.train(past)
    assert (model.summary.shape, model.summary.method) == ("smooth", "learnt")
    assert notices(model).count("--shape line") == 1
    assert log_loss(model, new) < 0.97 * log_loss(library.train(past, shape="line"), new)


def test_a_college_that_rejected_both_applicants_is_no_sure_thing():
    table = applicants(400).assign(college=["a", "b"] * 199 + ["rare"] * 2)
    table.loc[398:, ["exam1", "exam2", "admitted"]] = 31, 31, 0
    model = trained(table)
    assert model.summary.pooled == ("college",)
    rare, usual = (asked(model, 65, 65, college) for college in ("rare", "a"))
    assert abs(rare.probability - usual.probability) < 0.1


def test_a_category_nested_in_another_is_pooled_and_not_cut():
    table = applicants(600).assign(city=list("abcd") * 150, region=list("xxyy") * 150)
    assert "region" in trained(table).summary.pooled


def test_a_new_level_is_scored_only_on_request_and_less_surely():
    model = library.train(colleges()[0], shape="smooth")
    assert "--extrapolate" in refusal(model, lambda m: asked(m, 3, 60, "elsewhere"))
    new, known = (
        asked(model, 3, 60, "elsewhere", extrapolate=True),
        asked(model, 3, 60, "college 1"),
    )
    assert logit(new.high) - logit(new.low) > 2 * (logit(known.high) - logit(known.low))


@pytest.mark.parametrize("solver", ["gd", "newton"])
def test_each_solver_reaches_the_penalised_optimum(solver):
    table, _ = colleges(1500)
    np.testing.assert_allclose(
        library.train(table, solver=solver).theta, library.train(table).theta, atol=1e-6
    )


def test_weights_are_copies_in_a_smooth_fit():
    table, _ = colleges(800, 4)
    weighted = library.train(table.assign(k=2), weight="k", shape="smooth")
    copied = library.train(pd.concat([table, table]), shape="smooth")
    np.testing.assert_allclose(
        *(library.predict(model, table).probability for model in (weighted, copied)), atol=0.02
    )


def test_a_curve_goes_on_straight_past_the_data():
    model = library.train(colleges()[0], shape="smooth")
    top = model.schema.numbers["test"].high
    log_odds = [logit(asked(model, 3, top + d, "college 1").probability) for d in (1, 11, 21)]
    assert np.diff(log_odds, 2) == pytest.approx(0, abs=1e-8)


def test_need_finds_both_crossings_of_a_hump():
    table, rng = applicants(3000), np.random.default_rng(0)
    table["admitted"] = 1 * (rng.random(3000) < expit(2 - ((table.exam1 - 65) / 10) ** 2))
    model = trained(table)
    (found,) = needed(model, ["exam2=60"], 0.5).needs
    assert [found.value, *found.other_crossings] == pytest.approx([50.9, 79.1], abs=2)
    assert asked(model, found.value, 60).probability == pytest.approx(0.5)


def test_the_pushes_add_up_to_the_log_odds():
    model = library.train(colleges(years=range(2020, 2024))[0], shape="smooth")
    answers = [asked(model, gpa, 55, f"college {n}") for gpa, n in ((2.8, 0), (3.4, 5))]
    rests = [logit(a.probability) - sum(a.contributions.values()) for a in answers]
    assert rests[0] == pytest.approx(rests[1])


def test_two_thousand_levels_with_their_own_slopes_make_a_small_file():
    model = library.train(colleges(80_000, 2000)[0], shape="smooth")
    library.save(model, "m.joblib")
    assert model.transform.width > 5000
    assert Path("m.joblib").stat().st_size < 6e6
    assert library.load("m.joblib").to_dict() == model.to_dict()


def test_a_pooled_levels_error_is_that_of_its_difference_from_the_others():
    table = applicants(4000).assign(college=list("abcd") * 1000)
    table["exam1"] += np.tile([0, 20, 40, 60], 1000)
    errors = library.train(table, shape="smooth").to_dict()["std_errors"]
    assert errors["college=b"] < 0.2


def test_correlated_columns_show_a_pair_only_where_there_is_one():
    rng = np.random.default_rng(3)
    columns = 0.6 * rng.normal(size=(30, 20_000)) + 0.8 * rng.normal(size=20_000)
    table = pd.DataFrame(columns.T).add_prefix("x")
    for size, shape in (0, "line"), (0.5, "smooth"):
        chances = expit(
            columns[:4].sum(axis=0) / 3 + size * (columns[0] * columns[1] - columns[2] * columns[3])
        )
        model = library.train(table.assign(admitted=rng.random(20_000) < chances))
        assert model.to_dict()["shape"] == shape


def test_idle_ramps_are_dropped_with_many_rows_too():
    rng = np.random.default_rng(4)
    table = pd.DataFrame(rng.normal(size=(12_000, 2)), columns=["gpa", "test"])
    table["admitted"] = rng.random(12_000) < expit(table.gpa + table.test)
    groups = [term.group for term in library.train(table, shape="smooth").transform.terms]
    assert "curves" in groups
    assert groups.count("ramps") < 2


def test_a_lucky_sample_of_correlated_columns_starts_no_smooth_trial(monkeypatch):
    rng, rows = np.random.default_rng(21), 130_000
    columns = 0.3 * rng.normal(size=(30, rows)) + rng.normal(size=rows)
    table = pd.DataFrame(columns.T).add_prefix("x")
    table["admitted"] = rng.random(rows) < expit(columns[0])
    monkeypatch.setattr("admit_cli.learning.shape.smooth", lambda *_: pytest.fail("It was tried."))
    assert library.train(table).summary.shape == "line"


def test_many_years_do_not_drown_the_signs_of_own_slopes(monkeypatch):
    rng, rows, gains = np.random.default_rng(0), 30_000, []
    college, year = rng.integers(150, size=rows), rng.integers(2005, 2025, rows)
    table = pd.DataFrame({"college": college, "year": year, "score": rng.normal(size=rows)})
    table["admitted"] = rng.random(rows) < expit(rng.normal(1, 0.25, 150)[college] * table.score)
    monkeypatch.setattr(
        "admit_cli.learning.shape._shows_promise", lambda *given: gains.append(given[-1].gain)
    )
    library.train(table, categorical=["college"])
    assert gains[0] > 0.004
