"""The first rows of a scored table."""

import numpy as np
from rich.cells import cell_len

from admit_cli.sinks.text import Field
from admit_cli.sources.source import Chunk
from admit_cli.support.phrases import chance, counted
from admit_cli.tasks.predict import Predictions
from admit_cli.views.terminal.console import as_table, console, notify, show
from admit_cli.views.text import Grid, inert

FIRST_ROWS = 20


def show_first_rows(predictions: Predictions) -> None:
    """Rows are shown as they arrive, in the columns that the first of them set."""
    source, added = predictions.source, predictions.asked.added_names
    header, shown, widths, visible = [*source.names, *added], 0, [], []

    def as_text(chunk: Chunk, fields: dict[str, Field]) -> list[list[str]]:
        rows = np.arange(min(len(chunk.lines), FIRST_ROWS - shown))
        own = chunk.take(rows).words(source.names) if len(rows) else []
        return [
            [*(w.texts[w.values[row]] for w in own), *_cells(fields, row)] for row in rows.tolist()
        ]

    for found in predictions.map(as_text):
        if not (rows := found[: FIRST_ROWS - shown]):
            continue
        if not shown:
            widths = [
                max(cell_len(inert(c)) for c in cells) for cells in zip(header, *rows, strict=True)
            ]
            visible = _visible(predictions, widths)
        table = as_table(
            Grid("", [header[p] for p in visible], [[r[p] for p in visible] for r in rows])
        )
        table.show_header = not shown
        if sum(widths[place] + 2 for place in visible) <= console().width:
            for column, place in zip(table.columns, visible, strict=True):
                column.min_width = widths[place]
        show(table)
        shown += len(rows)
    if (total := predictions.scorer.rows) > shown or len(widths) > len(visible):
        part = f"{shown} of {counted(total, 'row')} and {len(visible)} of {len(widths)} columns"
        notify([f"Showing {part}. For all, add --output FILE or --format csv."])


def _visible(predictions: Predictions, widths: list[int]) -> list[int]:
    """The new columns, the first one, and as many others as fit, the model's first."""
    given, used = len(predictions.source.names), predictions.model.schema.columns
    wanted = [*range(given, len(widths)), 0, *map(predictions.source.place, used), *range(given)]
    chosen: list[int] = []
    for place in dict.fromkeys(wanted):
        if place >= given or sum(widths[p] + 2 for p in [*chosen, place]) <= console().width:
            chosen.append(place)
    return sorted(chosen)


def _cells(fields: dict[str, Field], row: int) -> list[str]:
    probability, predicted, *bounds = (field[row] for field in fields.values())
    if np.isnan(probability):
        return [""] * len(fields)
    interval = ["" if np.isnan(bound) else chance(bound) for bound in bounds]
    return [chance(probability), "admitted" if predicted else "rejected", *interval]
