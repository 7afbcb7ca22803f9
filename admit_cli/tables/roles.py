"""Give each column of a training file its role: outcome, weight, feature, or none."""

from collections.abc import Collection
from dataclasses import replace
from typing import NamedTuple

import numpy as np

from admit_cli.arrays import Array, Mask
from admit_cli.errors import Refusal
from admit_cli.model.labels import is_outcome_name
from admit_cli.model.values import Notation
from admit_cli.phrases import counted, listing, option, quoted
from admit_cli.progress import Progress
from admit_cli.tables.applicants import Applicants
from admit_cli.tables.columns import Column, Numbers, Texts, is_empty
from admit_cli.tables.features import screen_features, settle_gaps
from admit_cli.tables.loading import Lines, load_columns
from admit_cli.tables.names import is_count_name, is_id_name, named_or_numbered, require, split_list
from admit_cli.tables.options import Choices, Reading
from admit_cli.tables.outcome import TOLERATED_LOSS, blank_question, guess_target, read_outcome
from admit_cli.tables.table import Table, open_table


class _Places(NamedTuple):
    """The columns that the options name."""

    target: int | None
    weight: int | None
    features: set[int]
    ignore: set[int]
    categorical: set[int]


def read_applicants(reading: Reading, choices: Choices, progress: Progress) -> Applicants:
    with open_table(reading) as table:
        written = table.names or [*(f"score{n}" for n in range(1, table.layout.width)), "admitted"]
        names = named_or_numbered(written)
        given = _resolve(names, choices)
        free = set(range(len(names))) - given.ignore - given.features - {given.weight}
        named = [place for place in sorted(free) if is_outcome_name(names[place])]
        target = given.target
        if target is None and table.layout.header is None and not named and len(names) - 1 in free:
            target = len(names) - 1
        elif target is None and len(named) == 1:
            target = named[0]
        ids = {p for p in free - given.categorical - {target} if is_id_name(written[p])}
        wanted = {target, given.weight} | given.features
        if target is None or not given.features:
            wanted |= free - ids
        _ask_about_counts(names, free - given.categorical - {target}, given)
        columns, lines = load_columns(
            table,
            {p: name for p, name in enumerate(names) if p in wanted},
            given.categorical,
            progress,
        )

    if target is None:
        filled = [p for p in range(len(names)) if p not in columns or not is_empty(columns[p])]
        candidates = {p: column for p, column in columns.items() if p in free}
        target = guess_target(candidates, named, filled[:1] + filled[-1:])
    applicants, blank = _with_outcome(table, names, columns, target, given.weight, choices, lines)
    if ids and not given.features:
        left_out = listing([names[place] for place in sorted(ids)])
        applicants.notices.append(f"Left out as ids, by name: {left_out}. --features can use them.")
    applicants.features = {
        names[place]: _without_gap_numbers(columns.pop(place), table.layout.notation)
        for place in sorted(given.features or columns.keys() - {target, given.weight})
    }
    insisted = {names[place] for place in given.features}
    screen_features(applicants, insisted, {names[place] for place in given.categorical}, blank)
    for column in applicants.features.values():
        _refuse_fault(column, table.label, lines)
    _drop_unusable_rows(applicants, blank, choices)
    settle_gaps(applicants, choices.missing)
    _require_both_outcomes(applicants)
    return applicants


def _resolve(names: list[str], choices: Choices) -> _Places:
    def places(typed: tuple[str, ...], flag: str) -> set[int]:
        return {require(name, names, flag) for name in split_list(typed, names)}

    given = _Places(
        None if choices.target is None else require(choices.target, names, "--target"),
        None if choices.weight is None else require(choices.weight, names, "--weight"),
        places(choices.features, "--features"),
        places(choices.ignore, "--ignore"),
        places(choices.categorical, "--categorical"),
    )
    claims: dict[str, Collection[int | None]] = {
        "--target": {given.target},
        "--weight": {given.weight},
        "--features": given.features,
        "--ignore": given.ignore,
    }
    for place, name in enumerate(names):
        flags = [flag for flag, claimed in claims.items() if place in claimed]
        if len(flags) > 1:
            raise Refusal(f"{name} is named by both {flags[0]} and {flags[1]}. Choose one.")
    return given


def _ask_about_counts(names: list[str], free: set[int], given: _Places) -> None:
    counts = [names[place] for place in sorted(free) if is_count_name(names[place])]
    if counts and given.weight is None:
        raise Refusal(
            f"Does {counts[0]} count the applicants in each row? If so, add "
            f"{option('--weight', counts[0])}. If not, add {option('--ignore', counts[0])}, "
            "or name it in --features."
        )


def _refuse_fault(column: Column, label: str, lines: Lines) -> None:
    if isinstance(column, Numbers) and column.fault:
        (line,) = lines.of([column.fault.row])
        raise Refusal(f"{label}, line {line}, column {column.name}: {column.fault.cause}")


def _without_gap_numbers(column: Column, notation: Notation) -> Column:
    if isinstance(column, Texts) or not notation.extra_gaps:
        return column
    return replace(column, values=notation.with_gaps(column.values))


def _with_outcome(
    table: Table,
    names: list[str],
    columns: dict[int, Column],
    target: int,
    weight: int | None,
    choices: Choices,
    lines: Lines,
) -> tuple[Applicants, Mask | None]:
    column = columns[target]
    _refuse_fault(column, table.label, lines)
    if isinstance(column, Texts) and column.overflowed:
        raise Refusal(f"{column.name} has thousands of labels. Choose another --target.")
    outcome, outcomes, blank = read_outcome(column, choices, table.layout.notation, lines)
    notices = table.notices
    if table.names is None:
        notices.append(f"With no header, the columns are {listing(names)}. --names renames them.")
    if outcome.is_chance:
        notices.append(f"The outcome is {column.name}; its values are fitted as chances.")
    elif choices.target is None or not choices.positive:
        positive = listing([quoted(label) for label in outcome.positive], joiner="or")
        notices.append(f"The outcome is {column.name}, where {positive} means admitted.")
    weight_name, weights = None, None
    if weight is not None:
        weight_name, weights = names[weight], _weights(columns[weight], table.label, lines)
    return Applicants(
        table.label, names, {}, outcome, outcomes, weight_name, weights, lines, notices
    ), blank


def _weights(column: Column, label: str, lines: Lines) -> Array:
    _refuse_fault(column, label, lines)
    if isinstance(column, Texts):
        raise Refusal(f"--weight: {column.name} holds text, not counts of applicants.")
    if (unsound := ~(column.values >= 0)).any():
        raise Refusal(
            f"{label}, {lines.listed(unsound)}: the weight {column.name} is blank or negative. "
            "A weight counts applicants."
        )
    return column.values.astype(np.float64)


def _drop_unusable_rows(applicants: Applicants, blank: Mask | None, choices: Choices) -> None:
    dropped = None if applicants.weights is None else applicants.weights == 0
    if blank is not None and choices.blank_outcome != "negative":
        count, total = applicants.count(blank), applicants.count()
        if choices.blank_outcome is None and count > TOLERATED_LOSS * total:
            raise blank_question(applicants.outcome.column, count, total)
        rows = counted(blank.sum(), "row")
        applicants.notices.append(
            f"Left out {rows} with no outcome: {applicants.lines.listed(blank)}."
        )
        dropped = blank if dropped is None else dropped | blank
    if dropped is not None and dropped.all():
        raise Refusal(f"No row of {applicants.label} has both an outcome and a weight above 0.")
    if dropped is not None and dropped.any():
        applicants.drop_rows(dropped)


def _require_both_outcomes(applicants: Applicants) -> None:
    outcomes = applicants.outcomes
    if outcomes.min() == outcomes.max():
        raise Refusal(
            f"Every applicant in {applicants.label} has the same {applicants.outcome.column}, so "
            "there is nothing to learn. The file needs both admitted and rejected applicants; "
            "check --target and --positive."
        )
