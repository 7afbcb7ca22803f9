"""Each column's effect on the chance, with its band."""

import textwrap

import numpy as np
from matplotlib.axes import Axes
from matplotlib.figure import Figure
from matplotlib.ticker import PercentFormatter

from admit_cli.model.effects import Effect, effects, whom
from admit_cli.model.logistic import sigmoid
from admit_cli.model.trained import Model
from admit_cli.support.arrays import Floats
from admit_cli.views.figures.style import BLUE, PALE_BLUE, draw_intervals, space_ticks, wrapped
from admit_cli.views.text import inert

MOST_PANELS, MOST_LEVELS = 10, 10
LETTERS = 28  # In a line of a level's name.


def figure(model: Model, found: list[Effect] | None = None) -> Figure:
    found = (effects(model) if found is None else found)[:MOST_PANELS]
    across = min(len(found), 2) or 1
    down = -(-len(found) // across) or 1
    heights = [
        max(map(_height, found[at : at + across]), default=1)
        for at in range(0, across * down, across)
    ]
    figure = Figure(figsize=(4.2 * across + 0.2, sum(heights) + 0.4), layout="constrained")
    highest = max((np.fmax(e.chances, _bounds(e)[1]).max() for e in found), default=1)
    top = next(step for step in (0.25, 0.5, 0.75, 1) if highest <= step)
    # A subfigure each, so that long names of levels narrow only their own panel.
    for part, effect in zip(
        figure.subfigures(down, across, squeeze=False, height_ratios=heights).flat,
        found,
        strict=False,
    ):
        axes = part.subplots()
        axes.set_title(wrapped(effect.column, 30))
        (_draw_curve if effect.column in model.schema.numbers else _draw_levels)(axes, effect)
        (axes.set_ylim if effect.column in model.schema.numbers else axes.set_xlim)(
            -0.02 * top, 1.02 * top
        )
    caption = f"Chance of {model.words.event}, with its 95% interval, for {whom(found)}"
    figure.supxlabel(textwrap.fill(inert(caption), 50 * across), fontsize=9, color="#555555")
    return figure


def _height(effect: Effect) -> float:
    """In inches."""
    lines = max(wrapped(label, LETTERS).count("\n") + 1 for label in effect.labels)
    return max(2.3, 0.8 + 0.135 * lines * min(len(effect.labels), MOST_LEVELS))


def _bounds(effect: Effect) -> tuple[Floats, Floats]:
    return sigmoid(effect.log_odds - effect.margins), sigmoid(effect.log_odds + effect.margins)


def _draw_curve(axes: Axes, effect: Effect) -> None:
    axes.fill_between(effect.values, *_bounds(effect), color=PALE_BLUE, linewidth=0)
    axes.plot(effect.values, effect.chances, color=BLUE, linewidth=2)
    axes.margins(x=0)
    axes.yaxis.set_major_formatter(PercentFormatter(1, 0))
    axes.grid(axis="y", color="#eeeeee")
    axes.set_axisbelow(True)
    space_ticks(axes, 36)


def _draw_levels(axes: Axes, effect: Effect) -> None:
    count = len(effect.labels)
    shown = np.linspace(0, count - 1, min(count, MOST_LEVELS)).round().astype(int)
    low, high = (bound[shown] for bound in _bounds(effect))
    draw_intervals(
        axes, [effect.labels[i] for i in shown], effect.chances[shown], low, high, LETTERS
    )
    if count > len(shown):
        axes.set_xlabel(f"{len(shown)} of {count:,} levels, evenly by rank", fontsize=8)
