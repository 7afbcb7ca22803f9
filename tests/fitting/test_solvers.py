import numpy as np
import pytest
import statsmodels.api as sm
from scipy.special import expit

from admit_cli.fitting.design import Design
from admit_cli.fitting.objective import log_loss
from admit_cli.fitting.optimum import approach, warm_start
from admit_cli.model.rows import Rows
from admit_cli.support.notices import with_flags
from admit_cli.support.sampling import sample_index
from tests.fitting.oracles import ridge_fit
from tests.support import applicants, asked, assert_fits_like, coefficients, oracle, trained

SOLVERS = ["bfgs", "gd", "newton"]


@pytest.mark.parametrize("solver", SOLVERS)
def test_each_solver_reaches_the_optimum_and_its_cost_falls(solver):
    model = trained(applicants(), solver=solver)
    assert_fits_like(model, applicants())
    trace = model.summary.trace
    assert trace[0] == pytest.approx(np.log(2))
    assert trace[-1] == pytest.approx(model.summary.cost)
    assert (np.diff(trace) < 1e-12).all()


@pytest.mark.parametrize("solver", SOLVERS)
@pytest.mark.parametrize("trap", ["sorted", "periodic", "rare outcome", "rare level"])
def test_a_misleading_sample_does_not_change_a_large_fit(solver, trap):
    table = applicants(110_000)
    if trap == "sorted":
        table = table.sort_values("admitted")
    elif trap == "periodic":
        table["admitted"] = np.where(table.index % 2, table.admitted, 0)
    elif trap == "rare outcome":
        table.loc[table.admitted.cumsum() > 6, "admitted"] = 0
    else:
        table["campus"] = np.where(table.index < 7, "tiny", "main")
        table.loc[:1, "admitted"] = [0, 1]
    assert_fits_like(trained(table, solver=solver, shape="line"), table)


@pytest.mark.parametrize("degree", [1, 3])
@pytest.mark.parametrize(
    ("solver", "scale"), [*((s, True) for s in SOLVERS), ("bfgs", False), ("newton", False)]
)
def test_l2_penalises_standardised_or_raw_terms_but_not_the_intercept(solver, degree, scale):
    table = applicants()
    table[["exam1", "exam2"]] = table[["exam1", "exam2"]] / 40 - 1
    columns = table[["exam1", "exam2"]].to_numpy()
    a, b = ((columns - columns.mean(0)) / columns.std(0) if scale else columns).T
    matrix = np.column_stack([a**i * b ** (n - i) for n in range(degree + 1) for i in range(n + 1)])
    theta, cost = ridge_fit(matrix, table.admitted, 2.0)
    model = trained(table, solver=solver, degree=degree, no_scale=not scale, l2=2.0)
    assert model.summary.cost == pytest.approx(cost, rel=1e-9)
    assert asked(model, *columns[0]).probability == pytest.approx(expit(matrix[0] @ theta))


def test_the_textbook_loop_is_the_textbook_loop():
    table = applicants()
    matrix, theta = np.column_stack([np.ones(120), table.exam1, table.exam2]), np.zeros(3)
    for _ in range(200):
        theta -= 0.0005 * matrix.T @ (expit(matrix @ theta) - table.admitted) / 120
    model = trained(table, solver="gd", no_scale=True, learning_rate=(0.0005,), iterations=200)
    np.testing.assert_allclose(list(coefficients(model).values()), theta)
    assert "still falling" in model.summary.failure
    assert model.covariance is None


def test_each_rate_gets_a_verdict_and_the_lowest_cost_is_the_fit():
    model = trained(applicants(), solver="gd", learning_rate=(0.01, 3, 100), iterations=400)
    runs = model.to_dict()["runs"]
    assert [run["verdict"] for run in runs] == ["still falling", "converged", "diverging"]
    assert [run["cost"] is None for run in runs] == [False, False, True]
    assert_fits_like(model, applicants())


def test_early_rises_are_not_divergence():
    table = applicants()
    (descent,) = trained(
        table, solver="gd", no_scale=True, learning_rate=(0.00095,), iterations=2000
    ).summary.descents
    assert (np.diff(descent.trace) > 0).any() and descent.verdict == "still falling"


def test_a_run_that_overflows_is_diverging():
    model = trained(applicants(), solver="gd", learning_rate=(1000,), l2=50.0)
    assert "diverging" in model.summary.failure
    assert np.isfinite(model.summary.cost)


@pytest.mark.parametrize("solver", ["bfgs", "newton"])
def test_a_fit_stopped_early_is_not_converged(solver):
    summary = trained(applicants(), solver=solver, iterations=2).summary
    assert summary.iterations == 2
    assert "--iterations" in with_flags(summary.failure)


def test_a_start_that_is_worse_than_none_is_dropped():
    table = applicants()
    design = Design.from_matrix(
        sm.add_constant(table[["exam1", "exam2"]].to_numpy()), table.admitted.to_numpy()
    )
    objective, ridge = log_loss(design), np.zeros(3)
    misled = warm_start(design, ridge)._replace(theta=np.array([50.0, 0, 0]))
    theta, costs = approach(design, objective, misled, "bfgs", None)
    assert costs[0] == pytest.approx(120 * np.log(2))
    np.testing.assert_allclose(theta, oracle(table).params, rtol=1e-3)


def test_a_sample_gives_the_whole_files_curvature_for_each_level():
    rng, rows = np.random.default_rng(0), 150_000
    sizes = 1 / np.arange(2, 42) ** 1.5
    campus = rng.choice(40, rows, p=sizes / sizes.sum())
    campus[np.setdiff1d(np.arange(rows), sample_index(rows))[:30]] = 40  # The sample misses it.
    whole = Rows(rng.normal(size=(1, rows)), np.where(campus, campus + 1, 0)[None], 42)
    outcomes = 1 * (rng.random(rows) < expit(whole.numbers[0]))
    design = Design(lambda index: whole.take(np.arange(rows)[index]), outcomes, None, np.ones(42))
    start = warm_start(design, np.zeros(42))
    exact = log_loss(design)(start.theta, True)
    np.testing.assert_allclose(start.point.gradient, exact.gradient)
    ratios = np.linalg.eigvals(start.inverse_hessian.border @ exact.hessian.border)
    assert np.abs(ratios - 1).max() < 0.1
