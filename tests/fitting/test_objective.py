import numpy as np
import pytest
import statsmodels.api as sm
from scipy.linalg import block_diag
from statsmodels.tools.numdiff import approx_fprime

from admit_cli.fitting.design import Design
from admit_cli.fitting.objective import firth_loss, log_loss
from admit_cli.model.arrowhead import Arm, Covariance, Hessian
from admit_cli.model.logistic import Losses
from admit_cli.model.own import Own, Places, Tier
from admit_cli.model.rows import Rows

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
    return Design(ROWS.take, OUTCOMES, weights, np.full(WIDTH, 4.0))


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


@pytest.mark.parametrize(("shared", "levels"), [(1, 6), (2, 5), (3, 5)])
def test_the_arrowhead_matches_the_dense_matrix(shared, levels):
    places = Places.of((Tier((0, 3), 1), Tier((1, 2, 4), 3)), WIDTH)
    alone = rng.normal(size=(3 - shared, HEIGHT))
    numbers = np.vstack([np.ones(HEIGHT), ROWS.numbers[: shared - 1], alone])
    rows = ROWS._replace(own=Own(np.arange(HEIGHT) * levels // HEIGHT, numbers, places, shared))
    matrix, vector = rows.matrix(), rng.normal(size=rows.width)
    dense = np.linalg.inv(matrix.T * WEIGHTS @ matrix + np.eye(rows.width))
    covariance = rows.gram(WEIGHTS).plus(np.ones(rows.width)).inverse()
    np.testing.assert_allclose(covariance @ vector, dense @ vector)
    np.testing.assert_allclose(covariance.diagonal(), dense.diagonal())
    shuffled = rng.permutation(HEIGHT)
    variances = rows.take(shuffled).variances(covariance)
    np.testing.assert_allclose(variances, (matrix @ dense * matrix).sum(1)[shuffled])


def test_many_wide_levels_invert_as_their_dense_matrix_does():
    rng, levels, own = np.random.default_rng(0), 25, 23
    shared, blocks = rng.normal(size=(levels * 60, 4)), rng.normal(size=(levels, 60, own))
    links = blocks.mT @ shared.reshape(levels, 60, 4)
    hessian = Hessian(shared.T @ shared, (Arm(links, blocks.mT @ blocks),))
    matrix = np.hstack([shared, block_diag(*blocks)])
    expected, vector = np.linalg.inv(matrix.T @ matrix), rng.normal(size=matrix.shape[1])
    assert hessian.inverse().diagonal() == pytest.approx(expected.diagonal())
    assert hessian.inverse() @ vector == pytest.approx(expected @ vector)


def test_a_few_levels_beside_many_numbers():
    slots = np.array([rng.choice([0, 9, 10], HEIGHT), rng.choice([0, 11], HEIGHT)])
    rows = Rows(rng.normal(size=(8, HEIGHT)), slots, 12)
    matrix = rows.matrix()
    np.testing.assert_allclose(rows.gram(WEIGHTS).border, matrix.T * WEIGHTS @ matrix, atol=1e-9)
