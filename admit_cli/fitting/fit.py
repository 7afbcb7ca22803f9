"""Fit by maximum likelihood, or find that there is no maximum and use Firth's fit."""

from admit_cli.fitting.design import Design
from admit_cli.fitting.firth import best_start, firth, sharpened
from admit_cli.fitting.objective import log_loss
from admit_cli.fitting.optimum import NEWTON_ITERATIONS, Fit, approach, as_fit, finish, warm_start
from admit_cli.fitting.separation import separating_terms
from admit_cli.support.arrays import Floats


def fit(
    design: Design,
    ridge: Floats,
    solver: str = "bfgs",
    iterations: int | None = None,
    is_separated: bool = False,
) -> Fit:
    """`iterations` stops the solver early; without it, Newton's method finishes any slow run.

    `is_separated` says that counting has already found a separation.
    """
    start, may_separate = warm_start(design, ridge), not ridge.any()
    # Two quick ways to spare a solver its long march towards infinity.
    if may_separate and start.is_sharp and (separators := separating_terms(design, start.theta)):
        return firth(design, separators, sharpened(design, start.theta))
    if may_separate and is_separated:
        return firth(design, (0,), best_start(design, start.theta))
    objective = log_loss(design, ridge)
    theta, costs = approach(design, objective, start, solver, iterations)
    allowed = NEWTON_ITERATIONS if iterations is None else iterations - len(costs)
    run = finish(design, objective, theta, allowed, watch_for_runaway=may_separate)
    found = as_fit(run, costs)
    # A variance inflated this far means a curvature lost in rounding, which proves nothing.
    is_singular = (found.covariance.diagonal() * run.last.hessian.diagonal()).max() > 1e11
    if not may_separate or (found.converged and not is_singular):
        return found
    if separators := separating_terms(design, found.theta):
        return firth(design, separators, best_start(design, start.theta))
    return found if iterations else as_fit(finish(design, objective, found.theta), found.trace[:-1])
