"""The first rows of a scored file, as a table."""

import json
from collections.abc import Iterable
from itertools import islice
from typing import Any

from rich.cells import cell_len

from admit_cli.jobs.scoring import Scorer
from admit_cli.phrases import chance, counted
from admit_cli.views.console import as_table, console, notify, show
from admit_cli.views.text import Grid, inert

FIRST_ROWS = 20


def show_first_rows(json_lines: Iterable[memoryview], scorer: Scorer) -> None:
    """Rows are shown as they arrive, in the columns that the first of them set."""
    shown, widths, visible = 0, [], []
    for piece in json_lines:
        lines = islice(bytes(piece).split(b"\n", FIRST_ROWS)[:-1], FIRST_ROWS - shown)
        if not (records := [json.loads(line) for line in lines]):
            continue
        rows = [[_cell(value) for value in record.values()] for record in records]
        header = list(records[0])
        if not shown:
            widths = [
                max(cell_len(inert(c)) for c in cells) for cells in zip(header, *rows, strict=True)
            ]
            visible = _visible(scorer, widths)
        table = as_table(
            Grid("", [header[p] for p in visible], [[r[p] for p in visible] for r in rows])
        )
        table.show_header = not shown
        if sum(widths[place] + 2 for place in visible) <= console().width:
            for column, place in zip(table.columns, visible, strict=True):
                column.min_width = widths[place]
        show(table)
        shown += len(rows)
    if scorer.rows > shown or len(widths) > len(visible):
        part = (
            f"{shown} of {counted(scorer.rows, 'row')} and {len(visible)} of {len(widths)} columns"
        )
        notify([f"Showing {part}. For all, add --output FILE or --format csv."])


def _visible(scorer: Scorer, widths: list[int]) -> list[int]:
    """The new columns, the first one, and as many others as fit, the model's first."""
    given = scorer.table.layout.width
    wanted = [*range(given, len(widths)), 0, *scorer.match.features.values(), *range(given)]
    chosen: list[int] = []
    for place in dict.fromkeys(wanted):
        if place >= given or sum(widths[p] + 2 for p in [*chosen, place]) <= console().width:
            chosen.append(place)
    return sorted(chosen)


def _cell(value: Any) -> str:
    if isinstance(value, float):
        return chance(value)
    if isinstance(value, int):
        return "admitted" if value else "rejected"
    return "" if value is None else str(value)
