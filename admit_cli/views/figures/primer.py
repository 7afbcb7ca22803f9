"""The two pictures that explain logistic regression."""

import numpy as np
from matplotlib.figure import Figure
from matplotlib.ticker import PercentFormatter

from admit_cli.model.labels import Wording
from admit_cli.model.logistic import sigmoid
from admit_cli.views.figures.style import BLUE, GREY, INK, ORANGE, label, new_figure
from admit_cli.views.text import inert


def sigmoid_figure() -> Figure:
    figure, (axes,) = new_figure(4.4, 3.2)
    log_odds = np.linspace(-6, 6, 121)
    axes.plot(log_odds, sigmoid(log_odds), color=INK, linewidth=2)
    axes.plot([-6, 0, 0], [0.5, 0.5, 0], color=GREY, linestyle="--", linewidth=1)
    axes.yaxis.set_major_formatter(PercentFormatter(1))
    axes.set(xlim=(-6, 6), ylim=(0, 1.02))
    label(axes, "From score to chance", "score (log-odds)", "chance")
    return figure


def loss_figure(words: Wording) -> Figure:
    figure, (axes,) = new_figure(4.4, 3.2)
    chances = np.linspace(0.01, 0.99, 99)
    axes.plot(chances, -np.log(chances), color=BLUE, linewidth=2, label=inert(f"if {words.yes}"))
    axes.plot(
        chances, -np.log1p(-chances), "--", color=ORANGE, linewidth=2, label=inert(f"if {words.no}")
    )
    axes.xaxis.set_major_formatter(PercentFormatter(1))
    axes.legend(loc="upper center")
    label(axes, "The cost of a prediction", "chance given", "log loss")
    return figure
