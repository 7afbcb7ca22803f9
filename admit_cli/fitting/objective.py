"""The functions that the solvers minimise. Costs are sums over applicants, not means."""

from collections.abc import Callable
from typing import NamedTuple

import numpy as np

from admit_cli.fitting.design import Block, Design
from admit_cli.model.logistic import Losses
from admit_cli.support.arrays import Floats


class Point(NamedTuple):
    theta: Floats
    cost: float
    gradient: Floats
    hessian: Floats  # Empty unless it was asked for.


# From θ, and whether the Hessian is wanted.
Objective = Callable[[Floats, bool], Point]
_NO_HESSIAN = np.empty(0)


def invert(hessian: Floats) -> Floats:
    """The inverse of one Hessian or a stack of them, whatever the units of the terms."""
    scale = np.maximum(np.diagonal(hessian, 0, -2, -1), 1e-200) ** -0.5
    scales = scale[..., None] * scale[..., None, :]
    # A diagonal a few roundings above 1 lets a singular matrix give a huge step, not an error.
    identity = np.eye(hessian.shape[-1], dtype=bool)
    inverse: Floats = np.linalg.inv(np.where(identity, 1 + 2e-15, hessian * scales)) * scales
    return inverse


def log_loss(design: Design, ridge: Floats | None = None) -> Objective:
    """The log loss, plus ½·Σ ridge·θ²."""
    penalty = np.zeros(design.width) if ridge is None else ridge

    def evaluate(theta: Floats, with_hessian: bool) -> Point:
        def sums(block: Block) -> tuple[float, Floats, Floats]:
            rows = block.rows
            losses = Losses.of(rows.times(theta), block.outcomes)
            return (
                block.sum(losses.loss),
                rows.totals(block.weigh(losses.residual)),
                rows.gram(block.weigh(losses.curvature)) if with_hessian else _NO_HESSIAN,
            )

        cost, gradient, hessian = design.total(sums)
        if with_hessian:
            hessian = hessian + np.diag(penalty)
        return Point(
            theta, cost + float(penalty @ theta**2) / 2, gradient + penalty * theta, hessian
        )

    return evaluate


def firth_loss(design: Design) -> Objective:
    """The log loss minus ½·log det X'WX, which stays finite on separated data.

    The Hessian given is X'(1 + h)WX: the exact one costs far more, and this one is exact for
    a rare category, the usual cause of separation in a large file.
    """
    plain = log_loss(design)

    def evaluate(theta: Floats, with_hessian: bool) -> Point:
        point = plain(theta, True)
        covariance = invert(point.hessian)

        def sums(block: Block) -> tuple[Floats, Floats]:
            rows = block.rows
            losses = Losses.of(rows.times(theta), block.outcomes)
            curvature = losses.curvature
            leverage = block.weigh(curvature * rows.variances(covariance))
            past_half = np.copysign(0.5 - losses.lesser, losses.log_odds)
            return (
                rows.totals(leverage * past_half),
                rows.gram(leverage * curvature) if with_hessian else _NO_HESSIAN,
            )

        pull, stiffening = design.total(sums)
        sign, log_determinant = np.linalg.slogdet(point.hessian)
        cost = point.cost - log_determinant / 2 if sign > 0 else np.inf
        hessian = point.hessian + stiffening if with_hessian else _NO_HESSIAN
        return Point(theta, cost, point.gradient + pull, hessian)

    return evaluate


def intercept_loss(design: Design, theta: Floats) -> Objective:
    """The log loss as a function of a shift in the intercept alone."""

    def evaluate(shift: Floats, with_hessian: bool) -> Point:
        def sums(block: Block) -> tuple[float, float, float]:
            losses = Losses.of(block.rows.times(theta) + shift[0], block.outcomes)
            return block.sum(losses.loss), block.sum(losses.residual), block.sum(losses.curvature)

        cost, slope, curvature = design.total(sums)
        return Point(shift, cost, np.array([slope]), np.array([[curvature]]))

    return evaluate
