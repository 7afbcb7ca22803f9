"""Plots in characters. plotext places the marks; names, legend and colour are ours, because
it writes colour into pipes and lays its legend over the data."""

import re
from itertools import cycle
from typing import NamedTuple

import numpy as np
import plotext
from rich.text import Text

from admit_cli.model.logistic import sigmoid
from admit_cli.model.summary import Summary
from admit_cli.support.arrays import Floats
from admit_cli.support.phrases import exact_percent, number
from admit_cli.tasks.boundary import Boundary
from admit_cli.views.series import (
    Series,
    cost_series,
    crowds,
    log_ticks,
    marked,
    needs_log_scale,
    round_ticks,
)
from admit_cli.views.terminal.console import console
from admit_cli.views.text import inert

MOST_MARKS = 400
LINE = "⠒"  # Stands for a line of braille dots.
MARKS = {"admitted": "+", "rejected": "o", "unknown": "•"}
STYLES = {"+": "bold blue", "o": "dark_orange", "@": "bold reverse", "x": "magenta"}


class Layer(NamedTuple):
    series: Series
    mark: str
    joined: bool = False


class Axis(NamedTuple):
    name: str
    low: float
    high: float
    is_log: bool = False


def boundary_plot(found: Boundary) -> Text:
    plane, across = found.plane, found.grid[0]
    layers = [Layer(crowd.series, MARKS[crowd.kind]) for crowd in crowds(found)]
    if plane.y is None:
        up = Axis(f"chance of {found.model.words.event}", 0, 1)
        lines = [Layer(Series("chance", across, sigmoid(found.log_odds)), LINE, True)]
    else:
        up = Axis(plane.y.name, found.grid[1][0], found.grid[1][-1])
        label = f"{exact_percent(found.threshold)} boundary"
        lines = [Layer(Series(label, *curve.T), LINE, True) for curve in found.curves]
    # Marks lie over the line, so a crowd is thinned. Its outcomes take turns in painting over.
    stride = sum(len(layer.series.x) for layer in layers) // MOST_MARKS + 1
    share = f" (1 in {stride})" if stride > 1 else ""
    layers = lines + [
        Layer(
            Series(name + share, x[turn * stride :: 20 * stride], y[turn * stride :: 20 * stride]),
            mark,
        )
        for turn in range(20)
        for (name, x, y), mark, _ in (layers[::-1] if turn % 2 else layers)
        if turn * stride < len(x)
    ]
    if you := marked(found):
        layers.append(Layer(you, "@"))
    return _plot(layers, Axis(plane.x.name, across[0], across[-1]), up, tallest=26)


def cost_plot(summary: Summary) -> Text:
    series = cost_series(summary)
    last = max(one.x[-1] for one in series) or 1
    marks = cycle([LINE] if len(series) == 1 else "+ox*#%")
    # The highest first, so that a swinging run does not paint over the rest.
    layers = [Layer(one, next(marks), True) for one in sorted(series, key=lambda s: -s.y.max())]
    if summary.optimum is not None:
        level = Series(
            f"optimum {summary.optimum:.5f}", np.array([0, last]), np.full(2, summary.optimum)
        )
        layers.insert(0, Layer(level, "-", True))
    costs = np.concatenate([layer.series.y for layer in layers])
    is_log, low, high = needs_log_scale(series), costs.min(), costs.max()
    up = Axis(
        "cost (log scale)" if is_log else "cost", low, high if high > low else low + 1, is_log
    )
    return _plot(layers, Axis("iteration", 0, last), up, tallest=16, whole_x=True)


def _plot(layers: list[Layer], across: Axis, up: Axis, tallest: int, whole_x: bool = False) -> Text:
    screen = console()
    width = max(20, min(screen.width, 140))
    height = max(10, min(tallest, screen.height - 6, width // 3 + 2))
    figure = plotext.figure
    figure.clear()
    plotext.terminal.limit(False, False)
    figure.plot_size(width, height)

    def placed(axis: Axis, values: Floats | list[float]) -> list[float]:
        """From 0 to 1, since plotext works in single precision."""
        scale = np.log if axis.is_log else np.asarray
        low, high = scale([axis.low, axis.high])
        return list(np.clip((scale(values) - low) / (high - low), 0, 1).tolist())

    for series, mark, joined in layers:
        x, y = placed(across, series.x), placed(up, series.y)
        signal = figure.signal(x, y, marker="braille" if mark == LINE else mark)
        figure.draw(signal.lines() if joined else signal)
    longest = max(len(number(tick, 12)) for tick in round_ticks(across.low, across.high, 20))
    for name, axis, most in (
        ("x", across, max(width // max(9, longest + 4), 1)),
        ("y", up, height // 2),
    ):
        ticks = (
            log_ticks(axis.low, axis.high)
            if axis.is_log
            else round_ticks(axis.low, axis.high, most)
        )
        ticks = [tick for tick in ticks if tick % 1 == 0 or not (whole_x and name == "x")]
        figure.ruler(name).lim(0, 1)
        figure.ruler(name).ticks(placed(axis, ticks), [number(tick, 12) for tick in ticks])
    lines = [
        _coloured(line.rstrip()) for line in figure.build().string(colorless=True).splitlines()
    ]
    x_name = Text(inert(across.name))
    x_name.align("center", width)
    x_name.rstrip()
    plot = Text("\n").join([Text(inert(up.name)), *lines, x_name, *_legend(layers, width)])
    plot.no_wrap = True
    return plot


def _coloured(line: str) -> Text:
    text = Text(line)
    if frame := re.search("[│┤]", line):
        for place, character in enumerate(line[frame.end() :], frame.end()):
            if character in STYLES:
                text.stylize(STYLES[character], place, place + 1)
    return text


def _legend(layers: list[Layer], width: int) -> list[Text]:
    lines = [Text()]
    for label, mark in {layer.series.label: layer.mark for layer in layers}.items():
        entry = Text.assemble(
            (mark * (1 + 2 * (mark in (LINE, "-"))), STYLES.get(mark, "")), f" {inert(label)}"
        )
        if lines[-1] and len(lines[-1]) + len(entry) + 3 > width:
            lines.append(Text())
        lines[-1].append("   " if lines[-1] else "").append(entry)
    return lines
