"""The same applicants, counted again."""

import numpy as np
import pandas as pd
import pytest

from tests.support import applicants, refusal, trained


@pytest.mark.parametrize("spell", ["A{:04}".format, lambda n: 5000 + n])
def test_the_copies_that_a_join_makes_are_asked_about(spell):
    people = applicants(200).assign(applicant_id=list(map(spell, range(200))))
    joined = people.merge(pd.DataFrame({"reader": ["x", "y", "z"]}), how="cross")
    assert "They differ in reader" in refusal(joined.sample(frac=1, random_state=0))
    assert trained(joined, where="reader=x").summary.rows == 200
    assert trained(joined, ignore="applicant_id").summary.rows == 600


def test_one_applicant_at_several_colleges_is_no_copy():
    people = applicants(200).assign(applicant_id=[f"A{n:04}" for n in range(200)])
    table = people.merge(pd.DataFrame({"college": ["x", "y", "z"]}), how="cross")
    table["admitted"] ^= np.random.default_rng(0).random(600) < 0.1
    assert trained(table).summary.rows == 600


@pytest.mark.parametrize(("word", "hidden"), [("Gesamt", 0), ("All departments", 30)])
def test_a_level_that_sums_the_others_is_asked_about(word, hidden):
    table = pd.DataFrame(
        {"dept": [*"ABCABC"], "round": [*"eeelll"], "offers": [30, 12, 41, 22, 9, 35]}
    ).assign(applied=[80, 75, 90, 70, 66, 101])
    sums = table.groupby("round", as_index=False)[["offers", "applied"]].sum().assign(dept=word)
    summed = pd.concat([table, sums.assign(applied=sums.applied + hidden)])
    options = {"target": "offers", "out_of": "applied"}
    assert f'lines 8 and 9: dept "{word}" marks a row of totals' in refusal(summed, **options)
    assert trained(summed, where=f"dept!={word}", **options).summary.applicants == 482
    # The name alone is no evidence.
    assert trained(table.replace({"dept": {"A": word}}), **options).summary.applicants == 482
