"""Which column is the outcome, and which of its labels mean admitted."""

from collections.abc import Sequence

import numpy as np

from admit_cli.arrays import Array, Mask
from admit_cli.errors import Refusal
from admit_cli.model.labels import Outcome, is_blank_label, known_meaning, names_rejection, negated
from admit_cli.model.values import Notation, fold, spelled
from admit_cli.phrases import LISTED, counted, listing, option, quoted
from admit_cli.tables.cells import as_words
from admit_cli.tables.columns import Column, Numbers, Texts, level_order
from admit_cli.tables.loading import Lines
from admit_cli.tables.names import place_of, split_list
from admit_cli.tables.options import Choices

# The share of rows that may be left out without asking.
TOLERATED_LOSS = 0.05


def two_values(column: Column) -> Mask | None:
    """If the column has just two values beside its gaps: where it has the greater."""
    values, gaps = column.values, column.gaps
    if len(np.unique(values[:100])) > 3:
        return None
    given = values if gaps is None else values[~gaps]
    if not len(given) or (low := given.min()) == (high := given.max()):
        return None
    greater: Mask = values == high
    return (
        greater
        if np.count_nonzero(greater) + np.count_nonzero(given == low) == len(given)
        else None
    )


def guess_target(columns: dict[int, Column], named: Sequence[int], edges: Sequence[int]) -> int:
    """For a file in which no one name settles it. `edges` are its first and last columns."""
    paired = [place for place, column in columns.items() if two_values(column) is not None]
    if len(paired) == 1 and paired[0] in edges:
        return paired[0]
    candidates = [columns[place].name for place in dict.fromkeys([*named, *paired])]
    candidates = candidates or [column.name for column in reversed(columns.values())]
    choices = [option("--target", name) for name in candidates]
    raise Refusal(f"Which column is the outcome? Add {listing(choices, joiner='or')}.")


def read_outcome(
    column: Column, choices: Choices, notation: Notation, lines: Lines
) -> tuple[Outcome, Array, Mask | None]:
    """The outcome's meaning, each row's value (0 if blank), and the rows that are blank."""
    if isinstance(column, Numbers) and not choices.positive:
        chances = column.values / 100 if column.unit == "%" else column.values
        if _are_chances(chances):
            outcome = Outcome(column.name, blank=choices.blank_outcome)
            return outcome, np.nan_to_num(chances), column.gaps
    codes, labels = _labels(column)
    present = {
        code: label
        for code, label in enumerate(labels)
        if not is_blank_label(label, notation) or place_of(label, choices.positive) is not None
    }
    positive = _positive(present, codes, column.name, choices, lines)
    order = sorted(present, key=lambda code: level_order(labels[code]))
    outcome = Outcome(
        column.name,
        tuple(labels[code] for code in order if code in positive),
        tuple(labels[code] for code in order if code not in positive),
        choices.blank_outcome,
    )
    blank = _has_code(codes, [code for code in range(len(labels)) if code not in present])
    return outcome, _has_code(codes, positive).view(np.int8), blank if blank.any() else None


def _has_code(codes: Array, chosen: Sequence[int]) -> Mask:
    """np.isin, without its index-sized copies of the column."""
    found = np.zeros(len(codes), bool)
    for code in chosen:
        found |= codes == code
    return found


def _are_chances(values: Array) -> bool:
    """A stray fraction among 0s and 1s is a typo or a row of averages, not a chance."""
    if values.dtype.kind != "f" or not 0 <= np.fmin.reduce(values) <= np.fmax.reduce(values) <= 1:
        return False
    return bool(np.count_nonzero((values > 0) & (values < 1)) > max(1, len(values) // 50))


def _labels(column: Column) -> tuple[Array, list[str]]:
    if isinstance(column, Texts):
        if column.gaps is None:
            return column.values, column.levels
        return column.values + 1, ["", *column.levels]
    if column.gaps is None and (greater := two_values(column)) is not None:
        return greater.view(np.uint8), [spelled(column.values.min()), spelled(column.values.max())]
    return as_words(column.values)


def _positive(
    labels: dict[int, str], codes: Array, name: str, choices: Choices, lines: Lines
) -> list[int]:
    def tally() -> str:
        counts = np.bincount(codes)
        described = [
            f"{quoted(labels[code])} ({counted(counts[code], 'row')}"
            + (f", {lines.listed(codes == code)})" if counts[code] <= 2 else ")")
            for code in sorted(labels, key=lambda code: -counts[code])[:LISTED]
        ]
        return listing(described, len(labels)) or "no values"

    if wanted := split_list(choices.positive, list(labels.values())[:1000]):
        by_key = {fold(label): code for code, label in labels.items()}
        if unknown := [label for label in wanted if fold(label) not in by_key]:
            raise Refusal(f"--positive: {name} has no {quoted(unknown[0])}. It holds {tally()}.")
        return [by_key[fold(label)] for label in wanted]
    is_reversed = names_rejection(name) and not {"1", "yes", "y", "true"}.isdisjoint(
        map(fold, labels.values())
    )
    if len(labels) <= 2 and not is_reversed:
        denied = {negated(label) for label in labels.values()}
        meanings = {
            code: 0 if negated(label) else 1 if fold(label) in denied else known_meaning(label)
            for code, label in labels.items()
        }
        positive = [code for code, meaning in meanings.items() if meaning == 1]
        is_known_pair = set(meanings.values()) == {0, 1}
        if is_known_pair or (len(labels) == 1 and None not in meanings.values()):
            return positive
    raise Refusal(
        f"The outcome {name} holds {tally()}. Say which means admitted with --positive VALUE "
        "(or --positive A,B), or choose another column with --target."
        + " Chances must run from 0 to 1, or have a % sign."
        * (len(labels) > LISTED)
    )


def blank_question(name: str, blank: float, total: float) -> Refusal:
    return Refusal(
        f"The outcome {name} is blank for {blank:,.0f} of {counted(total, 'applicant')}. If blank "
        "means rejected, add --blank-outcome negative; to leave them out, --blank-outcome skip."
    )
