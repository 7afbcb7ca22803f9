"""The columns of a scored file that are not features: outcome, weight and group."""

import math
from collections.abc import Callable
from threading import Lock

import numpy as np

from admit_cli import limits
from admit_cli.arrays import Array, Floats, Indices
from admit_cli.errors import Refusal
from admit_cli.jobs.scoring import Batch, Scorer
from admit_cli.model.labels import Outcome, is_blank_label
from admit_cli.model.transform import NOT_GIVEN, Unusable
from admit_cli.model.values import Notation
from admit_cli.phrases import listing, option, quoted
from admit_cli.tables.cells import Words, as_words
from admit_cli.tables.columns import fold_levels
from admit_cli.tables.names import is_count_name, place_of, require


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


def weight_place(scorer: Scorer, typed: str | None) -> int | None:
    """The column that counts each row's applicants."""
    names, origin, notices = scorer.match.names, scorer.model.origin, scorer.table.notices
    if typed is not None:
        is_none = typed.lower() == "none" and place_of(typed, names) is None
        return None if is_none else require(typed, names, "--weight")
    if origin.weight is not None and (place := place_of(origin.weight, names)) is not None:
        return place
    for name in filter(is_count_name, names):
        if place_of(name, origin.columns) is None:
            raise Refusal(
                f"Does {name} count the applicants in each row? If so, add "
                f"{option('--weight', name)}. If not, add --weight none."
            )
    if origin.weight is not None:
        notices.append(f"With no column {origin.weight}, each row is one applicant (--weight).")
    return None


def read_weights(batch: Batch, place: int | None, notation: Notation) -> Floats | None:
    def read(text: str) -> float:
        amount = notation.amount(text)
        if amount is None or not amount.value >= 0:
            raise Unusable(f"the weight {quoted(text)} is not a count of applicants")
        return amount.value

    return None if place is None else batch.faults.read(as_words(batch.cells[place]), read)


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
