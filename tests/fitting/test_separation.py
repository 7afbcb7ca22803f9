from types import SimpleNamespace

import numpy as np
import pytest
import statsmodels.api as sm
from hypothesis import assume, given, settings
from hypothesis import strategies as st

from admit_cli.fitting.design import Design
from admit_cli.fitting.firth import firth
from admit_cli.fitting.fit import fit
from admit_cli.fitting.separation import separating_terms
from tests.fitting.oracles import firth_fit, is_separated
from tests.support import applicants, asked, coefficients, notices, refusal, trained


@settings(max_examples=settings().max_examples * 5)
@given(
    st.integers(0, 2**32),
    st.integers(8, 60),
    st.integers(1, 4),
    st.sampled_from([0.5, 2, 6]),
    st.booleans(),
    st.sampled_from(["bfgs", "gd", "newton"]),
)
def test_the_verdict_matches_a_linear_program(seed, rows, columns, steepness, has_ties, solver):
    rng = np.random.default_rng(seed)
    values = rng.normal(size=(rows, columns))
    matrix = np.column_stack([np.ones(rows), values.round() if has_ties else values])
    outcomes = 1 * (matrix @ rng.normal(size=columns + 1) * steepness > rng.logistic(size=rows))
    assume(np.ptp(outcomes) and np.linalg.matrix_rank(matrix) == columns + 1)
    found = fit(Design.from_matrix(matrix, outcomes), np.zeros(columns + 1), solver)
    assert found.converged
    assert bool(found.separators) == is_separated(matrix, outcomes)


@pytest.mark.parametrize("solver", ["bfgs", "gd", "newton"])
@pytest.mark.parametrize("kind", ["complete", "quasi"])
def test_firth_matches_a_plain_implementation(solver, kind):
    table = applicants(60)
    if kind == "complete":
        table["admitted"] = 1 * (table.exam1 + table.exam2 > 130)
    else:
        table.insert(2, "scholar", 1 * ((table.admitted == 1) & (table.index < 12)))
    matrix = np.column_stack([np.ones(60), table.drop(columns="admitted")])
    theta, covariance = firth_fit(matrix, table.admitted)
    model = trained(table, solver=solver, shape="line")
    assert (model.summary.method, model.summary.failure) == ("firth", None)
    np.testing.assert_allclose(list(coefficients(model).values()), theta, rtol=1e-6)
    errors = [c.std_error for c in model.coefficients()]
    np.testing.assert_allclose(errors, np.sqrt(covariance.diagonal()), rtol=1e-5)
    assert ("from exam1 and exam2 (" if kind == "complete" else "from scholar=1 (") in notices(
        model
    )


@pytest.mark.parametrize("level", ["a baseline", "z last"])
def test_one_rare_category_in_a_large_file(level):
    table = applicants(120_000).assign(campus="main")
    table.loc[table.index[table.admitted == 1][:3], "campus"] = level
    model = trained(table, shape="line")
    assert (model.summary.method, model.summary.failure) == ("firth", None)
    assert f"from campus={level} (" in notices(model)
    assert 0.5 < asked(model, 65, 65, level).probability < 0.99


def test_a_large_file_split_by_a_line():
    table = applicants(110_000)
    model = trained(table.assign(admitted=1 * (table.exam1 + table.exam2 > 130.05)))
    assert (model.summary.method, model.summary.failure) == ("firth", None)
    assert model.summary.fitted.accuracy == 1


def test_a_wild_value_on_the_expected_side_is_not_separation():
    table = applicants()
    table.loc[table.admitted.idxmax(), "exam1"] = 1e9
    model = trained(table)
    rest = trained(table[table.exam1 < 1e9])
    assert model.summary.method == "mle"
    assert coefficients(model) == pytest.approx(coefficients(rest))


@pytest.mark.parametrize("flipped", [0, 1])
def test_rows_outside_the_first_round_of_the_linear_program_still_object(flipped, monkeypatch):
    monkeypatch.setattr("admit_cli.fitting.separation.ROWS_PER_ROUND", 3)
    matrix = sm.add_constant(np.random.default_rng(0).normal(size=(300, 2)))
    outcomes = 1 * (matrix @ [0, 1, 1] > 0)
    outcomes[np.argmax(matrix @ [0, 1, 0.5])] -= flipped
    found = separating_terms(Design.from_matrix(matrix, outcomes), np.array([0, 1.0, 0]))
    assert found == (() if flipped else (1, 2))


def test_firth_finds_the_better_of_two_optima():
    rng = np.random.default_rng(8)
    matrix = sm.add_constant(rng.standard_t(4, size=(40, 10)))
    design = Design.from_matrix(matrix, 1 * (matrix @ rng.normal(size=11) > 0))
    from_zero = firth(design, (1,), np.zeros(11))
    assert fit(design, np.zeros(11)).trace[-1] < from_zero.trace[-1] - 0.3


def test_a_failed_linear_program_proves_nothing(monkeypatch):
    failed = SimpleNamespace(status=4, success=False, x=None)
    monkeypatch.setattr("admit_cli.fitting.separation.linprog", lambda *_, **__: failed)
    table = applicants()
    assert "separation" in refusal(table.assign(admitted=1 * (table.exam1 + table.exam2 > 130)))
