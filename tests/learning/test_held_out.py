import numpy as np
import pytest
import statsmodels.api as sm

from admit_cli import library
from admit_cli.fitting import tuning
from tests.fitting.oracles import firth_fit, is_separated, mean_loss, ridge_fit
from tests.support import DATA, applicants, coefficients, notices, trained


def refitted_loss(table, fit):
    columns = table.drop(columns="admitted").to_numpy()
    matrix = sm.add_constant((columns - columns.mean(0)) / columns.std(0))
    outcomes = table.admitted.to_numpy()
    log_odds = [
        matrix[row] @ fit(np.delete(matrix, row, 0), np.delete(outcomes, row))
        for row in range(len(table))
    ]
    return mean_loss(np.array(log_odds), outcomes)


def plain_or_firth(matrix, outcomes):
    if is_separated(matrix, outcomes):
        return firth_fit(matrix, outcomes)[0]
    return sm.Logit(outcomes, matrix).fit(disp=False, maxiter=100).params


@pytest.mark.parametrize("exceptions", [0, 1, 2, 9])
def test_exact_on_small_files_with_firth_on_separated_folds(exceptions):
    table = applicants(50).assign(scholar=0)
    scholars = [
        *table.index[table.admitted == 1][:5],
        *table.index[table.admitted == 0][:exceptions],
    ]
    table.loc[scholars, "scholar"] = 1
    summary = trained(table, shape="line").summary
    assert summary.held_out_method == "exact"
    assert summary.held_out.log_loss == pytest.approx(refitted_loss(table, plain_or_firth))


def test_exact_under_l2():
    expected = refitted_loss(applicants(50), lambda *fold: ridge_fit(*fold, 3.0)[0])
    assert trained(applicants(50), l2=3.0).summary.held_out.log_loss == pytest.approx(expected)


@pytest.mark.parametrize("kind", ["mle", "l2", "firth"])
def test_the_one_step_formula_is_close_on_larger_files(kind, monkeypatch):
    table = applicants(300)
    if kind == "firth":
        table["scholar"] = 1 * ((table.admitted == 1) & (table.index < 30))
    options = {"l2": 5.0 if kind == "l2" else 0.0}
    approximate = trained(table, **options).summary
    monkeypatch.setattr("admit_cli.fitting.folds.ALL_ROWS_UP_TO", 300)
    exact = trained(table, **options).summary
    assert (approximate.method, approximate.held_out_method) == (kind, "one-step")
    optimism = exact.held_out.log_loss - exact.fitted.log_loss
    assert approximate.held_out.log_loss == pytest.approx(
        exact.held_out.log_loss, abs=optimism / 10
    )


@pytest.mark.parametrize("l2", [0, 500])
def test_a_tall_files_own_figures_are_those_of_its_chances(l2):
    table = applicants(110_000)
    model = library.train(table, l2=l2, shape="line")
    theta = list(coefficients(model).values())
    log_odds = sm.add_constant(table[["exam1", "exam2"]].to_numpy()) @ theta
    fitted, held_out = model.summary.fitted, model.summary.held_out
    assert fitted.log_loss == pytest.approx(mean_loss(log_odds, table.admitted), rel=1e-9)
    assert fitted.accuracy == pytest.approx(np.mean((log_odds > 0) == table.admitted))
    assert held_out.log_loss - fitted.log_loss == pytest.approx(3 / len(table), rel=0.1)


def test_a_level_seen_once_is_held_out_as_the_baseline():
    table = applicants(60).assign(campus=["a", "b"] * 29 + ["a", "c"])
    summary = trained(table, shape="line").summary
    matrix = np.column_stack(
        [np.ones(60), table.exam1, table.exam2, table.campus == "b", table.campus == "c"]
    )
    outcomes = table.admitted.to_numpy()
    log_odds = [
        matrix[row] @ firth_fit(np.delete(matrix, row, 0), np.delete(outcomes, row))[0]
        for row in range(59)
    ]
    log_odds.append(matrix[59, :4] @ plain_or_firth(matrix[:59, :4], outcomes[:59]))
    assert summary.held_out.log_loss == pytest.approx(mean_loss(np.array(log_odds), outcomes))


def test_holding_out_the_only_admit_stays_finite():
    table = applicants(60)
    summary = trained(table.assign(admitted=1 * (table.index == 0)), l2=1.0).summary
    assert summary.held_out.log_loss < 2 * summary.baseline.log_loss


def test_auto_takes_the_strength_with_the_lowest_held_out_loss():
    table = applicants(80)
    losses = {s: trained(table, degree=3, l2=s).summary.held_out.log_loss for s in tuning.STRENGTHS}
    assert trained(table, degree=3, l2="auto").summary.l2 == min(losses, key=losses.get)


def test_the_shortcut_for_large_files_chooses_as_well(monkeypatch):
    table = applicants(3000)
    searched = trained(table, degree=3, l2="auto").summary
    monkeypatch.setattr(tuning, "CHEAP_PASS", 0)
    shortcut = trained(table, degree=3, l2="auto").summary
    assert shortcut.held_out.log_loss == pytest.approx(searched.held_out.log_loss, abs=1e-4)


def test_a_curve_is_suggested_only_when_it_helps():
    assert "--shape smooth" in notices(trained(DATA / "curved.csv"))
    assert not any("--shape" in notices(trained(applicants(seed=seed))) for seed in range(20))
