"""The library gives the commands' answers, and leaves its host as it was."""

import csv
import os
import pickle
import re

import matplotlib as mpl
import numpy as np
import pandas as pd
import pytest
import statsmodels.api as sm
import threadpoolctl
from scipy.special import expit

from admit_cli import library
from tests.support import DATA, TOP, admit_json, applicants, coefficients, trained, written

EXPORT = pd.read_csv(DATA / "export.csv", keep_default_na=False, na_values=[""])


def test_each_record_is_the_commands_json():
    file, values = DATA / "exams.csv", {"exam1": 45, "exam2": 85}
    model = library.train(file)
    library.save(model, "admit.joblib")
    records = {
        ("show",): library.load("admit.joblib"),
        ("predict", 45, 85): library.predict(model, values),
        ("need", "exam1=60"): library.need(model, {"exam1": 60}),
        ("evaluate", file): library.evaluate(model, file),
        ("forecast", file, "--seats", 5): library.forecast(model, file, seats=5),
        ("boundary", "--mark", "45,85"): library.boundary(model, mark=values),
    }
    for words, record in records.items():
        assert record.to_dict() == admit_json(*words)
        assert "<p>" in record._repr_html_() and "exam" in repr(record)
        with pytest.raises(AttributeError):
            record.notices = ()


@pytest.mark.parametrize(
    "kinds",
    [{}, {"programme": "category", "test_score": "Int64", "gpa": "Float64", "region": object}],
)
def test_a_frame_gives_the_files_model_and_is_not_changed(kinds):
    frame = EXPORT.astype(kinds).assign(decision=EXPORT.decision == "Admitted")
    before = frame.copy()
    assert coefficients(library.train(frame)) == pytest.approx(
        coefficients(trained(DATA / "export.csv"))
    )
    pd.testing.assert_frame_equal(frame, before)


def test_predictions_keep_the_index_and_name_rows_by_it():
    model = trained(applicants())
    new = pd.DataFrame({"EXAM2": [85, None, 70], "exam1": ["45", 60, "absent"]}, index=[*"cba"])
    found = library.predict(model, new, interval=True)
    one = library.predict(model, new.iloc[0])
    assert found.loc["c"].tolist() == pytest.approx([one.probability, 1, one.low, one.high])
    assert found.loc[["b", "a"]].isna().all(axis=None)
    assert "row a: not scored" in found.attrs["notices"][1]
    assert library.predict(model, new[:0]).shape == (0, 2)


@pytest.mark.parametrize(
    ("options", "words"),
    [
        ({}, "positive="), ({"positive": 2, "solver": "adam"}, "solver= takes bfgs"),
        ({"positive": 2, "degree": 1.5}, "whole number"), ({"targte": "x"}, "no option targte="),
        ({"positive": 2, "l2": -1}, "l2="),
    ],
)  # fmt: skip
def test_a_refusal_names_the_keyword(options, words):
    with pytest.raises(library.Refusal, match=words) as caught:
        library.train(applicants().eval("admitted = admitted + 1"), **options)
    assert "--" not in str(caught.value)
    assert pickle.loads(pickle.dumps(caught.value)).notice.options == caught.value.notice.options


def test_names_stay_text_in_a_notebook():
    model = library.train(applicants().rename(columns={"exam1": "<b>x"}))
    assert "<table>" in model._repr_html_() and "<b>x" not in model._repr_html_()


def test_the_host_is_left_alone_and_nothing_is_printed(small_blocks, capfd):
    def state():
        blas = {pool["filepath"]: pool["num_threads"] for pool in threadpoolctl.threadpool_info()}
        return blas, csv.field_size_limit(), dict(mpl.rcParams), dict(os.environ), np.geterr()

    with threadpoolctl.threadpool_limits(2), mpl.rc_context({"font.size": 31}):
        before = state()
        library.evaluate(trained(applicants()), written(applicants()), plot="quality.svg")
        assert state() == before
    assert capfd.readouterr() == ("", "")


def test_the_courses_functions():
    table = applicants()
    matrix, theta = sm.add_constant(table[["exam1", "exam2"]]), np.array([-6, 0.04, 0.05])
    logit = sm.Logit(table.admitted, matrix)
    assert library.cost(theta, matrix, table.admitted) == pytest.approx(-logit.loglike(theta) / 120)
    slopes = library.gradient(theta[:, None], matrix, table[["admitted"]])
    np.testing.assert_allclose(slopes, -logit.score(theta)[:, None] / 120)
    np.testing.assert_allclose(library.sigmoid([-1e3, 0, 2]), expit([-1e3, 0, 2]))
    with pytest.raises(library.Refusal, match="column of ones"):
        library.cost(theta, table[["exam1", "exam2"]], table.admitted)


def test_the_public_names_are_those_on_the_page():
    import admit_cli

    page = (TOP / "docs" / "library.md").read_text(encoding="utf-8")
    assert set(re.findall(r"\badmit\.(\w+)", page)) - {"joblib"} == set(dir(admit_cli))
    assert all(getattr(admit_cli, name) is getattr(library, name) for name in dir(admit_cli))


def test_leaving_rows_out_does_not_touch_the_callers_frame():
    table = applicants(200).astype(float).assign(campus=["north", "south"] * 100)
    table.loc[3, "admitted"] = table.loc[5, "exam1"] = float("nan")
    before = table.copy(deep=True)
    assert library.train(table).summary.rows == 198
    assert table.equals(before)


def test_a_frame_in_the_other_byte_order():
    table = applicants(100).astype(float)
    swapped = table.astype(table.exam1.dtype.newbyteorder())
    assert library.train(swapped).theta == pytest.approx(library.train(table).theta)
    assert not swapped.exam1.dtype.isnative
