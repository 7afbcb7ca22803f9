"""Read an outcome column, and judge what it lacks. Training and scoring share these rules."""

from collections.abc import Callable, Collection
from typing import NamedTuple

import numpy as np

from admit_cli.model.labels import Outcome, as_chance
from admit_cli.model.values import Notation, find_name, split_list
from admit_cli.preparing.faults import Faults
from admit_cli.preparing.observations import Observations
from admit_cli.preparing.options import Labels
from admit_cli.sources.cells import Cells, Numbers, as_words
from admit_cli.sources.source import Source
from admit_cli.support.arrays import Array, take_lines
from admit_cli.support.notices import Refusal, option
from admit_cli.support.phrases import LISTED, counted, quoted

# The share of applicants that may be left out without asking.
TOLERATED_LOSS = 0.05


def read_outcomes(cells: Cells, outcome: Outcome, notation: Notation, faults: Faults) -> Array:
    """Each row's outcome, NaN where it has none."""
    if isinstance(cells, Numbers) and cells.gaps is None:
        values = as_chance(cells.values, cells.unit)
        is_zero_one = (outcome.positive, outcome.negative) == (("1",), ("0",))
        is_plain = outcome.is_chance or (is_zero_one and values.dtype.kind == "i")
        if is_plain and values.min() >= 0 and values.max() <= 1:
            return values
    words = as_words(cells)
    meanings = faults.read(words, lambda label: outcome.read(label, notation))
    return words.spread(meanings, np.int8 if set(meanings) <= {0, 1} else np.float64)


def as_told(outcome: Outcome, labels: Labels, seen: Collection[str]) -> Outcome:
    """The outcome, changed as the options say. `seen` are labels that are known to exist."""
    outcome = outcome._replace(blank=labels.blank_outcome or outcome.blank)
    if not labels.positive:
        return outcome
    positive = [find_name(label, seen) or label for label in split_list(labels.positive, seen)]
    return outcome._replace(positive=tuple(positive), negative=(), others="negative")


def require_labels(outcome: Outcome, seen: Collection[str], held: Callable[[], str]) -> None:
    """A label that the user named and no row has is a typo."""
    for label in outcome.positive:
        if find_name(label, seen) is None:
            lacking = f": {outcome.column} has no {quoted(label)}. It holds {held()}."
            raise Refusal(f"{option('positive')}{lacking}")


class Blanks(NamedTuple):
    """The rows with no outcome, as sums that can be added."""

    rows: int
    applicants: float
    out_of: float
    first_lines: list[int]

    @classmethod
    def of(cls, seen: Observations) -> "Blanks":
        if seen.outcomes.dtype.kind != "f":
            return cls(0, 0, seen.count(), [])
        rows = np.flatnonzero(blank := np.isnan(seen.outcomes))
        lines = take_lines(seen.lines, rows[:LISTED]).tolist()
        return cls(len(rows), seen.count(blank), seen.count(), lines)

    def judge(self, outcome: Outcome, source: Source) -> list[str]:
        """Blanks are no random few, and often mean rejected, so many are asked about."""
        if not self.rows:
            return []
        if self.applicants == self.out_of:
            raise Refusal(f"No row of {source.label} has an outcome in {outcome.column}.")
        if outcome.blank is None and self.applicants > max(1, TOLERATED_LOSS * self.out_of):
            raise Refusal(
                f"The outcome {outcome.column} is blank for {self.applicants:,.0f} of "
                f"{counted(self.out_of, 'applicant')}. If blank means rejected, add "
                f"{option('blank_outcome', 'negative')}; to leave them out, "
                f"{option('blank_outcome', 'skip')}."
            )
        where = source.where(self.first_lines, self.rows)
        return [f"Left out {counted(self.rows, 'row')} with no outcome: {where}."]
