"""Scored rows beside their true outcomes."""

import operator
from collections.abc import Callable, Iterator
from typing import NamedTuple, TypeVar

import numpy as np

from admit_cli.arrays import Array, Floats, Indices, Mask
from admit_cli.errors import Refusal
from admit_cli.jobs.groups import Groups
from admit_cli.jobs.outcomes import outcome_reading, read_outcomes
from admit_cli.jobs.scoring import Batch, Scorer
from admit_cli.jobs.weights import read_weights, weight_place
from admit_cli.model.labels import Outcome
from admit_cli.phrases import LISTED, counted, listing, on_lines, quoted
from admit_cli.tables.names import place_of, require, split_list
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


class _Lost(NamedTuple):
    """The rows of a batch that were lost for their outcome."""

    blank_count: int
    blank_lines: list[int]
    strange_count: int
    strange_causes: list[tuple[int, str]]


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
    blank = choices.blank_outcome or outcome.blank
    outcome = outcome._replace(column=scorer.match.names[place], blank=blank)
    if choices.positive:
        if outcome.is_chance:
            raise Refusal("This model's outcomes are chances. Leave out --positive.")
        outcome = outcome._replace(
            positive=tuple(split_list(choices.positive, outcome.positive)), negative=()
        )
    counts = weight_place(scorer, choices.weight)

    def meaning_of(label: str) -> float | None:
        return (outcome.trained_meaning(label) or 0) if choices.positive else outcome.meaning(label)

    def known(batch: Batch) -> tuple[Result, _Lost, bool]:
        faults = batch.faults
        weights = read_weights(batch, counts, scorer.notation)
        unscored, causes = int(np.count_nonzero(faults.unscored)), len(faults.causes)
        outcomes = read_outcomes(batch, place, outcome, scorer.notation, meaning_of)
        is_blank = np.isnan(outcomes) & ~faults.unscored
        lost = is_blank | faults.unscored
        kept = ~lost if lost.any() else slice(None)
        rows = Known(
            batch,
            kept,
            batch.log_odds[kept],
            outcomes[kept],
            None if weights is None else weights[kept],
            None if groups is None else groups.read(batch)[kept],
        )
        blanks = np.flatnonzero(is_blank)
        losses = _Lost(
            len(blanks),
            [int(batch.records.lines[row]) for row in blanks[:LISTED]],
            int(np.count_nonzero(faults.unscored)) - unscored,
            faults.causes[causes : causes + 1],
        )
        return work(rows), losses, bool(rows.outcomes.any())

    numbers, words = outcome_reading(scorer, place)
    numbers += [] if counts is None else [counts]
    words += [] if groups is None else [groups.place]
    lost, any_admitted = _Lost(0, [], 0, []), False
    for result, losses, has_admitted in scorer.map(known, numbers, words):
        lost, any_admitted = _Lost(*map(operator.add, lost, losses)), any_admitted or has_admitted
        yield result
    _judge_losses(scorer, outcome, lost, notices)
    if choices.positive and not any_admitted:
        raise Refusal(
            f"--positive: no {outcome.column} is {listing(outcome.positive, joiner='or')}."
        )


def _judge_losses(scorer: Scorer, outcome: Outcome, lost: _Lost, notices: list[str]) -> None:
    """Rows that are lost for their outcome are no random few, so many would bias the figures."""
    label, tolerated = scorer.table.label, max(1, TOLERATED_LOSS * scorer.rows)
    if lost.strange_count > tolerated:
        line, cause = lost.strange_causes[0]
        raise Refusal(
            f"{label} has {counted(lost.strange_count, 'outcome')} that the model does not know. "
            f"Line {line}: {cause}. Say which labels mean admitted with --positive."
        )
    scorer.require_rows()
    if lost.blank_count == scorer.rows - scorer.unscored:
        raise Refusal(f"No row of {label} has an outcome in {outcome.column}.")
    if outcome.blank is None and lost.blank_count > tolerated:
        raise blank_question(outcome.column, lost.blank_count, scorer.rows)
    if lost.blank_count:
        where = on_lines(lost.blank_lines, lost.blank_count)
        notices.append(f"Left out {counted(lost.blank_count, 'row')} with no outcome: {where}.")
