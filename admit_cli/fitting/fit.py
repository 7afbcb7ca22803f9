"""Reach the optimum and prove it, or find that there is none and use Firth's fit."""

from typing import NamedTuple

import numpy as np

from admit_cli.arrays import Floats
from admit_cli.fitting import solvers
from admit_cli.fitting.design import Design
from admit_cli.fitting.objective import Objective, firth_loss, intercept_loss, invert, log_loss
from admit_cli.fitting.separation import pure_levels, separating_terms
from admit_cli.fitting.solvers import Run, Stop, StopRule, minimise

NEWTON_ITERATIONS = 200
# A step in which no term moves the log-odds further than this leaves an error of about its square.
SETTLED = 1e-5
# A fall in the summed cost this small is a step of 1e-5 standard errors.
NEGLIGIBLE = 1e-10


class Fit(NamedTuple):
    theta: Floats
    trace: list[float]
    failure: str | None
    # The inverse of X'WX plus any ridge.
    covariance: Floats
    # The inverse Hessian of what was minimised: how far one row can pull θ.
    flexibility: Floats
    # Empty, unless these terms separate the outcomes and the fit is Firth's.
    separators: tuple[int, ...] = ()


def fit(design: Design, ridge: Floats, solver: str = "bfgs", iterations: int | None = None) -> Fit:
    """`iterations` stops the solver early; without it, Newton's method finishes any slow run."""
    may_separate = not ridge.any()
    if may_separate and (separators := pure_levels(design)):
        return firth(design, separators)
    objective = log_loss(design, ridge)
    theta, trace = _approach(design, objective, ridge, solver, iterations)
    allowed = NEWTON_ITERATIONS if iterations is None else iterations - len(trace)
    run = _newton(design, objective, theta, allowed, watch_for_runaway=may_separate)
    trace += run.trace
    covariance = invert(run.last.hessian)
    # A direction whose curvature is lost in rounding proves nothing.
    blind = (covariance.diagonal() * run.last.hessian.diagonal()).max() > 1e11
    if may_separate and (blind or run.stop is not Stop.CONVERGED):
        if separators := separating_terms(design, run.theta):
            return firth(design, separators)
        if iterations is None:
            run = _newton(design, objective, run.theta, allowed)
            trace += run.trace[1:]
            covariance = invert(run.last.hessian)
    return Fit(run.theta, trace, _failure(run, len(trace) - 1), covariance, covariance)


def refit(design: Design, ridge: Floats, start: Floats) -> Fit:
    """A penalised fit from a θ that is already close."""
    run = _newton(design, log_loss(design, ridge), start, NEWTON_ITERATIONS)
    covariance = invert(run.last.hessian)
    return Fit(run.theta, run.trace, _failure(run, len(run.trace) - 1), covariance, covariance)


def firth(design: Design, separators: tuple[int, ...], start: Floats | None = None) -> Fit:
    """Firth's fit, then the intercept refitted so that the chances add up to the admissions."""
    objective = firth_loss(design)
    theta = _warm_start(design, np.zeros(design.width))[0] if start is None else start
    trace: list[float] = []
    # The objective's Hessian is only a guide, so BFGS corrects it, with a restart if it drifts.
    for _ in range(20):
        point = objective(theta, True)
        flexibility = invert(point.hessian)
        run = minimise(objective, point, solvers.bfgs(flexibility), _settled(design, 1e-2), 25)
        theta, trace = run.theta, trace[:-1] + run.trace
        if run.stop is Stop.CONVERGED:
            break
    covariance = invert(log_loss(design)(theta, True).hessian)
    if start is None:
        flexibility = invert(objective(theta, True).hessian)
    if design.outcomes.min() < design.outcomes.max():
        shifting = intercept_loss(design, theta)
        shift = minimise(
            shifting,
            shifting(np.zeros(1), True),
            solvers.newton(),
            lambda step, _: Stop.CONVERGED if abs(step[0]) < SETTLED else None,
            NEWTON_ITERATIONS,
        )
        theta = np.concatenate([theta[:1] + shift.theta, theta[1:]])
    return Fit(theta, trace, _failure(run, len(trace) - 1), covariance, flexibility, separators)


def _approach(
    design: Design, objective: Objective, ridge: Floats, solver: str, iterations: int | None
) -> tuple[Floats, list[float]]:
    """Come close with the chosen solver. Returns θ and the costs before it."""
    theta, metric = _warm_start(design, ridge)
    start = objective(theta, False)
    if start.cost > design.applicants * np.log(2) * (1 + 1e-9):  # The sample misled us.
        start = objective(np.zeros(design.width), False)
    if solver == "newton":
        return start.theta, []
    method = solvers.bfgs(metric) if solver == "bfgs" else solvers.gradient_descent(metric)
    patience = 15 if design.is_large else 500
    run = minimise(objective, start, method, _nearly_settled(design), iterations or patience)
    return run.theta, run.trace if run.stop is Stop.CONVERGED else run.trace[:-1]


def _warm_start(design: Design, ridge: Floats) -> tuple[Floats, Floats]:
    """A first θ, and a guess at the inverse Hessian: from a sample, if the file is large."""
    sample, zeros = design.sample, np.zeros(design.width)
    share = sample.applicants / design.applicants
    if not design.is_large or not share:
        return zeros, invert(log_loss(design, ridge)(zeros, True).hessian)
    # A little more ridge keeps a separated sample, or a category that it missed, finite.
    objective = log_loss(sample, ridge * share + 0.1)
    run = minimise(
        objective,
        objective(zeros, True),
        solvers.newton(),
        lambda _, fall: Stop.CONVERGED if fall < design.width else None,
        30,
    )
    return run.theta, invert(run.last.hessian) * share


def _newton(
    design: Design,
    objective: Objective,
    theta: Floats,
    iterations: int,
    watch_for_runaway: bool = False,
) -> Run:
    """Newton's last step is also the proof: if it moves no log-odds by as much as 1, the
    residuals that it predicts keep their signs and sum to zero, so no direction separates."""
    rule = _settled(design, watch_for_runaway=watch_for_runaway)
    return minimise(objective, objective(theta, True), solvers.newton(), rule, iterations)


def _nearly_settled(design: Design) -> StopRule:
    """Stop when, at the rate that steps are shrinking, Newton's first will also be its last."""
    previous = 0.0

    def rule(step: Floats, fall: float) -> Stop | None:
        nonlocal previous
        move = float((np.abs(step) * design.extents).max())
        is_near = move**2 < SETTLED / 2 * previous and move < 100 * SETTLED
        previous = move
        # On separated data the steps never shrink, but the fall in cost does.
        return Stop.CONVERGED if is_near or fall < 1e-13 * design.applicants else None

    return rule


def _settled(design: Design, tighten: float = 1, watch_for_runaway: bool = False) -> StopRule:
    def rule(step: Floats, fall: float) -> Stop | None:
        moves, flat = np.abs(step) * design.extents, abs(fall) < NEGLIGIBLE * tighten**2
        if moves.sum() < 0.1 and (flat or moves.max() < SETTLED * tighten):
            return Stop.CONVERGED
        return Stop.RUNAWAY if flat and watch_for_runaway else None

    return rule


def _failure(run: Run, iterations: int) -> str | None:
    if run.stop is Stop.CONVERGED:
        return None
    if run.stop is Stop.LIMIT:
        return f"The cost was still falling after {iterations:,} iterations. Raise --iterations."
    return (
        "No step lowers the cost any further, yet this is not the optimum: the terms are too "
        "nearly dependent. Leave some out with --ignore, or add --l2 1."
    )
