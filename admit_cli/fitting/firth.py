"""Firth's fit, for separated data."""

import numpy as np

from admit_cli.fitting import solvers
from admit_cli.fitting.design import Block, Design
from admit_cli.fitting.objective import firth_loss, intercept_loss, invert, log_loss
from admit_cli.fitting.optimum import NEWTON_ITERATIONS, SETTLED, Fit, settled
from admit_cli.fitting.solvers import Run, Stop, minimise
from admit_cli.support.arrays import Floats
from admit_cli.support.sampling import SAMPLE_ROWS


def firth(design: Design, separators: tuple[int, ...], theta: Floats) -> Fit:
    """Then the intercept is refitted, so that the chances add up to the admissions (FLIC)."""
    run = _descend(design, theta)
    covariance = invert(log_loss(design)(run.theta, True).hessian)
    inverse_hessian = invert(firth_loss(design)(run.theta, True).hessian)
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
    return Fit(theta, run.trace, run.stop, covariance, inverse_hessian, separators)


def sharpened(design: Design, theta: Floats) -> Floats:
    """A better start for a large file that a line splits: only the rows nearest it matter."""

    def margins(block: Block) -> Floats:
        return np.asarray(block.rows.times(theta) * (block.outcomes - 0.5))

    nearest = np.argpartition(np.concatenate(list(design.map(margins))), SAMPLE_ROWS)[:SAMPLE_ROWS]
    closer, whole = _descend(design.subset(nearest), theta).theta, firth_loss(design)
    return closer if whole(closer, False).cost < whole(theta, False).cost else theta


def _descend(design: Design, theta: Floats) -> Run:
    """The objective's Hessian is only a guide, so BFGS corrects it, and restarts if it drifts."""
    objective = firth_loss(design)
    trace: list[float] = []
    for _ in range(20):
        point = objective(theta, True)
        inverse = invert(point.hessian)
        run = minimise(objective, point, solvers.bfgs(inverse), settled(design, 1e-2), 25)
        theta, trace = run.theta, trace[:-1] + run.trace
        # A steep fit leaves few digits in the determinant. What is left to gain is then noise.
        is_noise = (
            run.stop is Stop.STALLED and run.last.gradient @ inverse @ run.last.gradient < 1e-4
        )
        if is_noise or run.stop is Stop.CONVERGED:
            return run._replace(stop=Stop.CONVERGED, trace=trace)
    return run._replace(trace=trace)
