"""Reach the optimum: a warm start, the chosen solver, and Newton's method for the proof."""

from typing import NamedTuple

import numpy as np

from admit_cli.fitting import solvers
from admit_cli.fitting.design import Design
from admit_cli.fitting.objective import Objective, Point, log_loss, with_curvatures
from admit_cli.fitting.solvers import Run, Stop, StopRule, minimise
from admit_cli.model.arrowhead import Covariance, Hessian
from admit_cli.support.arrays import Floats
from admit_cli.support.sampling import SAMPLE_ROWS

NEWTON_ITERATIONS = 200
ROWS_PER_LEVEL = 600
WELL_SAMPLED = 100  # A level's Σp(1 - p) in a sample, from which its share is right to about 5%.
# A step in which no term moves the log-odds further than this leaves an error near its square.
SETTLED = 1e-5
SETTLED_LARGE = 5e-5  # Standard errors keep five digits, and a large file is often spared a pass.
# A fall in the summed cost this small is a step of 1e-5 standard errors.
NEGLIGIBLE = 1e-10


class Fit(NamedTuple):
    theta: Floats
    trace: list[float]
    stop: Stop
    hessian: Hessian  # X'WX plus any ridge.
    covariance: Covariance  # Its inverse.
    # The inverse Hessian of what was minimised: how far one row can pull θ.
    inverse_hessian: Covariance
    # Empty, unless these terms separate the outcomes and the fit is Firth's.
    separators: tuple[int, ...] = ()

    @property
    def converged(self) -> bool:
        return self.stop is Stop.CONVERGED


class Start(NamedTuple):
    theta: Floats
    inverse_hessian: Covariance
    is_sharp: bool = False  # The sample is split almost perfectly.
    point: Point | None = None  # At θ, on all the rows, if that is known already.


def warm_start(design: Design, ridge: Floats) -> Start:
    """θ = 0 on a small file; on a large one, the fit to a sample."""
    # A level costs a sample little, and needs rows of its own there.
    levels = design.level_terms
    size = max(SAMPLE_ROWS, min(ROWS_PER_LEVEL * (len(levels) + 1), design.height // 10))
    sample, zeros = design.thinned(size), np.zeros(design.width)
    share = sample.applicants / design.applicants
    if not design.is_large or not share:
        return Start(zeros, log_loss(design, ridge)(zeros, True).hessian.inverse)
    # A little more ridge keeps a separated sample, or a category that it missed, finite.
    objective = log_loss(sample, ridge * share + 0.1)
    run = minimise(
        objective,
        objective(zeros, True),
        solvers.newton(),
        lambda _, fall: Stop.CONVERGED if fall < design.width else None,
        30,
    )
    rate = np.average(sample.outcomes, weights=sample.weights)
    # Far below the cost of guessing the rate, however rare the outcome.
    is_sharp = run.last.cost < 0.2 * rate * (1 - rate) * sample.applicants
    if (run.last.hessian.diagonal()[levels] > WELL_SAMPLED).all():
        return Start(run.theta, run.last.hessian.inverse * share, bool(is_sharp))
    point, curvatures = with_curvatures(design, run.theta)
    hessian = _raked_hessian(sample, run.theta, curvatures).plus(ridge + 0.001)
    return Start(run.theta, hessian.inverse, bool(is_sharp), point.penalised(ridge))


def _raked_hessian(sample: Design, theta: Floats, curvatures: Floats) -> Hessian:
    """The whole file's, from a sample whose levels are reweighted to the file's `curvatures`.

    A sample has too many of one level and too few of another, which would cost BFGS some passes.
    """
    terms = np.append(0, sample.level_terms)
    wanted, held = curvatures[terms] + 0.001, with_curvatures(sample, theta)[1][terms]
    ratios = wanted / (held + 0.001)
    # No weight makes up for a level that the sample missed, so that goes on the diagonal.
    log_factors, missed = np.zeros((2, sample.width))
    log_factors[terms], missed[terms] = np.log(ratios), wanted - ratios * held
    log_factors[terms[1:]] -= log_factors[0]
    factors = np.concatenate(list(sample.map(lambda block: np.exp(block.rows.times(log_factors)))))
    return log_loss(sample.reweighted(factors), missed)(theta, True).hessian


def approach(
    design: Design, objective: Objective, start: Start, solver: str, iterations: int | None
) -> tuple[Floats, list[float]]:
    """Come close with the chosen solver. Returns θ and the costs before it."""
    point = start.point or objective(start.theta, False)
    if point.cost > design.applicants * np.log(2) * (1 + 1e-9):  # The sample misled us.
        point = objective(np.zeros(design.width), False)
    if solver == "newton":
        return point.theta, []
    method = (solvers.bfgs if solver == "bfgs" else solvers.gradient_descent)(start.inverse_hessian)
    patience = 15 if design.is_large else 500
    run = minimise(objective, point, method, _nearly_settled(design), iterations or patience)
    return run.theta, run.trace if run.stop is Stop.CONVERGED else run.trace[:-1]


def finish(
    design: Design,
    objective: Objective,
    theta: Floats,
    iterations: int = NEWTON_ITERATIONS,
    watch_for_runaway: bool = False,
) -> Run:
    """Newton's last step is also the proof: if it moves no log-odds by as much as 1, the
    residuals that it predicts keep their signs and sum to zero, so no direction separates."""
    rule = settled(design, watch_for_runaway=watch_for_runaway)
    return minimise(objective, objective(theta, True), solvers.newton(), rule, iterations)


def as_fit(run: Run, earlier_costs: list[float]) -> Fit:
    covariance = run.last.hessian.inverse
    return Fit(
        run.theta, earlier_costs + run.trace, run.stop, run.last.hessian, covariance, covariance
    )


def converge(design: Design, ridge: Floats, start: Start, solver: str) -> Fit:
    """A penalised fit by the chosen solver."""
    objective = log_loss(design, ridge)
    theta, costs = approach(design, objective, start, solver, None)
    return as_fit(finish(design, objective, theta), costs)


def refit(design: Design, ridge: Floats, theta: Floats) -> Fit:
    """A penalised fit from a θ that is already close."""
    return as_fit(finish(design, log_loss(design, ridge), theta), [])


def _last_move(design: Design) -> float:
    return SETTLED_LARGE if design.is_large else SETTLED


def settled(design: Design, tighten: float = 1, watch_for_runaway: bool = False) -> StopRule:
    def rule(step: Floats, fall: float) -> Stop | None:
        moves, flat = np.abs(step) * design.extents, abs(fall) < NEGLIGIBLE * tighten**2
        if moves.sum() < 0.1 and (flat or moves.max() < _last_move(design) * tighten):
            return Stop.CONVERGED
        return Stop.RUNAWAY if flat and watch_for_runaway else None

    return rule


def _nearly_settled(design: Design) -> StopRule:
    """Stop when, at the rate that steps are shrinking, Newton's first will also be its last."""
    previous, last_move = 0.0, _last_move(design)

    def rule(step: Floats, fall: float) -> Stop | None:
        nonlocal previous
        move = float((np.abs(step) * design.extents).max())
        is_near = move**2 < last_move * previous and move < 100 * last_move
        previous = move
        # On separated data the steps never shrink, but the fall in cost does.
        return Stop.CONVERGED if is_near or fall < 1e-13 * design.applicants else None

    return rule
