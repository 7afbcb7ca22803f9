"""Gradient descent as the course teaches it: from θ = 0, at a fixed rate."""

from typing import Literal

import numpy as np

from admit_cli.fitting.design import Design
from admit_cli.fitting.objective import log_loss
from admit_cli.fitting.solvers import Stop, fixed_rate, minimise
from admit_cli.model.summary import Descent
from admit_cli.support.arrays import Floats

ITERATIONS = 10_000
# How near the optimum's mean cost counts as having arrived.
ARRIVED = 1e-10


def safe_rate(design: Design, ridge: Floats) -> float:
    """1 over the greatest curvature, which is at θ = 0: every such step lowers the cost."""
    hessian = log_loss(design, ridge)(np.zeros(design.width), True).hessian
    return float(f"{design.applicants / np.linalg.eigvalsh(hessian.border)[-1]:.2g}")


def descend(
    design: Design, ridge: Floats, rate: float, iterations: int, optimum: Floats
) -> tuple[Descent, Floats]:
    """The run, and the θ at which it ended."""
    objective = log_loss(design, ridge)
    step_rate = rate / design.applicants

    def rule(step: Floats, _: float) -> Stop | None:
        return Stop.CONVERGED if np.abs(step).max() < 1e-10 * rate else None

    with np.errstate(over="ignore", invalid="ignore"):
        start = objective(np.zeros(design.width), False)
        run = minimise(objective, start, fixed_rate(step_rate), rule, iterations)
    trace = np.array(run.trace) / design.applicants
    verdict: Literal["converged", "still falling", "diverging"]
    if trace[-1] - objective(optimum, False).cost / design.applicants < ARRIVED:
        verdict = "converged"
    else:
        verdict = "diverging" if run.stop is Stop.STALLED or _swings(trace) else "still falling"
    return Descent(rate, tuple(trace.tolist()), verdict), run.theta


def _swings(trace: Floats) -> bool:
    """Early rises are harmless. Rises to the end, with peaks that do not sink, are not."""
    quarter = max(2, len(trace) // 4)
    late, earlier = trace[-quarter:], trace[-2 * quarter : -quarter]
    if late.min() > trace[0] or trace[-1] > trace[0] * 2:
        return True
    rises = np.diff(trace[-quarter - 1 :]).max() > 1e-12
    return bool(rises and (late.max() > trace[0] or late.max() >= earlier.max(initial=0)))
