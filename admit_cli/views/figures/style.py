"""One look for every picture. Shape and dash carry each meaning; colour only repeats it."""

import io
import textwrap
from collections.abc import Callable
from typing import Any

import matplotlib as mpl
from matplotlib.axes import Axes
from matplotlib.figure import Figure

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
    axes.set_title(title)
    axes.set_xlabel(textwrap.fill(inert(across), 60, max_lines=3))
    axes.set_ylabel(textwrap.fill(inert(up), 45, max_lines=2))


def rendered(draw: Callable[[], Figure], kind: str) -> bytes:
    """Drawn in our style, which leaves the host's own as it was."""
    buffer = io.BytesIO()
    undated = {"svg": {"Date": None}, "pdf": {"CreationDate": None}}
    with mpl.rc_context():
        mpl.rcdefaults()
        mpl.rcParams.update(STYLE)
        draw().savefig(buffer, format=kind, metadata=undated.get(kind))
    return buffer.getvalue()
