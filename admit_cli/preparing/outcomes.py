"""Read an outcome column, and judge what it lacks. Training and scoring share these rules."""

from collections import defaultdict
from collections.abc import Callable, Collection, Mapping
from contextlib import suppress
from typing import NamedTuple

import numpy as np

from admit_cli.model.labels import LEFT_OUT, Outcome, as_chance, is_blank_label
from admit_cli.model.spelling import find_name, fold, split_list
from admit_cli.model.values import Notation
from admit_cli.preparing.faults import Faults
from admit_cli.preparing.observations import Observations
from admit_cli.preparing.options import Labels
from admit_cli.preparing.weights import read_weights
from admit_cli.sources.cells import Cells, Numbers, as_words
from admit_cli.sources.source import Source
from admit_cli.support.arrays import Array, take_lines
from admit_cli.support.notices import Refusal, Unusable, option
from admit_cli.support.phrases import LISTED, counted, listing, quoted

# The share of applicants that may be left out without asking.
TOLERATED_LOSS = 0.05


def read_decisions(
    cells: Mapping[str, Cells],
    outcome: Outcome | None,
    weight: str | None,
    notation: Notation,
    faults: Faults,
) -> Observations:
    """Each row's outcome and weight."""
    weights = read_weights(cells[weight], weight, notation, faults) if weight else None
    if outcome is None:
        outcomes: Array = np.broadcast_to(np.nan, len(faults.lines))
    elif outcome.out_of:
        counts = {
            name: read_weights(cells[name], name, notation, faults)
            for name in (outcome.column, *outcome.out_of)
        }
        admitted, weights = counts[outcome.column], np.sum([counts[n] for n in outcome.out_of], 0)
        excess = f"{outcome.column} is more than {' + '.join(outcome.out_of)}"
        faults.add(np.flatnonzero(admitted > weights), lambda _: excess)
        outcomes = admitted / np.maximum(weights, 1e-300)
    else:
        outcomes = _read_labels(cells[outcome.column], outcome, notation, faults)
    return Observations({}, outcomes, weights, faults.lines)


def _read_labels(cells: Cells, outcome: Outcome, notation: Notation, faults: Faults) -> Array:
    if isinstance(cells, Numbers) and cells.gaps is None:
        values = as_chance(cells.values, cells.unit)
        is_zero_one = (outcome.positive, outcome.negative) == (("1",), ("0",))
        is_plain = outcome.is_chance or (is_zero_one and values.dtype.kind == "i")
        if is_plain and values.min() >= 0 and values.max() <= 1:
            return values
    words = as_words(cells)
    meanings = faults.read(words, lambda label: outcome.read(label, notation))
    return words.spread(meanings, np.int8 if set(meanings) <= {0, 1, LEFT_OUT} else np.float64)


def as_told(outcome: Outcome, labels: Labels, seen: Collection[str]) -> Outcome:
    """The outcome, changed as the options say. `seen` are labels that are known to exist."""

    def named(typed: tuple[str, ...]) -> tuple[str, ...]:
        # A list may yet turn out to be one label with commas in it.
        found = (find_name(label, seen) or label for label in [*split_list(typed, seen), *typed])
        return tuple(dict.fromkeys(found))

    outcome = outcome._replace(blank=labels.blank_outcome or outcome.blank)
    if labels.positive:
        outcome = outcome._replace(positive=named(labels.positive), negative=(), others="negative")
    if labels.negative:
        outcome = outcome._replace(negative=named(labels.negative), others="skip")
    if both := set(map(fold, outcome.positive)) & set(map(fold, outcome.negative)):
        raise Refusal(
            f"{quoted(min(both))} would count on both sides. Check {option('positive')} and "
            f"{option('negative')}."
        )
    return outcome


def require_labels(
    labels: Labels, column: str, seen: Collection[str], held: Callable[[], str]
) -> None:
    """A label that the user named and no row has is a typo."""
    for keyword, typed in ("positive", labels.positive), ("negative", labels.negative):
        for label in split_list(typed, seen):
            if find_name(label, seen) is None:
                lacking = f": {column} has no {quoted(label)}. It holds {held()}."
                raise Refusal(f"{option(keyword)}{lacking}")


def about_labels(outcome: Outcome, counts: Mapping[str, int], notation: Notation) -> list[str]:
    """What counted as what, where there is more to it than two labels."""
    sides = defaultdict[float, list[str]](list)
    for label in {fold(label): label for label in counts}.values():
        with suppress(Unusable):
            if not is_blank_label(label, notation):
                sides[outcome.read(label, notation)].append(quoted(label))
    if outcome.is_chance or (max(len(sides[1]), len(sides[0])) < 2 and not sides[LEFT_OUT]):
        return []
    names = {
        1: f"Counted as {outcome.words.yes}",
        0: f"As {outcome.words.no}",
        LEFT_OUT: "Left out",
    }
    said = [f"{name}: {listing(sides[side])}." for side, name in names.items() if sides[side]]
    return [" ".join([*said, f"{option('negative')} can change that."])]


class Blanks(NamedTuple):
    """The rows with no outcome, as sums that can be added."""

    rows: int
    applicants: float
    out_of: float
    first_lines: list[int]

    @classmethod
    def of(cls, seen: Observations) -> Blanks:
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
