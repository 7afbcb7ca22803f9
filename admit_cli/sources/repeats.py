"""Leave out the rows that an earlier one equals."""

from typing import TYPE_CHECKING, NamedTuple

import numpy as np

from admit_cli.support.arrays import Array, Indices, take_lines
from admit_cli.support.phrases import LISTED

if TYPE_CHECKING:
    from admit_cli.sources.source import Chunk


class Marked(NamedTuple):
    chunk: "Chunk"
    fingerprints: Array  # Distinct, and ascending.
    rows: Indices  # The first with each.


def marked(chunk: "Chunk", fingerprints: Array) -> Marked:
    order = np.argsort(fingerprints)
    ordered = fingerprints[order]
    if (ordered[1:] == ordered[:-1]).any():  # Only then is the slower, stable sort needed.
        ordered, order = np.unique(fingerprints, return_index=True)
    return Marked(chunk, ordered, order)


class Repeats:
    def __init__(self) -> None:
        self.count, self.lines = 0, list[int]()
        self._seen: list[Array] = []  # Sorted runs, each over twice as long as the next.

    def fresh(self, found: Marked) -> "Chunk":
        """Chunks must come in order."""
        chunk, fingerprints, rows = found
        for run in self._seen:
            is_new = run.take(run.searchsorted(fingerprints), mode="clip") != fingerprints
            if not is_new.all():
                fingerprints, rows = fingerprints[is_new], rows[is_new]
        while self._seen and len(self._seen[-1]) <= 2 * len(fingerprints):
            fingerprints = np.sort(np.append(self._seen.pop(), fingerprints), kind="stable")
        if len(fingerprints):
            self._seen.append(fingerprints)
        if len(rows) == len(chunk.lines):
            return chunk
        repeated = np.delete(np.arange(len(chunk.lines)), rows)
        self.count += len(repeated)
        self.lines += take_lines(chunk.lines, repeated[: LISTED - len(self.lines)]).tolist()
        return chunk.take(np.sort(rows))
