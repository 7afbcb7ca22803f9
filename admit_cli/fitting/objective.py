"""The functions that the solvers minimise. Costs are sums over applicants, not means."""

from collections.abc import Callable
from typing import NamedTuple

import numpy as np

from admit_cli.fitting.design import Block, Design
from admit_cli.model.arrowhead import Hessian
from admit_cli.model.logistic import Losses
from admit_cli.support.arrays import Floats


class Point(NamedTuple):
    theta: Floats
    cost: float
    gradient: Floats
    hessian: Hessian  # Empty unless it was asked for.

    def penalised(self, ridge: Floats) -> Point:
        """Plus ½·Σ ridge·θ²."""
        hessian = self.hessian.plus(ridge) if len(self.hessian.border) else self.hessian
        cost = self.cost + float(ridge @ self.theta**2) / 2
        return Point(self.theta, cost, self.gradient + ridge * self.theta, hessian)


# From θ, and whether the Hessian is wanted.
Objective = Callable[[Floats, bool], Point]
LONGEST_PULL = 8  # On the log-odds.
SINGLE_PRECISION_UP_TO = 2e6  # Applicants. With more, its rounding could outweigh a weak penalty.
_NO_HESSIAN = Hessian(np.empty(0))


def log_loss(design: Design, ridge: Floats | None = None, is_rough: bool = False) -> Objective:
    """A rough Hessian is for steps from far off. The cost and the gradient are always exact."""

    def evaluate(theta: Floats, with_hessian: bool) -> Point:
        def sums(block: Block) -> tuple[float, Floats, Hessian]:
            rows = block.rows
            losses = block.losses(theta)
            residual, hessian = losses.residual, _NO_HESSIAN
            if with_hessian:
                hessian = (
                    _rough_hessian(design, block, losses)
                    if is_rough
                    else block.gram(block.weigh(losses.curvature))
                )
            return losses.total(block.weights), rows.totals(block.weigh(residual)), hessian

        point = Point(theta, *design.total(sums, is_light=not with_hessian))
        return point if ridge is None else point.penalised(ridge)

    return evaluate


def with_curvatures(design: Design, theta: Floats) -> tuple[Point, Floats]:
    """The log loss, and X'W1: for a term of ones and zeros, that is the Hessian's diagonal."""

    def sums(block: Block) -> tuple[float, Floats, Floats]:
        losses = block.losses(theta)
        gradient, curvatures = (
            block.rows.totals(block.weigh(by_row)) for by_row in (losses.residual, losses.curvature)
        )
        return losses.total(block.weights), gradient, curvatures

    cost, gradient, curvatures = design.total(sums, is_light=True)
    return Point(theta, cost, gradient, _NO_HESSIAN), curvatures


def _rough_hessian(design: Design, block: Block, losses: Losses) -> Hessian:
    # A row that is confidently wrong has almost no curvature, so Newton's step would overshoot.
    weights = block.weigh(np.maximum(losses.curvature, np.abs(losses.residual) / LONGEST_PULL))
    is_single = design.height > 10_000 and design.applicants < SINGLE_PRECISION_UP_TO
    return block.gram(weights.astype(np.float32) if is_single else weights)


def firth_loss(design: Design) -> Objective:
    """The log loss minus ½·log det X'WX, which stays finite on separated data.

    The Hessian given is X'(1 + h)WX: the exact one costs far more, and this one is exact for
    a rare category, the usual cause of separation in a large file.
    """
    plain = log_loss(design)

    def evaluate(theta: Floats, with_hessian: bool) -> Point:
        point = plain(theta, True)
        covariance = point.hessian.inverse

        def sums(block: Block) -> tuple[Floats, Hessian]:
            rows = block.rows
            losses = block.losses(theta)
            curvature = losses.curvature
            leverage = block.weigh(curvature * rows.variances(covariance))
            past_half = np.copysign(0.5 - losses.lesser, losses.log_odds)
            return (
                rows.totals(leverage * past_half),
                block.gram(block.weigh(curvature) + leverage * curvature)
                if with_hessian
                else _NO_HESSIAN,
            )

        pull, hessian = design.total(sums)
        cost = point.cost + covariance.log_determinant() / 2
        return Point(theta, cost, point.gradient + pull, hessian)

    return evaluate


def intercept_loss(design: Design, theta: Floats) -> Objective:
    """The log loss as a function of a shift in the intercept alone."""

    def evaluate(shift: Floats, with_hessian: bool) -> Point:
        def sums(block: Block) -> tuple[float, float, float]:
            losses = Losses.of(block.rows.times(theta) + shift[0], block.outcomes)
            return (
                losses.total(block.weights),
                block.sum(losses.residual),
                block.sum(losses.curvature),
            )

        cost, slope, curvature = design.total(sums)
        return Point(shift, cost, np.array([slope]), Hessian(np.array([[curvature]])))

    return evaluate
