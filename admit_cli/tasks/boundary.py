"""Where the chance equals the threshold, over one or two columns."""

from collections.abc import Callable
from dataclasses import dataclass
from typing import Any

import numpy as np
lazy from contourpy import contour_generator

from admit_cli.model.crossings import along, crossings
from admit_cli.model.logistic import SURE, logit, sigmoid
from admit_cli.model.plane import Plane
from admit_cli.model.schema import NumberColumn
from admit_cli.model.trained import Model
from admit_cli.preparing.options import Labels
from admit_cli.scoring.plotted import Plotted, Sample
from admit_cli.sources.options import Input
from admit_cli.support.arrays import Floats
from admit_cli.support.keywords import require_chance
from admit_cli.support.notices import Refusal
from admit_cli.support.record import Record
lazy from admit_cli.scoring.matching import open_for
lazy from admit_cli.scoring.scorer import Scorer

GRID = 161
PADDING = 0.04


@dataclass(frozen=True, repr=False, eq=False)
class Boundary(Record):
    """Where the chance equals the threshold."""

    model: Model
    plane: Plane
    threshold: float
    grid: list[Floats]  # The values along each axis.
    log_odds: Floats  # On the grid: y by x.
    margins: Floats | None
    curves: list[Floats]  # Each is points by (x, y). With one column, one point per crossing.
    slope: float | None
    intercept: float | None
    rising: bool  # Admission lies on the side of greater y (or x, if alone).
    mark_chance: float | None
    applicants: Plotted | None
    notices: tuple[str, ...]

    @property
    def held(self) -> dict[str, str]:
        return self.model.schema.spell(self.plane.held)

    def _document(self) -> dict[str, Any]:
        plane = self.plane
        return {
            "x": plane.x.name,
            "y": plane.y and plane.y.name,
            "threshold": self.threshold,
            "at": self.held,
            "rows": self.applicants and self.applicants.rows,
            "slope": self.slope,
            "intercept": self.intercept,
            "points": [point for curve in self.curves for point in curve.tolist()],
            "curve_lengths": [len(curve) for curve in self.curves],
            "mark": plane.mark and {"values": list(plane.mark), "probability": self.mark_chance},
        }


def read_plotted(model: Model, plane: Plane, given: Input, labels: Labels) -> Plotted:
    sample = Sample(plane)
    with open_for(model.schema, given) as source:
        for name in plane.levels:
            source.require(name, "at")
        scorer = Scorer(model, source, labels)
        list(scorer.map(sample.add))
    plotted = sample.plotted()
    return plotted._replace(notices=scorer.notices() + plotted.notices, unscored=scorer.unscored)


def boundary(
    model: Model, plane: Plane, threshold: float, applicants: Plotted | None = None
) -> Boundary:
    require_chance("threshold", threshold)
    target, axes = logit(threshold), plane.axes
    drawn = [np.empty(0)] * 2 if applicants is None else [applicants.x, applicants.y]
    grid = [
        _span(column, [*drawn[place], *(plane.mark or ())[place : place + 1]])
        for place, column in enumerate(axes)
    ]

    def values_at(*coordinates: Floats) -> dict[str, float | Floats]:
        return {**plane.held, **{c.name: v for c, v in zip(axes, coordinates, strict=True)}}

    mesh = np.meshgrid(*grid)
    rows = model.encode(values_at(*mesh))
    log_odds = rows.times(model.theta).reshape(mesh[0].shape)
    if not np.isfinite(log_odds).all():
        raise Refusal("These values are too large to draw.")
    # Where the interval is withheld, the chance is past SURE and counts as called.
    margins = np.nan_to_num(model.margins(values_at(*mesh), rows), nan=SURE).reshape(log_odds.shape)
    slope = intercept = None
    if plane.y is None:
        found = crossings(along(model, plane.held, plane.x, target))
        curves = [np.array([[x, threshold]]) for x in found if grid[0][0] <= x <= grid[0][-1]]
    else:
        curves = _contours(lambda x, y: model.log_odds(values_at(x, y)), grid, log_odds, target)
        by_x = (log_odds[0, -1] - log_odds[0, 0]) / np.ptp(grid[0])
        by_y = (log_odds[-1, 0] - log_odds[0, 0]) / np.ptp(grid[1])
        if model.transform.is_straight_in([axis.name for axis in axes]) and by_y:
            slope = float(-by_x / by_y)
            intercept = float(grid[1][0] + (target - log_odds[0, 0]) / by_y - slope * grid[0][0])
    mark_chance = None
    if plane.mark is not None:
        mark_chance = float(sigmoid(model.log_odds(values_at(*map(np.array, plane.mark))))[0])
    return Boundary(
        model=model,
        plane=plane,
        threshold=threshold,
        grid=grid,
        log_odds=log_odds,
        margins=None if model.covariance is None else margins,
        curves=curves,
        slope=slope,
        intercept=intercept,
        rising=bool(np.ravel(log_odds[-1] - log_odds[0])[0] > 0),
        mark_chance=mark_chance,
        applicants=applicants,
        notices=plane.notices + (applicants.notices if applicants else ()),
    )


def _span(column: NumberColumn, values: list[float]) -> Floats:
    low, high = min([column.low, *values]), max([column.high, *values])
    padding = PADDING * (high - low) or 1
    return np.linspace(low - padding, high + padding, GRID)


def _contours(
    log_odds_at: Callable[[Floats, Floats], Floats],
    grid: list[Floats],
    log_odds: Floats,
    target: float,
) -> list[Floats]:
    """Contours interpolate between grid points, so Newton steps then put them on the curve."""
    steps = np.array([axis[1] - axis[0] for axis in grid])
    curves = []
    for line in contour_generator(grid[0], grid[1], log_odds, line_type="Separate").lines(target):
        points = np.array(line, np.float64)
        for _ in range(4):
            here = log_odds_at(*points.T)
            slopes = np.column_stack(
                [(log_odds_at(*(points + nudge).T) - here) * 100 for nudge in np.diag(steps / 100)]
            )
            move = slopes * ((target - here) / np.maximum((slopes**2).sum(axis=1), 1e-300))[:, None]
            points += np.clip(move, -1, 1) * steps
        curves.append(points)
    return curves
