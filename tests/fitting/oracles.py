"""Slow, plain versions of what statsmodels lacks."""

import numpy as np
from scipy.optimize import linprog, minimize
from scipy.special import expit


def is_separated(matrix, outcomes):
    signed = matrix * (2 * np.asarray(outcomes) - 1)[:, None]
    return -linprog(-signed.sum(0), -signed, np.zeros(len(signed)), bounds=(-1, 1)).fun > 1e-6


def mean_loss(log_odds, outcomes):
    return np.mean(np.logaddexp(0, log_odds) - np.asarray(outcomes) * log_odds)


def ridge_fit(matrix, outcomes, strength):
    """θ and the mean cost. The first column is the intercept."""
    outcomes, ridge = np.asarray(outcomes), strength * (np.arange(matrix.shape[1]) > 0)

    def hessian(theta):
        chances = expit(matrix @ theta)
        return (matrix.T * chances * (1 - chances)) @ matrix + np.diag(ridge)

    found = minimize(
        lambda theta: mean_loss(matrix @ theta, outcomes) * len(matrix) + ridge @ theta**2 / 2,
        np.zeros(len(ridge)),
        jac=lambda theta: matrix.T @ (expit(matrix @ theta) - outcomes) + ridge * theta,
        hess=hessian,
        method="trust-exact",
        tol=1e-10,
    )
    return found.x, found.fun / len(matrix)


def firth_fit(matrix, outcomes):
    """θ with the intercept refitted, and the inverse of X'WX before that."""
    outcomes, theta = np.asarray(outcomes), np.zeros(matrix.shape[1])
    for _ in range(5000):
        chances = expit(matrix @ theta)
        weights = chances * (1 - chances)
        covariance = np.linalg.inv((matrix.T * weights) @ matrix)
        leverage = weights * (matrix @ covariance * matrix).sum(1)
        step = covariance @ matrix.T @ (outcomes - chances + leverage * (0.5 - chances)) / 2
        theta += step
        if np.abs(step).max() < 1e-11:
            break
    for _ in range(30):
        chances = expit(matrix @ theta)
        theta[0] += (outcomes - chances).sum() / (chances * (1 - chances)).sum()
    return theta, covariance
