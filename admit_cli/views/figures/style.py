"""One look for every picture. Shape and dash carry each meaning; colour only repeats it."""

import io
import textwrap
import warnings
from collections.abc import Callable
from typing import Any

import matplotlib as mpl
import numpy as np
from matplotlib.axes import Axes
from matplotlib.figure import Figure
from matplotlib.ticker import MaxNLocator, PercentFormatter

from admit_cli.support.arrays import Floats
from admit_cli.support.phrases import number, quoted
from admit_cli.views.figures.fonts import use_installed_fonts
from admit_cli.views.text import inert

# From Okabe and Ito's palette for colour-blind readers.
BLUE, ORANGE, GREEN, PURPLE = "#0072B2", "#D55E00", "#009E73", "#CC79A7"
INK, GREY, PALE_BLUE = "#1a1a1a", "#777777", "#c9def0"

STYLE: Any = {
    "text.parse_math": False,  # A $ in a column's name is a $.
    "font.size": 10,
    "axes.titlesize": 11,
    "axes.titleweight": "bold",
    "axes.titlelocation": "left",
    "axes.spines.top": False,
    "axes.spines.right": False,
    "axes.formatter.useoffset": False,
    "legend.frameon": False,
    "legend.fontsize": 9,
    "svg.fonttype": "none",  # The viewer's fonts cover scripts that ours do not.
    "svg.hashsalt": "admit",
    "savefig.dpi": 150,
}


def new_figure(width: float, height: float, panels: int = 1) -> tuple[Figure, list[Axes]]:
    figure = Figure(figsize=(width, height), layout="constrained")
    return figure, list(figure.subplots(1, panels, squeeze=False)[0])


def label(axes: Axes, title: str, across: str, up: str) -> None:
    axes.set_title(textwrap.fill(inert(title), 60, max_lines=2))
    axes.set_xlabel(textwrap.fill(inert(across), 60, max_lines=3))
    axes.set_ylabel(textwrap.fill(inert(up), 45, max_lines=2))


def space_ticks(axes: Axes, letters: int = 60) -> None:
    """No more labels across than fit in about that many letters."""
    longest = max(len(number(tick, 12)) for tick in MaxNLocator(8).tick_values(*axes.get_xlim()))
    bins = int(np.clip(letters // (longest + 3), 2, 8))
    axes.xaxis.set_major_locator(MaxNLocator(bins, steps=[1, 2, 5, 10]))
    axes.xaxis.set_major_formatter(lambda value, _: number(value, 12))


def wrapped(name: str, letters: int) -> str:
    return textwrap.fill(
        inert(name), letters, break_long_words=len(name) > 3 * letters, max_lines=4
    )


def draw_intervals(
    axes: Axes, names: list[str], chances: Floats, low: Floats, high: Floats, letters: int
) -> None:
    """A line for each name, from the bottom up."""
    rows = np.arange(len(names))
    axes.hlines(rows, low, high, color=PALE_BLUE, linewidth=6)
    axes.plot(chances, rows, "o", color=BLUE, markersize=5)
    axes.set_yticks(
        rows, [wrapped(name, letters) for name in names], fontsize=8 if len(names) > 8 else 9
    )
    axes.set(xlim=(-0.02, 1.02), ylim=(-0.7, len(names) - 0.3), xticks=np.linspace(0, 1, 5))
    axes.xaxis.set_major_formatter(PercentFormatter(1))
    axes.tick_params(axis="y", length=0)
    axes.spines.left.set_visible(False)
    axes.grid(axis="x", color="#e6e6e6")
    axes.set_axisbelow(True)


def rendered(draw: Callable[[], Figure], kind: str) -> tuple[bytes, list[str]]:
    """Drawn in our style, which leaves the host's own as it was; and any notice."""
    buffer = io.BytesIO()
    undated = {"svg": {"Date": None}, "pdf": {"CreationDate": None}}
    with mpl.rc_context(), warnings.catch_warnings():
        warnings.filterwarnings("ignore", "Glyph|Matplotlib currently does not")
        mpl.rcdefaults()
        mpl.rcParams.update(STYLE)
        lacking = use_installed_fonts(figure := draw())
        figure.savefig(buffer, format=kind, metadata=undated.get(kind))
    notice = (
        f"No installed font has {quoted(lacking)}, so the picture shows boxes. Install one, or "
        f"write an SVG."
    )
    return buffer.getvalue(), [notice] if lacking and kind != "svg" else []
