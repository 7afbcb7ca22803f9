"""The groups into which a table's rows are split."""

from threading import Lock

import numpy as np

from admit_cli.model.schema import NOT_GIVEN
from admit_cli.preparing.table import fold_levels
from admit_cli.sources.cells import Cells, as_words
from admit_cli.sources.source import Source
from admit_cli.support import limits
from admit_cli.support.arrays import Array, Floats, Indices
from admit_cli.support.notices import Refusal, option


class Groups:
    """The values of one column, numbered as chunks on any thread first meet them."""

    def __init__(self, source: Source, name: str) -> None:
        self.name, self._notation = source.require(name, "by"), source.notation.of(name)
        self._codes: dict[str, int] = {}
        self._lock = Lock()

    def read(self, cells: Cells) -> Indices:
        words = as_words(cells)
        with self._lock:
            codes = [self._codes.setdefault(text, len(self._codes)) for text in words.texts]
        if max(codes) >= limits.LEVELS:
            raise Refusal(
                f"{option('by')}: {self.name} has more than {limits.LEVELS:,} different values, "
                "the limit for groups. Choose another column."
            )
        return words.spread(codes, np.intp)

    def levels(self, applicants: Array) -> tuple[list[str], list[int]]:
        """The groups' names, and the group of each code, given the applicants under each."""
        counts = np.pad(applicants, (0, len(self._codes)))[: len(self._codes)]
        levels, index = fold_levels(list(self._codes), counts.tolist(), self._notation)
        return [level or NOT_GIVEN for level in levels], index

    def merged(self, sums: Floats) -> dict[str, Floats]:
        """From a row of sums for each code to one for each value. Column 0 counts applicants."""
        levels, index = self.levels(sums[:, 0])
        totals = np.zeros((len(levels), sums.shape[1]))
        np.add.at(totals, index, sums[: len(index)])
        return {name: row for name, row in zip(levels, totals, strict=True) if row[0]}
