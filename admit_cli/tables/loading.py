"""Read chosen columns of a table into memory."""

from collections.abc import Collection, Iterable, Sequence
from typing import NamedTuple

import numpy as np

from admit_cli.arrays import Mask
from admit_cli.errors import Refusal
from admit_cli.parallel import ordered_map
from admit_cli.phrases import LISTED, on_lines
from admit_cli.progress import Progress
from admit_cli.tables.cells import read_cells
from admit_cli.tables.columns import Chunk, Column, Gatherer, prepare
from admit_cli.tables.records import Records
from admit_cli.tables.table import Table


class Lines(NamedTuple):
    """The line of each row, without an array as long as the file."""

    by_block: list[Sequence[int]]
    filters: tuple[Mask, ...] = ()

    def keeping(self, kept: Mask) -> "Lines":
        return Lines(self.by_block, (*self.filters, kept))

    def of(self, rows: Iterable[int]) -> list[int]:
        original = np.fromiter(rows, np.intp)
        for kept in reversed(self.filters):
            original = np.flatnonzero(kept)[original]
        edges = np.cumsum([0, *map(len, self.by_block)])
        blocks = np.searchsorted(edges, original, "right") - 1
        return [
            int(self.by_block[b][row - edges[b]]) for b, row in zip(blocks, original, strict=True)
        ]

    def listed(self, chosen: Mask) -> str:
        rows = np.flatnonzero(chosen)
        return on_lines(self.of(rows[:LISTED]), len(rows))


def load_columns(
    table: Table, names: dict[int, str], categorical: Collection[int], progress: Progress
) -> tuple[dict[int, Column], Lines]:
    layout, notation = table.layout, table.layout.notation
    gatherers = {
        place: Gatherer(name, notation, place in categorical) for place, name in names.items()
    }
    wordy = layout.wordy.union(categorical)

    def read(records: Records) -> tuple[Sequence[int], dict[int, Chunk]]:
        if len(misshapen := records.misshapen(layout.width)):
            row = int(misshapen[0])
            raise Refusal(
                f"{table.label}, line {records.lines[row]}: "
                f"{records.complaint(row, layout.width)}. Mend or remove the line."
            )
        wanted = {place for place, gatherer in gatherers.items() if not gatherer.overflowed}
        cells = read_cells(records, layout, wanted - wordy, wanted & wordy)
        return records.lines, {p: prepare(cells[p], notation, p in wordy) for p in cells}

    lines, height = Lines([]), 0
    for block_lines, chunks in table.map(read, "Reading", progress):
        lines.by_block.append(block_lines)
        height += len(block_lines)
        # Reading runs a few blocks ahead, so the estimate needs some slack.
        expected = int(1.5 * height / (table.source.done() or 0.4))
        for place, chunk in chunks.items():
            gatherers[place].add(chunk, expected)
    if not height:
        raise Refusal(f"{table.label} has a header but no rows.")
    finished = ordered_map(lambda place: gatherers.pop(place).finish(), names)
    return dict(zip(names, finished, strict=True)), lines
