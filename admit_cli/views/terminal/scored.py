"""The first rows of a scored table."""

import sys

import numpy as np

from admit_cli.model.labels import Wording
from admit_cli.sinks.added import Added
from admit_cli.sources.source import Chunk
from admit_cli.support.phrases import chance, counted
from admit_cli.tasks.predict import Predictions
from admit_cli.views.terminal.console import console, notify, show
from admit_cli.views.terminal.layout import column_widths
from admit_cli.views.text import Grid

FIRST_ROWS = 20


def show_first_rows(predictions: Predictions) -> None:
    """Rows are shown as they arrive, in the columns that the first of them set."""
    names, words = predictions.source.names, predictions.model.words
    header, shown, widths, visible = [*names, *predictions.added_names], 0, list[int](), list[int]()

    def as_text(chunk: Chunk, added: Added) -> list[list[str]]:
        rows = np.arange(min(len(chunk.lines), FIRST_ROWS - shown))
        present = list(filter(chunk.source.find, names)) if len(rows) else []
        own = dict(zip(present, chunk.take(rows).words(present) if present else [], strict=True))
        return [
            [own[n].texts[own[n].values[row]] if n in own else "" for n in names]
            + _cells(added, row, words)
            for row in rows.tolist()
        ]

    for found in predictions.map(as_text):
        if not (rows := found[: FIRST_ROWS - shown]):
            continue
        visible = visible or _visible(predictions, Grid("", header, rows))
        grid = Grid("", [header[p] for p in visible], [[row[p] for p in visible] for row in rows])
        needed = column_widths(grid, console().width)
        widths = list(map(max, widths or needed, needed, strict=False))
        show(grid._replace(widths=widths, is_continued=bool(shown)))
        shown += len(rows)
    if (total := predictions.scorer.rows) > shown or len(header) > len(visible) > 0:
        part = f"{shown} of {counted(total, 'row')} and {len(visible)} of {len(header)} columns"
        notify([f"Showing {part}. For all, add --output FILE or --format csv."])


def _visible(predictions: Predictions, grid: Grid) -> list[int]:
    """The new columns, those that tell the rows apart, and as many others as fit."""
    source, schema = predictions.source, predictions.model.schema
    given, widths = len(source.names), column_widths(grid, sys.maxsize)
    labels = [*schema.categories, *(name for name in source.names if name in source.text_columns)]
    chosen = [0]

    def distinct(places: list[int]) -> int:
        return len({tuple(row[place] for place in places) for row in grid.rows})

    for place in map(source.place, labels):
        if distinct([*chosen, place]) > distinct(chosen):
            chosen.append(place)
    chosen += range(given, len(widths))
    for place in [*map(source.place, schema.columns), *range(given)]:
        if place not in chosen and sum(widths[p] + 2 for p in [*chosen, place]) <= console().width:
            chosen.append(place)
    return sorted(chosen)


def _cells(added: Added, row: int, words: Wording) -> list[str]:
    probability, predicted, *bounds = (field[row] for field in added.chances.values())
    if np.isnan(probability):
        return [""] * len(added.columns)
    interval = ["" if np.isnan(bound) else chance(bound) for bound in bounds]
    pushes = [f"{field[row]:+.2f}" for field in added.pushes.values()]
    return [chance(probability), words.yes if predicted else words.no, *interval, *pushes]
