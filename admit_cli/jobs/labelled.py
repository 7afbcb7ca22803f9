"""Scored rows beside their true outcomes."""

from collections.abc import Callable, Iterator
from typing import NamedTuple, TypeVar

import numpy as np

from admit_cli.arrays import Array, Floats, Indices, Mask
from admit_cli.errors import Refusal
from admit_cli.jobs.extras import Groups, outcome_reading, read_outcomes, read_weights, weight_place
from admit_cli.jobs.scoring import Batch, Scorer
from admit_cli.phrases import LISTED, counted, listing, on_lines, quoted
from admit_cli.tables.names import place_of, require
from admit_cli.tables.options import Choices
from admit_cli.tables.outcome import TOLERATED_LOSS, blank_question

Result = TypeVar("Result")


class Known(NamedTuple):
    """The rows of a batch that were scored and have an outcome."""

    batch: Batch
    kept: slice | Mask
    log_odds: Floats
    outcomes: Floats
    weights: Floats | None
    groups: Indices | None

    def weigh(self, values: Array) -> Array:
        return values if self.weights is None else values * self.weights

    def lines(self, chosen: Mask, most: int) -> list[int]:
        rows = np.arange(len(self.batch.log_odds))[self.kept][np.flatnonzero(chosen)[:most]]
        return [int(self.batch.records.lines[row]) for row in rows]


def outcome_place(scorer: Scorer, choices: Choices) -> int | None:
    if choices.target is not None:
        return require(choices.target, scorer.match.names, "--target")
    return place_of(scorer.model.outcome.column, scorer.match.names)


def map_labelled(
    scorer: Scorer,
    choices: Choices,
    groups: Groups | None,
    work: Callable[[Known], Result],
    notices: list[str],
) -> Iterator[Result]:
    outcome, place = scorer.model.outcome, outcome_place(scorer, choices)
    if place is None:
        raise Refusal(
            f"{scorer.table.label} has no outcome column {quoted(outcome.column)}; it has "
            f"{listing(scorer.match.names)}. Name it with --target."
        )
    outcome = outcome._replace(
        column=scorer.match.names[place], blank=choices.blank_outcome or outcome.blank
    )
    counts = weight_place(scorer)

    def known(batch: Batch) -> tuple[Result, int, list[int]]:
        outcomes = read_outcomes(batch, place, outcome, scorer.notation)
        weights = read_weights(batch, counts, scorer.notation)
        blank = np.isnan(outcomes) & ~batch.faults.unscored
        lost = blank | batch.faults.unscored
        kept = ~lost if lost.any() else slice(None)
        rows = Known(
            batch,
            kept,
            batch.log_odds[kept],
            outcomes[kept],
            None if weights is None else weights[kept],
            None if groups is None else groups.read(batch)[kept],
        )
        blanks = np.flatnonzero(blank)
        return work(rows), len(blanks), [int(batch.records.lines[row]) for row in blanks[:LISTED]]

    numbers, words = outcome_reading(scorer, place)
    numbers += [] if counts is None else [counts]
    words += [] if groups is None else [groups.place]
    blank_count, blank_lines = 0, list[int]()
    for result, count, lines in scorer.map(known, numbers, words):
        blank_count, blank_lines = blank_count + count, (blank_lines + lines)[:LISTED]
        yield result
    scorer.require_rows()
    if blank_count == scorer.rows - scorer.unscored:
        raise Refusal(f"No row of {scorer.table.label} has an outcome in {outcome.column}.")
    if outcome.blank is None and blank_count > TOLERATED_LOSS * scorer.rows:
        raise blank_question(outcome.column, blank_count, scorer.rows)
    if blank_count:
        where = on_lines(blank_lines, blank_count)
        notices.append(f"Left out {counted(blank_count, 'row')} with no outcome: {where}.")
