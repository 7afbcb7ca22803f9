import numpy as np
import pytest
import statsmodels.api as sm
from hypothesis import given
from hypothesis import strategies as st
from scipy.linalg import block_diag
from statsmodels.tools.numdiff import approx_fprime

from admit_cli.fitting.design import Design
from admit_cli.fitting.gram import gram
from admit_cli.fitting.objective import firth_loss, log_loss
from admit_cli.model.arrowhead import Arm, Covariance, Hessian
from admit_cli.model.logistic import Losses
from admit_cli.model.own import Own, Places, Tier
from admit_cli.model.rows import Rows
from admit_cli.model.terms import Steps

rng = np.random.default_rng(1)
HEIGHT, WIDTH = 300, 8
ROWS = Rows(
    rng.normal(size=(2, HEIGHT)),
    np.array([rng.choice([0, 3, 4], HEIGHT), rng.choice([0, 5, 6, 7], HEIGHT)]),
    WIDTH,
)
OUTCOMES = rng.integers(2, size=HEIGHT)
WEIGHTS = rng.uniform(0.5, 3, HEIGHT)
THETA = rng.normal(size=WIDTH) / 2


def design(weights=None):
    places = np.arange(HEIGHT)
    return Design(lambda index: ROWS.take(places[index]), OUTCOMES, weights, np.full(WIDTH, 4.0))


def test_cost_gradient_and_hessian_match_statsmodels(small_blocks):
    logit = sm.Logit(OUTCOMES, ROWS.matrix())
    point = log_loss(design())(THETA, True)
    assert point.cost == pytest.approx(-logit.loglike(THETA))
    np.testing.assert_allclose(point.gradient, -logit.score(THETA))
    np.testing.assert_allclose(point.hessian.border, -logit.hessian(THETA))


def test_weighted_and_penalised_derivatives_match_finite_differences():
    objective = log_loss(design(WEIGHTS), np.arange(WIDTH) / 2)
    point = objective(THETA, True)
    gradient = approx_fprime(THETA, lambda theta: objective(theta, False).cost, centered=True)
    hessian = approx_fprime(THETA, lambda theta: objective(theta, False).gradient, centered=True)
    np.testing.assert_allclose(point.gradient, gradient, atol=1e-5)
    np.testing.assert_allclose(point.hessian.border, hessian, atol=1e-5)


def test_firth_gradient_matches_finite_differences():
    objective = firth_loss(design(WEIGHTS))
    gradient = approx_fprime(THETA, lambda theta: objective(theta, False).cost, centered=True)
    np.testing.assert_allclose(objective(THETA, False).gradient, gradient, atol=1e-5)


def test_products_over_categories_match_the_dense_matrix():
    matrix, covariance = ROWS.matrix(), np.cov(rng.normal(size=(WIDTH, 20)))
    groups = np.arange(HEIGHT) % 3
    np.testing.assert_allclose(
        ROWS.variances(Covariance(covariance)), (matrix @ covariance * matrix).sum(1)
    )
    np.testing.assert_allclose(
        ROWS.totals_by(groups, 3, WEIGHTS), np.eye(3)[groups].T * WEIGHTS @ matrix
    )


def test_extreme_log_odds_neither_overflow_nor_round_away():
    with np.errstate(over="raise", invalid="raise"):
        losses = Losses.of(np.array([-1e4, 1e4, 50.0]), np.array([1, 0, 1]))
        np.testing.assert_allclose(losses.loss, [1e4, 1e4, np.exp(-50)])
        np.testing.assert_allclose(losses.residual, [-1, 1, -np.exp(-50)])


def own_rows(rng, periods, own_numbers, is_sorted=True):
    """Beside two numbers and two categories, levels of three tiers, and one with no terms."""
    shared = np.vstack([np.ones(periods), rng.normal(size=(periods - 1, periods))])
    widths = 1, periods + own_numbers // 2, periods + own_numbers
    tiers = tuple(map(Tier, [(0, 3), (1, 5), (2, 4, 6)], widths, strict=False))
    cells = rng.integers(8 * periods, size=HEIGHT)
    codes, period = np.divmod(np.sort(cells) if is_sorted else cells, periods)
    border, numbers = WIDTH + periods - 1, rng.normal(size=(own_numbers, HEIGHT))
    own = Own(codes, period, shared, numbers, Places.of(tiers, border))
    return Rows(ROWS.numbers, np.where(ROWS.slots, ROWS.slots + periods - 1, 0), border, own)


@given(st.integers(0, 99), st.integers(1, 5), st.integers(0, 4), st.booleans())
def test_products_over_own_terms_match_the_dense_matrix(seed, periods, own_numbers, is_sorted):
    rng = np.random.default_rng(seed)
    rows = own_rows(rng, periods, own_numbers, is_sorted)
    matrix, vector = rows.matrix(), rng.normal(size=rows.width)
    dense = np.linalg.inv(matrix.T * WEIGHTS @ matrix + np.eye(rows.width))
    np.testing.assert_allclose(rows.times(vector), matrix @ vector, atol=1e-9)
    np.testing.assert_allclose(rows.totals(WEIGHTS), WEIGHTS @ matrix, atol=1e-9)
    cut = rng.integers(1, HEIGHT)
    hessian = gram(rows.take(np.arange(cut)), WEIGHTS[:cut])
    hessian += gram(rows.take(np.arange(cut, HEIGHT)), WEIGHTS[cut:], is_part=True)
    covariance = hessian.plus(np.ones(rows.width)).inverse
    np.testing.assert_allclose(covariance @ vector, dense @ vector, atol=1e-9)
    np.testing.assert_allclose(covariance.diagonal(), dense.diagonal())
    shuffled = rng.permutation(HEIGHT)
    with pytest.MonkeyPatch.context() as patch:
        patch.setattr("admit_cli.model.rows.CACHED_ROWS", cut)
        variances = rows.take(shuffled).variances(covariance)
    np.testing.assert_allclose(variances, (matrix @ dense * matrix).sum(1)[shuffled])


@pytest.mark.parametrize("border", [4, 611])
def test_many_wide_levels_invert_as_their_dense_matrix_does(border):
    rng, levels, own = np.random.default_rng(0), 25, 23
    shared, blocks = rng.normal(size=(levels * 60, border)), rng.normal(size=(levels, 60, own))
    links = blocks.mT @ shared.reshape(levels, 60, border)
    hessian = Hessian(shared.T @ shared, (Arm(links, blocks.mT @ blocks),))
    matrix = np.hstack([shared, block_diag(*blocks)])
    expected, vector = np.linalg.inv(matrix.T @ matrix), rng.normal(size=matrix.shape[1])
    assert hessian.inverse.diagonal() == pytest.approx(expected.diagonal())
    assert hessian.inverse @ vector == pytest.approx(expected @ vector)


def test_a_few_levels_beside_many_numbers():
    slots = np.array([rng.choice([0, 9, 10], HEIGHT), rng.choice([0, 11], HEIGHT)])
    rows = Rows(rng.normal(size=(8, HEIGHT)), slots, 12)
    matrix = rows.matrix()
    np.testing.assert_allclose(gram(rows, WEIGHTS).border, matrix.T * WEIGHTS @ matrix, atol=1e-9)


@given(st.lists(st.integers(1990, 2030), min_size=2, max_size=9, unique=True))
def test_steps_looked_up_by_period_are_the_steps_of_any_year(years):
    steps, asked = Steps("year", tuple(sorted(years))), np.arange(1985, 2036)
    expected = np.ones((len(years), len(asked)))
    steps.encode(asked, expected[1:])
    np.testing.assert_array_equal(steps.by_period()[:, steps.periods(asked)], expected)
