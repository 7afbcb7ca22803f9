"""Where the chance equals the threshold, over one or two columns."""

import math
from collections.abc import Callable, Sequence
from typing import NamedTuple

import numpy as np

from admit_cli.arrays import Floats
from admit_cli.errors import Refusal
from admit_cli.jobs.applicant import caveats, encode
from admit_cli.jobs.arguments import Values, read_values, shown, typical_values
from admit_cli.jobs.crossings import along, roots
from admit_cli.jobs.effects import effects
from admit_cli.model.logistic import SURE, logit, sigmoid
from admit_cli.model.rows import Rows
from admit_cli.model.trained import Model
from admit_cli.model.transform import NumberColumn
from admit_cli.model.values import Notation
from admit_cli.phrases import listing, quoted

GRID = 161
PADDING = 0.04


class Plane(NamedTuple):
    """The columns on the axes, and the values at which the others are held."""

    x: NumberColumn
    y: NumberColumn | None  # With one number column, the chance itself is the other axis.
    held: Values
    mark: tuple[float, ...] | None
    notices: list[str]

    @property
    def axes(self) -> list[NumberColumn]:
        return [self.x] if self.y is None else [self.x, self.y]


class Plotted(NamedTuple):
    """Applicants to mark on the plane."""

    x: Floats
    y: Floats
    chances: Floats
    outcomes: Floats  # NaN if the file has none.
    notices: list[str]
    unscored: int = 0


class Boundary(NamedTuple):
    plane: Plane
    held: dict[str, str]
    threshold: float
    degree: int
    grid: list[Floats]  # The values along each axis.
    log_odds: Floats  # On the grid: y by x.
    margins: Floats | None
    curves: list[Floats]  # Each is points by (x, y). With one column, one point per crossing.
    slope: float | None
    intercept: float | None
    rising: bool  # Admission lies on the side of greater y (or x, if alone).
    mark_chance: float | None
    applicants: Plotted | None


def choose_plane(
    model: Model, x: str | None, y: str | None, at: Sequence[str], mark: Sequence[str]
) -> Plane:
    transform = model.transform
    if not transform.numbers:
        raise Refusal("A boundary needs a column of numbers, and this model has only categories.")
    if bare := [word for word in at if "=" not in word]:
        raise Refusal(f"--at takes NAME=VALUE, not {quoted(bare[0])}.")
    fixed, notices = read_values(model, at, Notation())
    first, second = (_axis(model, name, flag) for name, flag in ((x, "--x"), (y, "--y")))
    if first is not None and first == second:
        raise Refusal("--x and --y name the same column.")
    named = [axis.name for axis in (first, second) if axis]
    if both := [name for name in named if name in fixed]:
        raise Refusal(f"{both[0]} is on an axis, so --at cannot hold it.")
    strongest = [effect.column for effect in effects(model) if effect.column in transform.numbers]
    free = [name for name in strongest if name not in fixed and name not in named]
    chosen = [c for name, c in transform.numbers.items() if name in free[: 2 - len(named)]]
    if len(free) > len(chosen) > 0:
        names = listing([column.name for column in chosen])
        notices.append(f"Chose {names}, for moving the chance most. --x and --y choose others.")
    axes = [axis or (chosen.pop(0) if chosen else None) for axis in (first, second)]
    columns = [axis for axis in axes if axis]
    if not columns:
        raise Refusal("--at holds every column of numbers, which leaves none for an axis.")
    names_on_axes = [column.name for column in columns]
    marked = _marked(model, mark, names_on_axes)
    values = typical_values(model) | marked | fixed
    held = {name: value for name, value in values.items() if name not in names_on_axes}
    return Plane(
        columns[0],
        columns[1] if len(columns) > 1 else None,
        held,
        tuple(marked[name] for name in names_on_axes) if marked else None,
        [*notices, *caveats(model, marked | fixed)],
    )


def _axis(model: Model, name: str | None, flag: str) -> NumberColumn | None:
    column = None if name is None else model.transform.find(name)
    if name is not None and not isinstance(column, NumberColumn):
        names = listing(list(model.transform.numbers), joiner="or")
        raise Refusal(f"{flag} must be a column of numbers in the model: {names}.")
    return column if isinstance(column, NumberColumn) else None


def _marked(model: Model, words: Sequence[str], axes: list[str]) -> Values:
    """Bare values are for the axes, unless there is one for every column."""
    if not words:
        return {}
    if len(words) == len(axes):
        words = [w if "=" in w else f"{name}={w}" for name, w in zip(axes, words, strict=True)]
    values = read_values(model, words, Notation())[0]
    is_complete = all("=" in word for word in words) or len(values) == len(model.transform.columns)
    if not is_complete or any(math.isnan(values.get(name, math.nan)) for name in axes):
        raise Refusal(f"--mark needs a value for {listing(axes)}, with a comma between values.")
    return values


def boundary(
    model: Model, plane: Plane, threshold: float, applicants: Plotted | None = None
) -> Boundary:
    target, axes = logit(threshold), plane.axes
    drawn = [np.empty(0)] * 2 if applicants is None else [applicants.x, applicants.y]
    grid = [
        _span(column, [*drawn[place], *(plane.mark or ())[place : place + 1]])
        for place, column in enumerate(axes)
    ]

    def rows_at(*coordinates: Floats) -> Rows:
        return encode(
            model, {**plane.held, **{c.name: v for c, v in zip(axes, coordinates, strict=True)}}
        )

    mesh = np.meshgrid(*grid)
    rows = rows_at(*mesh)
    log_odds = rows.times(model.theta).reshape(mesh[0].shape)
    if not np.isfinite(log_odds).all():
        raise Refusal("These values are too large to draw.")
    # Where the interval is withheld, the chance is past SURE and counts as called.
    margins = np.nan_to_num(model.margins(rows), nan=SURE).reshape(log_odds.shape)
    slope = intercept = None
    if plane.y is None:
        crossings = roots(along(model, plane.held, plane.x).log_odds - target)
        shown_crossings = [x for x in crossings if grid[0][0] <= x <= grid[0][-1]]
        curves = [np.array([[x, threshold]]) for x in shown_crossings]
    else:
        curves = _contours(lambda x, y: rows_at(x, y).times(model.theta), grid, log_odds, target)
        by_x = (log_odds[0, -1] - log_odds[0, 0]) / np.ptp(grid[0])
        by_y = (log_odds[-1, 0] - log_odds[0, 0]) / np.ptp(grid[1])
        if model.transform.degree == 1 and by_y:
            slope = float(-by_x / by_y)
            intercept = float(grid[1][0] + (target - log_odds[0, 0]) / by_y - slope * grid[0][0])
    mark_chance = None
    if plane.mark is not None:
        mark_chance = float(sigmoid(rows_at(*map(np.array, plane.mark)).times(model.theta))[0])
    return Boundary(
        plane,
        {name: shown(model.transform.columns[name], value) for name, value in plane.held.items()},
        threshold,
        model.transform.degree,
        grid,
        log_odds,
        None if model.covariance is None else margins,
        curves,
        slope,
        intercept,
        bool(np.ravel(log_odds[-1] - log_odds[0])[0] > 0),
        mark_chance,
        applicants,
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
    from contourpy import contour_generator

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
