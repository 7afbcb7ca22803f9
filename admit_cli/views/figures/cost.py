"""The cost by iteration."""

from itertools import cycle

from matplotlib.figure import Figure
from matplotlib.ticker import MaxNLocator, NullLocator

from admit_cli.model.trained import Model
from admit_cli.views.figures.style import BLUE, GREEN, GREY, INK, ORANGE, PURPLE, label, new_figure
from admit_cli.views.series import cost_series, log_ticks, needs_log_scale

LOOKS = (
    (BLUE, "-", "o"),
    (GREEN, "--", "s"),
    (ORANGE, "-", "^"),
    (PURPLE, "-.", "D"),
    (INK, "--", "v"),
)


def figure(model: Model) -> Figure:
    summary = model.summary
    figure, (axes,) = new_figure(7, 4.6)
    series = cost_series(summary)
    for (name, x, y), (colour, dashes, shape) in zip(series, cycle(LOOKS)):
        swings = (y[1:] > y[:-1]).mean() > 0.2 if len(y) > 30 else False
        width, layer = (0.5, 2) if swings else (1.8, 3)
        axes.plot(
            x, y, color=colour, linestyle=dashes, marker=shape, markersize=4, label=name,
            markevery=max(1, len(x) // 20), linewidth=width, zorder=layer,
        )  # fmt: skip
    if summary.optimum is not None:
        axes.axhline(
            summary.optimum, color=GREY, linestyle=":", label=f"optimum {summary.optimum:.5f}"
        )
    if is_log := needs_log_scale(series):
        axes.set_yscale("log")
        ticks = log_ticks(*axes.get_ylim())
        axes.set_yticks(ticks, [f"{tick:g}" for tick in ticks])
        axes.yaxis.set_minor_locator(NullLocator())
    axes.xaxis.set_major_locator(MaxNLocator(integer=True, steps=[1, 2, 5, 10]))
    cost = "cost with Firth's penalty" if summary.method == "firth" else "cost"
    label(axes, "Cost by iteration", "iteration", f"{cost} (log scale)" if is_log else cost)
    figure.legend(loc="outside lower center", ncols=2)
    return figure
