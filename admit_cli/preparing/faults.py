"""The rows of a chunk that cannot be used, and why."""

from collections.abc import Callable

import numpy as np

from admit_cli.sources.cells import Words
from admit_cli.sources.source import Source
from admit_cli.support.arrays import Array, Lines, Mask
from admit_cli.support.notices import Refusal, Unusable

LISTED_FAULTS = 100


class Faults:
    def __init__(self, lines: Lines) -> None:
        self.unusable: Mask = np.zeros(len(lines), bool)
        self.count = 0
        self.causes: list[tuple[int, str]] = []  # By line, for the first rows of each kind.
        self.lines = lines

    def add(self, rows: Array, cause: Callable[[int], str]) -> None:
        """A row keeps its first fault."""
        rows = rows[~self.unusable[rows]]
        self.unusable[rows] = True
        self.count += len(rows)
        self.causes += [(int(self.lines[row]), cause(row)) for row in rows[:LISTED_FAULTS]]

    def read(self, words: Words, read: Callable[[str], float], stand_in: float = 0) -> list[float]:
        """A value for each distinct text. The rows of an unusable one get a fault."""
        values, causes = [], {}
        for code, text in enumerate(words.texts):
            try:
                values.append(read(text))
            except Unusable as cause:
                values.append(stand_in)
                causes[code] = cause
        if causes:
            unusable = words.spread([code in causes for code in range(len(values))], bool)
            self.add(np.flatnonzero(unusable), lambda row: causes[words.values[row]].notice.message)
        return values

    def refuse(self, source: Source) -> None:
        """Training stops at any fault."""
        if self.causes:
            (line, cause), *others = sorted(self.causes)
            also = source.where([other for other, _ in others], self.count - 1)
            raise Refusal(f"{source.at(line)}: {cause}." + (f" See also {also}." if others else ""))
