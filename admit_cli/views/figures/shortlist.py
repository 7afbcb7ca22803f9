"""One applicant's list, as a page."""

import textwrap
from functools import partial

import numpy as np
from matplotlib.figure import Figure

from admit_cli.support.phrases import chance
from admit_cli.tasks.shortlist import Shortlist
from admit_cli.views.figures.style import BLUE, GREEN, ORANGE, draw_intervals, new_figure
from admit_cli.views.terminal.answer import basis
from admit_cli.views.terminal.shortlist import about_bands, band_name, record, record_heading, title
from admit_cli.views.text import inert

MOST_LINES = 40
LOOKS = {"safety": (GREEN, "s"), "match": (BLUE, "o"), "reach": (ORANGE, "^")}


def figure(found: Shortlist) -> Figure:
    largest = sorted(found.each, key=lambda level: -(found.each[level].applicants or 0))
    shown = {level: e for level, e in reversed(found.each.items()) if level in largest[:MOST_LINES]}
    entries = list(shown.values())
    figure, (axes,) = new_figure(8, min(2.2 + 0.34 * len(shown), 10.6))
    figure.set_layout_engine("constrained", w_pad=0.15, rect=(0, 0.01, 1, 0.97))
    chances, low, high = np.array([entry[:3] for entry in entries], float).T
    draw_intervals(axes, list(shown), chances * np.nan, low, high, 60)
    for band, (colour, shape) in LOOKS.items():
        if rows := [row for row, entry in enumerate(entries) if entry.band == band]:
            axes.plot(chances[rows], rows, shape, color=colour, label=band_name(found, band))
    columns = {
        ("Chance", 44): [chance(entry.probability) for entry in entries],
        (record_heading(found), 130): [record(found, entry) for entry in entries],
    }
    for (heading, offset), cells in columns.items():
        place = partial(
            axes.annotate, xytext=(offset, 0), textcoords="offset points", ha="right", fontsize=9
        )
        place(inert(heading), (1, 1), xycoords="axes fraction", va="bottom", weight="bold")
        for row, cell in enumerate(cells):
            place(cell, (1, row), xycoords=("axes fraction", "data"), va="center")
    figure.suptitle(textwrap.fill(inert(title(found)), 70, max_lines=3), weight="bold")
    notes = [
        f"The bar is the 95% interval. {about_bands(found)}",
        basis(found.model, found.values).plain,
    ]
    if len(shown) < len(found.each):
        notes.insert(0, f"The {len(shown)} of {len(found.each):,} with the most past applicants.")
    figure.supxlabel(textwrap.fill(" ".join(notes), 120), fontsize=8, color="#555555")
    axes.legend(
        loc="lower center",
        bbox_to_anchor=(0.5, 1),
        ncols=3,
        borderaxespad=0,
        handletextpad=0.1,
        columnspacing=1,
    )
    return figure
