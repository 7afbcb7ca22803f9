"""Each year's forecast beside what happened."""

import numpy as np
from matplotlib.figure import Figure
from matplotlib.ticker import MaxNLocator

from admit_cli.tasks.backtest import Backtest
from admit_cli.views.figures.style import BLUE, INK, ORANGE, PALE_BLUE, label, new_figure


def figure(found: Backtest) -> Figure:
    figure, (axes,) = new_figure(7, 4.4)
    years = np.array(list(found.years))
    _, expected, low, high = np.array([year.forecast for year in found.years.values()], float).T
    actual, held = np.array([(year.actual, year.is_covered) for year in found.years.values()]).T
    axes.vlines(
        years, low, high, color=PALE_BLUE, linewidth=min(14, 200 / len(years)), label="95% interval"
    )
    axes.plot(
        years,
        expected,
        "_",
        color=BLUE,
        markersize=min(14, 200 / len(years)),
        markeredgewidth=2,
        label="expected",
    )
    for chosen, mark, colour, name in (
        (held == 1, "o", INK, "actual"),
        (held == 0, "X", ORANGE, "actual, outside it"),
    ):
        if chosen.any():
            axes.plot(years[chosen], actual[chosen], mark, color=colour, label=name)
    axes.xaxis.set_major_locator(MaxNLocator(integer=True, min_n_ticks=1))
    axes.yaxis.set_major_formatter("{x:,.0f}")
    axes.set(ylim=(0, None), xlim=(years[0] - 0.6, years[-1] + 0.6))
    label(axes, found.verdict, "year, forecast from the years before it", found.outcome.words.tally)
    figure.legend(loc="outside lower center", ncols=4)
    return figure
