"""Firth's fit, for separated data."""

import numpy as np

from admit_cli.fitting import solvers
from admit_cli.fitting.design import Block, Design
from admit_cli.fitting.objective import firth_loss, intercept_loss, log_loss
from admit_cli.fitting.optimum import NEWTON_ITERATIONS, SETTLED, Fit, refit, settled
from admit_cli.fitting.solvers import Run, Stop, minimise
from admit_cli.model.arrowhead import Hessian, invert
from admit_cli.model.logistic import sigmoid
from admit_cli.support.arrays import Floats
from admit_cli.support.sampling import SAMPLE_ROWS

START_STRENGTHS = (10, 1, 0.1)
SMALL = 2e8  # Multiplications in a pass that is cheap enough to try more starts.
EXACT_ROWS = 600  # The exact Hessian takes a matrix of rows by rows.


def best_start(design: Design, theta: Floats) -> Floats:
    """Few rows can give the objective several optima, so it is also tried from ridge fits."""
    if design.is_large or design.height * design.width**2 > SMALL:
        return theta
    starts = [theta]
    for strength in START_STRENGTHS:
        starts.append(refit(design, np.full(design.width, strength), starts[-1]).theta)
    costs = np.array([_descend(design, start).trace[-1] for start in starts])
    return starts[np.argmax(costs < costs.min() + 1e-6)]


def firth(design: Design, separators: tuple[int, ...], theta: Floats) -> Fit:
    """Then the intercept is refitted, so that the chances add up to the admissions (FLIC)."""
    run = _descend(design, theta)
    hessian = log_loss(design)(run.theta, True).hessian
    inverse_hessian = firth_loss(design)(run.theta, True).hessian.inverse
    theta = run.theta.copy()
    if design.outcomes.min() < design.outcomes.max():
        objective = intercept_loss(design, run.theta)
        theta[:1] += minimise(
            objective,
            objective(np.zeros(1), True),
            solvers.newton(),
            lambda step, _: Stop.CONVERGED if abs(step[0]) < SETTLED else None,
            NEWTON_ITERATIONS,
        ).theta
    return Fit(theta, run.trace, run.stop, hessian, hessian.inverse, inverse_hessian, separators)


def sharpened(design: Design, theta: Floats) -> Floats:
    """A better start for a large file that a line splits: only the rows nearest it matter."""

    def margins(block: Block) -> Floats:
        return np.asarray(block.rows.times(theta) * (block.outcomes - 0.5))

    nearest = np.argpartition(np.concatenate(list(design.map(margins))), SAMPLE_ROWS)[:SAMPLE_ROWS]
    closer, whole = _descend(design.subset(nearest).remembered(), theta).theta, firth_loss(design)
    return closer if whole(closer, False).cost < whole(theta, False).cost else theta


def _descend(design: Design, theta: Floats) -> Run:
    """The objective's Hessian is only a guide, so BFGS corrects it, and restarts if it drifts."""
    objective = firth_loss(design)
    trace: list[float] = []
    for _ in range(20):
        point = objective(theta, True)
        inverse = (_exact_hessian(design, theta) or point.hessian).inverse
        run = minimise(objective, point, solvers.bfgs(inverse), settled(design, 1e-2), 25)
        theta, trace = run.theta, trace[:-1] + run.trace
        # A steep fit leaves few digits in the determinant. What is left to gain is then noise.
        is_noise = (
            run.stop is Stop.STALLED and run.last.gradient @ (inverse @ run.last.gradient) < 1e-4
        )
        if is_noise or run.stop is Stop.CONVERGED:
            return run._replace(stop=Stop.CONVERGED, trace=trace)
    return run._replace(trace=trace)


def _exact_hessian(design: Design, theta: Floats) -> Hessian | None:
    """None for many rows, or where the objective is not convex."""
    if design.height > EXACT_ROWS or (block := design.block(0, design.height)).rows.own:
        return None
    matrix = block.rows.matrix()
    chances = sigmoid(matrix @ theta)
    curvature = chances * (1 - chances)
    weights = block.weigh(curvature)
    overlaps = matrix @ invert((matrix.T * weights) @ matrix) @ matrix.T
    diagonal = weights * (1 - overlaps.diagonal() * (1 - 6 * curvature) / 2)
    slopes = matrix.T * weights * (1 - 2 * chances)
    hessian = (matrix.T * diagonal) @ matrix + slopes @ overlaps**2 @ slopes.T / 2
    try:
        np.linalg.cholesky(hessian)
    except np.linalg.LinAlgError:
        return None
    return Hessian(hessian)
