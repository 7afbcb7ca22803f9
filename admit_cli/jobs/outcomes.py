"""The outcome column of a scored file."""

import math
from collections.abc import Callable

import numpy as np

from admit_cli.arrays import Array, Floats
from admit_cli.errors import Refusal
from admit_cli.jobs.scoring import Batch, Scorer
from admit_cli.model.labels import Outcome, is_blank_label
from admit_cli.model.transform import Unusable
from admit_cli.model.values import Notation
from admit_cli.phrases import listing, quoted
from admit_cli.tables.cells import Words, as_words


def read_outcomes(
    batch: Batch,
    place: int,
    outcome: Outcome,
    notation: Notation,
    meaning_of: Callable[[str], float | None],
) -> Floats:
    """Each row's outcome, NaN where blank."""
    cells = batch.cells[place]
    if not isinstance(cells, Words) and _needs_no_reading(cells, outcome):
        return cells.astype(np.float64)

    def read(label: str) -> float:
        if outcome.trained_meaning(label) is None and is_blank_label(label, notation):
            return 0 if outcome.blank == "negative" else math.nan
        meaning = meaning_of(label)
        if outcome.is_chance and (amount := notation.amount(label)):
            chance = amount.value / 100 if amount.unit == "%" else amount.value
            meaning = chance if 0 <= chance <= 1 else None
        if meaning is None:
            known = listing(outcome.positive + outcome.negative, joiner="or")
            expected = "a chance from 0 to 1" if outcome.is_chance else f"one of {known}"
            raise Unusable(f"{outcome.column} is {quoted(label)}, which is not {expected}")
        return meaning

    return batch.faults.read(as_words(cells), read)


def _needs_no_reading(cells: Array, outcome: Outcome) -> bool:
    is_zero_one = (outcome.positive, outcome.negative) == (("1",), ("0",))
    is_plain = outcome.is_chance or (is_zero_one and cells.dtype.kind == "i")
    return is_plain and bool(cells.min() >= 0 and cells.max() <= 1)


def check_extra_field(scorer: Scorer, batch: Batch) -> None:
    """Without a header, `7,45,85` could be an id and two scores, or two scores and an outcome."""
    place = scorer.match.presumed_outcome
    if place is None:
        return
    known_faults = len(batch.faults.causes)
    outcome = scorer.model.outcome
    read_outcomes(batch, place, outcome, scorer.notation, outcome.trained_meaning)
    # The first block runs before any row is written, so it can still be refused whole.
    if not scorer.rows and len(batch.faults.causes) > known_faults:
        line, cause = batch.faults.causes[known_faults]
        raise Refusal(
            f"{scorer.table.label}, line {line}: with no header, the fields are taken as "
            f"{listing(scorer.match.names)}, but {cause}. Name the columns with --names."
        )


def outcome_reading(scorer: Scorer, place: int | None) -> tuple[list[int], list[int]]:
    """The column as `Scorer.map` takes it: among the numbers, or among the words."""
    places = [] if place is None else [place]
    return ([], places) if place in scorer.table.layout.wordy else (places, [])
