"""The course's three functions, over the objective that `train` minimises."""

import numpy as np
from numpy.typing import ArrayLike

from admit_cli.model import logistic
from admit_cli.support.arrays import Floats
from admit_cli.support.notices import Refusal
lazy from admit_cli.fitting.design import Design
lazy from admit_cli.fitting.objective import Point, log_loss


def sigmoid(z: ArrayLike) -> Floats:
    """1 / (1 + exp(-z)), for a number or an array."""
    return logistic.sigmoid(_numbers("z", z))


def cost(theta: ArrayLike, X: ArrayLike, y: ArrayLike) -> float:
    """The mean log loss. X has a row for each applicant, with any column of ones in it."""
    point, count = _evaluated(theta, X, y)
    return float(point.cost / count)


def gradient(theta: ArrayLike, X: ArrayLike, y: ArrayLike) -> Floats:
    """The derivative of `cost` by each θ, in the shape of θ."""
    point, count = _evaluated(theta, X, y)
    return point.gradient[1:].reshape(np.shape(theta)) / count


def _evaluated(theta: ArrayLike, X: ArrayLike, y: ArrayLike) -> tuple[Point, int]:
    slopes, matrix, outcomes = (
        _numbers("theta", theta).ravel(),
        _numbers("X", X),
        _numbers("y", y).ravel(),
    )
    if matrix.shape != (len(outcomes), len(slopes)) or not len(outcomes):
        raise Refusal(
            f"X has the shape {matrix.shape}, but y and theta need ({len(outcomes)}, "
            f"{len(slopes)}). Does X have its column of ones?"
        )
    if not ((outcomes >= 0) & (outcomes <= 1)).all():
        raise Refusal("y must lie between 0 and 1.")
    # A design has an intercept of its own, which is held at 0 here.
    design = Design.from_matrix(np.insert(matrix, 0, 1, axis=1), outcomes)
    return log_loss(design)(np.insert(slopes, 0, 0), False), len(outcomes)


def _numbers(name: str, values: ArrayLike) -> Floats:
    try:
        return np.asarray(values, np.float64)
    except (TypeError, ValueError) as error:
        raise Refusal(f"{name} must hold numbers: {error}.") from error
