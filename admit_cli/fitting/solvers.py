"""BFGS, gradient descent and Newton's method: three directions for one loop."""

from collections.abc import Callable
from enum import Enum, auto
from typing import NamedTuple

import numpy as np

from admit_cli.fitting.objective import Objective, Point
from admit_cli.model.arrowhead import Covariance
from admit_cli.support.arrays import Floats


class Stop(Enum):
    CONVERGED = auto()
    RUNAWAY = auto()  # The cost has stopped falling, but θ has not stopped moving.
    STALLED = auto()
    LIMIT = auto()


class Method(NamedTuple):
    # The step to try, from the current point and the one before it.
    direction: Callable[[Point, Point | None], Floats]
    needs_hessian: bool = False
    searches: bool = True


class Run(NamedTuple):
    theta: Floats
    stop: Stop
    trace: list[float]  # The cost at the start, and after each iteration.
    last: Point  # The last point evaluated. A converged θ is one tiny step further.


# Whether to stop, given the step proposed and the fall in cost that its slope promises.
StopRule = Callable[[Floats, float], Stop | None]


def newton() -> Method:
    return Method(lambda point, _: point.hessian.inverse @ -point.gradient, needs_hessian=True)


def bfgs(inverse_hessian: Covariance) -> Method:
    """By the two-loop recursion over every update, so that no dense matrix is needed."""
    updates: list[tuple[Floats, Floats, float]] = []

    def direction(point: Point, previous: Point | None) -> Floats:
        if previous is not None:
            moved, change = point.theta - previous.theta, point.gradient - previous.gradient
            if (curvature := float(moved @ change)) > 0:
                updates.append((moved, change, curvature))
        step, shares = -point.gradient, []
        for moved, change, curvature in reversed(updates):
            shares.append(moved @ step / curvature)
            step = step - shares[-1] * change
        step = inverse_hessian @ step
        for moved, change, curvature in updates:
            step = step + (shares.pop() - change @ step / curvature) * moved
        return step

    return Method(direction)


def gradient_descent(metric: Covariance) -> Method:
    """Steepest descent on columns decorrelated by `metric`, with Barzilai-Borwein step lengths."""

    def direction(point: Point, previous: Point | None) -> Floats:
        rate = 1.0
        if previous is not None:
            moved, change = point.theta - previous.theta, point.gradient - previous.gradient
            if moved @ change > 0:
                rate = float(moved @ change / (change @ (metric @ change)))
        return -rate * (metric @ point.gradient)

    return Method(direction)


def fixed_rate(rate: float) -> Method:
    return Method(lambda point, _: -rate * point.gradient, searches=False)


def minimise(
    objective: Objective, start: Point, method: Method, rule: StopRule, iterations: int
) -> Run:
    point, previous, trace = start, None, [start.cost]
    while True:
        step = method.direction(point, previous)
        if stop := rule(step, float(-point.gradient @ step)):
            return Run(
                point.theta + step if stop is Stop.CONVERGED else point.theta, stop, trace, point
            )
        if len(trace) > iterations:
            return Run(point.theta, Stop.LIMIT, trace, point)
        following = _advance(objective, point, step, method)
        if following is None:
            return Run(point.theta, Stop.STALLED, trace, point)
        previous, point = point, following
        trace.append(point.cost)


def _advance(objective: Objective, point: Point, step: Floats, method: Method) -> Point | None:
    """Shorten the step until it lowers the cost."""
    for _ in range(30):
        slope = point.gradient @ step
        trial = objective(point.theta + step, method.needs_hessian)
        if not method.searches:
            return trial if np.isfinite(trial.cost) else None
        rise = trial.cost - point.cost
        # Near the optimum rounding hides the fall in cost, but not the fall in slope.
        level = abs(rise) <= 1e-12 * abs(point.cost)
        if abs(trial.gradient @ step) < -slope if level else rise <= 1e-4 * slope:
            return trial
        if level or -slope < 1e-13 * abs(point.cost):
            return None
        parabola = -slope / (2 * (rise - slope)) if np.isfinite(rise) else 0
        step = step * min(0.5, max(0.1, parabola))
    return None
