"""The groups of --by."""

from threading import Lock

import numpy as np

from admit_cli import limits
from admit_cli.arrays import Floats, Indices
from admit_cli.errors import Refusal
from admit_cli.jobs.scoring import Batch, Scorer
from admit_cli.model.transform import NOT_GIVEN
from admit_cli.tables.cells import as_words
from admit_cli.tables.columns import fold_levels
from admit_cli.tables.names import require


class Groups:
    """The values of the --by column, numbered as blocks on any thread first meet them."""

    def __init__(self, scorer: Scorer, name: str) -> None:
        self.place = require(name, scorer.match.names, "--by")
        self.name = scorer.match.names[self.place]
        self._notation = scorer.notation
        self._codes: dict[str, int] = {}
        self._lock = Lock()

    def read(self, batch: Batch) -> Indices:
        words = as_words(batch.cells[self.place])
        with self._lock:
            codes = [self._codes.setdefault(text, len(self._codes)) for text in words.texts]
        if max(codes) >= limits.LEVELS:
            raise Refusal(
                f"--by: {self.name} has more than {limits.LEVELS:,} different values, the limit "
                "for groups. Choose another column."
            )
        return np.array(codes).take(words.codes)

    def merged(self, sums: Floats) -> dict[str, Floats]:
        """From a row of sums for each code to one for each value. Column 0 counts applicants."""
        sums = np.pad(sums, ((0, len(self._codes)), (0, 0)))[: len(self._codes)]
        levels, index = fold_levels(list(self._codes), sums[:, 0].tolist(), self._notation)
        totals = np.zeros((len(levels) + 1, sums.shape[1]))
        np.add.at(totals, index, sums)
        return {name: row for name, row in zip([*levels, NOT_GIVEN], totals, strict=True) if row[0]}
