"""The ROC curve and calibration."""

import numpy as np
from matplotlib.axes import Axes
from matplotlib.figure import Figure
from matplotlib.ticker import PercentFormatter

from admit_cli.model.logistic import Z_95
from admit_cli.scoring.ranking import Ranking
from admit_cli.support.phrases import exact_percent
from admit_cli.tasks.evaluate import Evaluation
from admit_cli.views.figures.style import BLUE, GREY, INK, label, new_figure

PANEL = 4.4


def figure(evaluation: Evaluation) -> Figure:
    count = 1 if evaluation.ranking is None else 2
    figure, panels = new_figure(PANEL * count, PANEL + 0.5, count)
    if evaluation.ranking is not None:
        _draw_roc(panels[0], evaluation, evaluation.ranking)
    _draw_calibration(panels[-1], evaluation)
    return figure


def _frame(axes: Axes, diagonal: str) -> None:
    axes.plot([0, 1], [0, 1], color=GREY, linestyle="--", linewidth=1, label=diagonal, zorder=1)
    axes.set(xlim=(-0.03, 1.03), ylim=(-0.03, 1.03))
    for axis in axes.xaxis, axes.yaxis:
        axis.set_major_formatter(PercentFormatter(1))
    axes.legend(loc="upper center", bbox_to_anchor=(0.5, -0.15), ncols=2, columnspacing=1)


def _draw_roc(axes: Axes, evaluation: Evaluation, ranking: Ranking) -> None:
    axes.plot(
        ranking.false_positive_rates,
        ranking.true_positive_rates,
        color=BLUE,
        linewidth=2,
        label="model",
    )
    cells = evaluation.overall.confusion
    point = cells["fp"] / (cells["fp"] + cells["tn"]), cells["tp"] / (cells["tp"] + cells["fn"])
    axes.plot(*point, "o", color=INK, label=f"threshold {exact_percent(evaluation.threshold)}")
    yes, no, *_ = evaluation.model.words
    title = f"ROC curve: AUC {ranking.auc:.3f}"
    label(axes, title, f"{no}, but predicted {yes}", f"{yes}, and predicted so")
    _frame(axes, "guessing")


def _draw_calibration(axes: Axes, evaluation: Evaluation) -> None:
    bands = evaluation.calibration.values()
    given, actual, size = np.array(
        [(t.mean(t.expected), t.mean(t.admitted), t.applicants) for t in bands]
    ).T
    if not evaluation.fractional:  # Wilson's interval, which stays honest for a handful.
        pseudo = Z_95**2 / size
        middle = (actual + pseudo / 2) / (1 + pseudo)
        half = np.sqrt(pseudo * actual * (1 - actual) + pseudo**2 / 4) / (1 + pseudo)
        axes.vlines(
            given,
            middle - half,
            middle + half,
            color=BLUE,
            linewidth=1,
            alpha=0.6,
            label="95% interval",
        )
    axes.plot(given, actual, "o", color=BLUE, label="band of applicants")
    label(
        axes,
        "Calibration",
        "chance given",
        "mean outcome" if evaluation.fractional else f"share {evaluation.model.words.yes}",
    )
    _frame(axes, "perfect")
