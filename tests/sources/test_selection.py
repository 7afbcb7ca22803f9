"""Several tables, and the rows chosen from them."""

import io
from functools import partial
from itertools import chain

import numpy as np
import pandas as pd
import pytest
from hypothesis import given
from hypothesis import strategies as st

from admit_cli import library
from admit_cli.sources.frame import open_frame
from admit_cli.sources.options import Input
from admit_cli.sources.repeats import FILTER_BITS, Repeats, marked
from admit_cli.sources.source import Expected
from tests.support import admit, applicants, assert_fits_like, refusal, scored, trained, written

TABLE = applicants(240).assign(dept=["Arts", "Law", "Maths"] * 80)


def test_several_files_are_matched_by_name():
    other = TABLE[100:].iloc[:, ::-1].to_csv(index=False, sep=";", decimal=",")
    model = library.train([written(TABLE[:100], "a.csv"), written(other, "b.csv")])
    assert_fits_like(model, TABLE)
    library.save(model, "admit.joblib")
    found = pd.read_csv(
        io.StringIO(admit("predict", "b.csv", "b.csv").stdout), sep=";", decimal=","
    )
    assert len(found) == 280
    admit("predict", "a.csv", written(TABLE[100:].iloc[:, ::-1], "c.csv"), "--output", "all.csv")
    pd.testing.assert_frame_equal(pd.read_csv("all.csv")[list(TABLE)], TABLE)


def test_a_fault_names_its_own_file():
    broken = TABLE.astype(object)
    broken.loc[5, "exam1"] = "absent"
    assert "b.csv, line 7" in refusal([TABLE, written(broken, "b.csv")], library.train)
    lacking = written(TABLE.drop(columns="dept"), "b.csv")
    assert "b.csv has no column dept" in refusal([TABLE, lacking], library.train)


@pytest.mark.parametrize(
    ("where", "query"),
    [
        (["dept=law"], "dept == 'Law'"),
        (["dept=Law", "DEPT = Arts"], "dept != 'Maths'"),
        (
            ["dept!=Law", "exam1>=50.5", "exam2<90"],
            "dept != 'Law' and exam1 >= 50.5 and exam2 < 90",
        ),
        (["dept>B"], "dept != 'Arts'"),
    ],
)
def test_where(where, query, small_blocks):
    model, expected = trained(TABLE), TABLE.query(query)
    assert_fits_like(trained(TABLE, where=where), expected)
    assert scored(model, TABLE, where=where)[0] == scored(model, expected)[0]
    assert library.predict(model, TABLE, where=where).index.equals(expected.index)


@pytest.mark.parametrize(
    ("where", "said"),
    [
        ("dept=Lwa", 'are "Law"'),
        ("exam1>500", f'"{TABLE.exam1.max()}"'),
        ("dpet=Law", 'did you mean "dept"'),
        ("__import__('os')", "COL=VALUE"),
        ("dept>3", "not a number"),
    ],
)
def test_a_where_that_cannot_be_met(where, said):
    assert said in refusal(TABLE, where=where)


def test_rows_repeated_in_another_layout_count_once():
    numbered = TABLE.assign(id=range(240))
    other = written(numbered.iloc[:, ::-1].to_csv(index=False, sep=";", decimal=","))
    assert_fits_like(library.train([numbered, other]), TABLE)


def test_each_file_is_held_to_the_models_scale():
    other = written(TABLE[:20].assign(exam1=1.5), "b.csv")
    assert "b.csv: exam1" in refusal(
        [TABLE, other], partial(library.forecast, library.train(TABLE))
    )


def test_where_on_codes_and_dates():
    table = TABLE.assign(code=["007", "7", "07"] * 80, sent="31/01/2025")
    assert trained(table, where="code=007", features="exam1").summary.rows == 80
    assert "2025-12-31" in refusal(table, where="sent>01/02/2024")


def test_long_ids_in_several_files_stay_apart():
    table = applicants(100).assign(applicant_id=10**18 + 10_000 * np.arange(100))
    twins = table.assign(applicant_id=table.applicant_id + (table.index >= 10))
    model = library.train([written(table, "a.csv"), written(twins, "b.csv")])
    assert model.summary.rows == 190


@given(st.lists(st.lists(st.integers(0, 40), min_size=1), max_size=8))
def test_repeats_are_found_among_fingerprints_that_nearly_collide(blocks):
    frame = pd.DataFrame({"key": [0, *chain(*blocks)]})
    whole = next(open_frame(frame, Input(frame), Expected(None)).chunks())()
    repeats, kept, start = Repeats(), [], 1
    for keys in blocks:
        chunk = whole.take(np.arange(start, start := start + len(keys)))
        fingerprints = np.array(keys, np.uint64) << np.uint64(63 - FILTER_BITS)
        kept += repeats.fresh(marked(chunk, fingerprints)).frame.key.tolist()
    assert kept == list(dict.fromkeys(chain(*blocks)))


def test_a_day_includes_its_times_and_terms_are_not_ordered_as_text():
    table = TABLE.assign(sent=["2025-03-01 10:00:00", "2025-03-02 09:00:00"] * 120)
    for where in "sent<=2025-03-01", "sent=2025-03-01", "sent>2025-03-01":
        assert trained(table, where=where, ignore="sent").summary.rows == 120
    terms = TABLE.assign(term=["Fall 2025", "Spring 2025"] * 120)
    assert "years as 2025" in refusal(terms, where="term<Fall 2026")
