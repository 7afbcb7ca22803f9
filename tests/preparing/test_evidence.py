"""Columns and labels are judged by their values."""

import re
import shlex
from functools import partial

import numpy as np
import pandas as pd
import pytest

from admit_cli import library
from admit_cli.support.notices import Refusal
from tests.support import (
    applicants,
    asked,
    assert_fits_like,
    coefficients,
    notices,
    refusal,
    trained,
    written,
)

TABLE = applicants(400)
rng = np.random.default_rng(5)
SHUFFLED = rng.permutation(400)


@pytest.mark.parametrize(
    ("name", "values", "kind"),
    [
        ("student", ["Yes", "No"] * 200, "category"),
        ("DeptID", [120, 310, 455, 120] * 100, "category"),
        ("area", ["60637"] * 300 + ["07030"] * 100, "category"),
        ("Index", rng.uniform(2, 4, 400).round(2), "number"),
        ("Index", SHUFFLED % 40, "number"),
        ("income", rng.lognormal(15, 1.5, 400).round(), "number"),
        ("Obs", range(400), "id"),
        ("Obs", [*range(200)] * 2, "id"),
        ("Obs", np.sort(rng.permutation(4000)[:400]), "id"),
        ("sent", 20240101 + SHUFFLED % 28, "id"),
        ("Obs", SHUFFLED + 1, "id"),
        ("Matrikel", rng.integers(10**8, 10**9, 400), "id"),
        ("zip", 10_000 + 173 * SHUFFLED, "id"),
        ("applicant_id", SHUFFLED // 5, "id"),
    ],
)
def test_ids_and_codes(name, values, kind, small_blocks):
    schema = trained(TABLE.assign(**{name: values}), shape="line").schema
    assert kind == (
        "category" if name in schema.categories else "number" if name in schema.numbers else "id"
    )
    assert name != "area" or schema.columns[name].levels == ("07030", "60637")


@pytest.mark.parametrize("ids", [range(400), [f"A{n}" for n in SHUFFLED]])
@pytest.mark.parametrize("options", [{}, {"ignore": "id"}])
def test_rows_that_repeat_with_their_id_count_once(ids, options, monkeypatch):
    monkeypatch.setattr("admit_cli.sources.csv.table.HEAD_BYTES", 2000)
    monkeypatch.setattr("admit_cli.sources.csv.cutting.BLOCK_BYTES", 1500)
    twice = TABLE.assign(id=ids).iloc[[*range(400), *SHUFFLED[:150]]]
    model = trained(twice, **options)
    assert_fits_like(model, TABLE)
    assert "150 rows" in notices(model)
    assert (
        library.evaluate(model, written(twice)).rows == library.forecast(model, twice).rows == 400
    )
    assert len(library.predict(model, twice)) == 550


def test_equal_rows_with_no_id_are_applicants():
    assert trained(pd.concat([TABLE, TABLE])).summary.rows == 800


@pytest.mark.parametrize(
    ("scale", "code", "share"),
    [
        ((900, 1600), 0, 0.1),
        ((900, 1600), 0, 0.4),
        ((900, 1600), 0, 0.75),
        ((1, 5), 9, 0.2),
        ((1, 5), -1, 0.2),
        ((1, 5), 999, 0.6),
        ((900, 1600), 1, 0.35),
        ((0, 1), 9, 0.35),
    ],
)
def test_a_gap_code_at_any_share(scale, code, share):
    table = applicants(900)
    score = np.interp(table.exam2, (30, 100), scale).round()
    table["exam2"] = np.where(table.index < 900 * share, code, score)
    assert f"--na exam2={code}" in refusal(table)
    assert trained(table, na=f"exam2={code}").schema.numbers["exam2"].gaps == 900 * share


def test_real_zeros_are_left_alone():
    failed = (TABLE.index % 4 == 0) & (TABLE.admitted == 0)
    table = TABLE.assign(retakes=SHUFFLED % 4, exam2=np.where(failed, 0, 60 + TABLE.exam2 / 4))
    assert trained(table).summary.rows == 400


def test_a_gap_code_belongs_to_its_column():
    table = TABLE.assign(rating=np.where(TABLE.index < 40, 99, SHUFFLED % 5))
    model = trained(table, na="rating=99")
    assert asked(model, 99, 85, 99).to_dict()["values"] == {
        "exam1": 99,
        "exam2": 85,
        "rating": None,
    }
    assert coefficients(trained(table, na="rating>4")) == coefficients(model)
    assert 'did you mean "rating"' in refusal(table, na="ratng=99")


def test_advice_ends_the_matter_in_one_run():
    table = TABLE.copy()
    table.loc[:19, "exam1"], table.loc[20:39, "exam2"] = range(990, 1010), -999
    marks = shlex.split(re.search("add (--na .*) for codes", refusal(table))[1])[1::2]
    assert len(marks) == 2 and trained(table, na=marks).summary.rows == 400
    tickets = [f"PC {n}" if n % 9 == 0 else n % 150 for n in SHUFFLED]
    assert "--ignore ticket" in refusal(TABLE.assign(ticket=tickets))


def test_not_rejected():
    labels = np.where(TABLE.admitted, "Not rejected", "Rejected")
    assert_fits_like(trained(TABLE.assign(admitted=labels)), TABLE)


def test_undecided_and_unnamed_labels_are_left_out_in_training_and_scoring():
    labels = np.where(TABLE.admitted, "Accepted, attending", "Denied")
    labels[:60], labels[60:100] = "Pending", "Waitlisted"
    table, positive = TABLE.assign(admitted=labels), "Accepted, attending"
    model = trained(table, positive=positive)
    assert model.summary.rows == library.evaluate(model, table).rows == 340
    assert 'Left out: "Pending"' in notices(model)
    strict = trained(table, positive=positive, negative="Denied")
    assert_fits_like(strict, TABLE[100:])
    assert library.evaluate(strict, table).rows == 300
    assert library.evaluate(model, table, negative="Denied").rows == 300
    assert '"Deneid"' in refusal(table, partial(library.evaluate, model), negative="Deneid")


def test_the_last_column_is_offered_first():
    table = TABLE.rename(columns={"admitted": "dropout"})
    table.insert(0, "flag", SHUFFLED % 2)
    assert "Add --target dropout" in refusal(table)
    assert trained(table.assign(Chance=table.exam1 / 100)).schema.outcome.column == "Chance"


def test_published_counts():
    rounded = TABLE[["admitted"]].assign(exam1=TABLE.exam1.round(-1))
    counts = rounded.groupby("exam1").admitted.agg(offers="sum", applied="size").reset_index()
    assert "--out-of applied" in refusal(counts, target="offers")
    model = trained(counts, target="offers", out_of="applied")
    assert_fits_like(model, rounded)
    assert library.evaluate(model, counts).overall.admitted == pytest.approx(TABLE.admitted.sum())
    assert library.forecast(model, counts).overall.applicants == 400
    with_rest = counts.assign(rest=counts.applied - counts.offers)
    assert_fits_like(trained(with_rest, target="offers", out_of="applied"), rounded)
    split = counts.assign(rejected=counts.pop("applied") - counts.offers)
    assert_fits_like(trained(split, out_of="offers,rejected"), rounded)
    assert "more than" in refusal(split, target="offers", out_of="rejected")


def test_survey_weights_are_relative():
    weights = np.random.default_rng(1).uniform(200, 800, 400)
    table = TABLE.assign(wt=weights)
    model = trained(table, weight="wt")
    assert_fits_like(model, TABLE, var_weights=weights * weights.sum() / (weights @ weights))
    assert library.evaluate(model, table).overlap.is_training_data


@pytest.mark.parametrize("words", [["none", "sent"], ["closed", "offer", "refused", "deposit"]])
def test_a_near_copy_of_the_outcome_is_left_out(words):
    copy = TABLE.admitted.where(TABLE.index > 1, 1 - TABLE.admitted)
    table = TABLE.assign(stage=np.take(words, (copy + 2 * SHUFFLED) % len(words)))
    assert_fits_like(trained(table), TABLE)
    assert "stage" in trained(table, features="stage,exam1").schema.columns


def test_a_value_that_only_the_admitted_have():
    assert "after the decision" in notices(
        trained(TABLE.assign(enrolled=TABLE.admitted * (SHUFFLED % 2)))
    )


def test_dates_among_the_features_are_asked_about():
    table = TABLE.assign(sent=[f"2026-03-{n % 28 + 1:02}" for n in SHUFFLED])
    assert "--categorical sent" in refusal(table, features="sent,exam1")


@pytest.mark.parametrize("threads", ["1", "3"])
def test_totals_and_averages(threads, small_blocks, monkeypatch):
    monkeypatch.setenv("ADMIT_THREADS", threads)
    table = pd.concat([pd.Series(["Good", "Average"] * 200, name="grade"), TABLE], axis=1)
    assert_fits_like(trained(table), table)
    table.loc[[100, 200], "grade"] = "Total"
    assert "line 102" in refusal(table)
    assert "line 102" in refusal(table.iloc[:, ::-1], ignore="grade")
    for rows in table.iloc[:, ::-1], written(table.iloc[:, ::-1]):
        assert library.forecast(library.train(TABLE), rows).rows == 398


def test_an_empty_outcome_is_named_as_such():
    message = refusal(TABLE.assign(admitted=""), positive="yes")
    assert "is empty" in message and "--positive" not in message


def test_codes_at_both_ends_are_named_together():
    table = applicants(900)
    rating = np.interp(table.exam2, (30, 100), (1, 5)).round()
    table["exam2"] = np.select([table.index < 130, table.index < 260], [9, -1], rating)
    assert "--na exam2=9 --na exam2=-1" in refusal(table)


@pytest.mark.parametrize(
    ("outcome", "values", "otherwise", "said"),
    [
        (0, [f"reason {n}" for n in range(20)], "", "No one with any late was"),
        (1, [500 * n for n in range(1, 21)], 0, "Everyone with late above 0 was"),
    ],
)
def test_columns_filled_in_after_either_decision(outcome, values, otherwise, said):
    table = applicants(400)
    has_one = (table.admitted == outcome) & (table.index % 2 == 0)
    table["late"] = np.where(has_one, np.repeat(values, 20), otherwise)
    assert said in notices(trained(table))


def test_files_on_two_scales_are_asked_about():
    first, second = applicants(seed=1), applicants(seed=2)
    assert library.train([first, second]).summary.rows == 240
    with pytest.raises(Refusal, match="one scale"):
        library.train([first, second.assign(exam1=second.exam1 * 8)])


@pytest.mark.parametrize("every", [2, 3])
def test_two_scales_in_one_column_are_asked_about(every):
    table = applicants(300)
    table.loc[::every, "exam1"] /= 25
    assert "one scale" in refusal(table)
    assert trained(table, keep_outliers=True).summary.rows == 300
