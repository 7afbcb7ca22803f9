"""The decision boundary, over the applicants."""

import textwrap

import numpy as np
from matplotlib.axes import Axes
from matplotlib.colors import LinearSegmentedColormap
from matplotlib.figure import Figure
from matplotlib.ticker import PercentFormatter

from admit_cli.model.logistic import logit, sigmoid
from admit_cli.support.arrays import Floats
from admit_cli.support.phrases import exact_percent
from admit_cli.tasks.boundary import Boundary
from admit_cli.views.figures.style import BLUE, GREY, INK, ORANGE, label, new_figure, space_ticks
from admit_cli.views.series import crowds, levels_of, marked
from admit_cli.views.text import held_sentence, inert

SHADES = LinearSegmentedColormap.from_list("chance", ["#fdeadb", "#f7f7f7", "#9cc5e4"])
FEW_APPLICANTS = 250  # Among more, a box round each misclassified one would smother the rest.
BANDS = (0.1, 0.25, 0.5, 0.75, 0.9)
MARKS = {
    "admitted": ("^", BLUE, BLUE),
    "rejected": ("o", "none", ORANGE),
    "unknown": (".", GREY, GREY),
}


def _caption(found: Boundary) -> str:
    held = held_sentence({n: v for n, v in found.held.items() if n not in found.plane.levels})
    if held and found.applicants:
        return f"{held} Applicants are judged on their own values, so some lie across the line."
    return held


def _title(found: Boundary, subject: str) -> str:
    return f"{subject}: {levels_of(found)}" if found.plane.levels else subject


def figure(found: Boundary) -> Figure:
    caption = textwrap.fill(inert(_caption(found)), 88, max_lines=5)
    figure, (axes,) = new_figure(7, 5.8 + 0.15 * len(caption.splitlines()))
    if found.plane.y is None:
        _draw_sigmoid(axes, found)
    else:
        _draw_regions(figure, axes, found)
    _draw_applicants(axes, found)
    if caption:
        axes.annotate(
            caption, (0.5, 0), (0, -6), axes.xaxis.label, "offset points",
            ha="center", va="top", fontsize=8, color="#555555",
        )  # fmt: skip
    axes.set_xlim(found.grid[0][0], found.grid[0][-1])
    space_ticks(axes)
    figure.legend(loc="outside lower center", ncols=3)
    return figure


def _draw_sigmoid(axes: Axes, found: Boundary) -> None:
    across, log_odds, margins = found.grid[0], found.log_odds, found.margins
    if margins is not None:
        band = sigmoid(log_odds - margins), sigmoid(log_odds + margins)
        axes.fill_between(across, *band, color="#d5e5f2", label="95% interval")
    axes.plot(across, sigmoid(log_odds), color=INK, linewidth=2, label="chance")
    threshold = f"{exact_percent(found.threshold)} threshold"
    axes.axhline(found.threshold, color=GREY, linestyle="--", linewidth=1, label=threshold)
    for curve in found.curves:
        axes.axvline(curve[0, 0], color=GREY, linestyle="--", linewidth=1)
    axes.yaxis.set_major_formatter(PercentFormatter(1))
    axes.set_ylim(-0.05, 1.05)
    label(axes, _title(found, f"Chance of {found.model.words.event}"), found.plane.x.name, "chance")


def _draw_regions(figure: Figure, axes: Axes, found: Boundary) -> None:
    across, up = found.grid
    # Contours of the log-odds are smooth where those of a steep chance would be jagged.
    levels = [logit(band) for band in BANDS]
    colours = SHADES(np.linspace(0, 1, len(BANDS) + 1))
    regions = axes.contourf(across, up, found.log_odds, levels, colors=colours, extend="both")
    bar = figure.colorbar(
        regions,
        label=inert(f"chance of {found.model.words.event}"),
        extendrect=True,
        extendfrac="auto",
    )
    bar.set_ticks(levels, labels=[f"{band:.0%}" for band in BANDS])
    if found.margins is not None:
        _draw_doubt(axes, found.grid, found.log_odds - logit(found.threshold), found.margins)
    for place, curve in enumerate(found.curves):
        name = "" if place else f"{exact_percent(found.threshold)} boundary"
        axes.plot(*curve.T, color=INK, linewidth=2, label=name, zorder=4)
    axes.set_ylim(up[0], up[-1])
    label(axes, _title(found, "Decision boundary"), *(column.name for column in found.plane.axes))


def _draw_doubt(axes: Axes, grid: list[Floats], distance: Floats, margins: Floats) -> None:
    """The band where the 95% interval includes the threshold."""
    if not (np.abs(distance) < margins).any():
        return
    for side in distance, -distance:
        axes.contour(*grid, side - margins, [0], colors=INK, linewidths=0.9, linestyles="--")
    axes.plot([], [], "--", color=INK, linewidth=0.9, label="edge of too close to call")


def _draw_applicants(axes: Axes, found: Boundary) -> None:
    groups = crowds(found)
    drawn = sum(len(crowd.series.x) for crowd in groups)
    size = float(np.clip(9000 / max(1, drawn), 8, 30))
    for kind, (name, x, y), _ in groups:
        shape, fill, edge = MARKS[kind]
        axes.scatter(
            x,
            y,
            size,
            marker=shape,
            facecolors=fill,
            edgecolors=edge,
            linewidths=size / 40 + 0.3,
            alpha=1 if drawn <= FEW_APPLICANTS else 0.65,
            label=inert(name),
            zorder=3,
        )
    wrong = [crowd.wrong for crowd in groups if len(crowd.wrong.x) and drawn <= FEW_APPLICANTS]
    for place, (_, x, y) in enumerate(wrong):
        name = "" if place else "misclassified"
        axes.scatter(
            x,
            y,
            size * 3.5,
            marker="s",
            facecolors="none",
            edgecolors=INK,
            linewidths=size / 60 + 0.15,
            label=name,
            zorder=3,
        )
    if mark := marked(found):
        name = f"you: {mark.label}"
        axes.scatter(
            mark.x,
            mark.y,
            260,
            marker="*",
            facecolors="#F0E442",
            edgecolors=INK,
            label=name,
            zorder=5,
        )
