"""Which column of a training table is the outcome, and which of its labels mean admitted."""

from collections.abc import Sequence

import numpy as np

from admit_cli.model.labels import (
    Outcome,
    as_chance,
    is_blank_label,
    is_outcome_name,
    known_meaning,
    names_rejection,
    negated,
)
from admit_cli.model.values import find_name, fold, split_list
from admit_cli.preparing.options import Labels
from admit_cli.preparing.outcomes import as_told, require_labels
from admit_cli.preparing.table import Table, is_empty, level_order
from admit_cli.sources.cells import Cells, Numbers, Words, as_words
from admit_cli.support.arrays import Mask
from admit_cli.support.notices import Refusal, option
from admit_cli.support.phrases import LISTED, counted, listing, quoted


def two_values(cells: Cells) -> Mask | None:
    """If the column has just two values beside its gaps: where it has the greater."""
    values, gaps = cells.values, cells.gaps
    if len(np.unique(values[:100])) > 3:
        return None
    given = values if gaps is None else values[~gaps]
    if not len(given) or (low := given.min()) == (high := given.max()):
        return None
    greater: Mask = values == high
    is_all = np.count_nonzero(greater) + np.count_nonzero(given == low) == len(given)
    return greater if is_all else None


def guess_target(table: Table, free: Sequence[str]) -> str:
    """For a table in which no one name settles it."""
    columns = {name: table.columns[name] for name in free if name in table.columns}
    filled = [n for n in table.source.names if n not in columns or not is_empty(columns[n])]
    paired = [name for name, cells in columns.items() if two_values(cells) is not None]
    if len(paired) == 1 and paired[0] in (filled[0], filled[-1]):
        return paired[0]
    candidates = [*filter(is_outcome_name, free), *paired] or list(reversed(columns))
    choices = [option("target", name) for name in dict.fromkeys(candidates)]
    raise Refusal(f"Which column is the outcome? Add {listing(choices, joiner='or')}.")


def learn_outcome(table: Table, name: str, labels: Labels) -> Outcome:
    cells, outcome = table.columns[name], Outcome(name, blank=labels.blank_outcome)
    if name in table.overflowed:
        raise Refusal(f"{name} has thousands of labels. Choose another {option('target')}.")
    if isinstance(cells, Numbers) and not labels.positive and _are_chances(cells):
        return outcome
    words, notation = _labels(cells), table.source.notation
    named = split_list(labels.positive, words.texts[:1000])
    present = [t for t in words.texts if not is_blank_label(t, notation) or find_name(t, named)]

    def held() -> str:
        counts = dict(zip(words.texts, words.counts().tolist(), strict=True))
        described = []
        for label in sorted(present, key=lambda label: -counts[label])[:LISTED]:
            rows = counted(counts[label], "row")
            if counts[label] <= 2:
                rows += ", " + table.where(words.values == words.texts.index(label))
            described.append(f"{quoted(label)} ({rows})")
        return listing(described, len(present)) or "no values"

    outcome = as_told(outcome, labels, present)
    require_labels(outcome, present, held)
    positive = outcome.positive or _known_positive(name, present)
    if positive is None:
        scale = " Chances must run from 0 to 1, or have a % sign." if len(present) > LISTED else ""
        raise Refusal(
            f"The outcome {name} holds {held()}. Say which labels mean admitted with "
            f"{option('positive')}, or choose another column with {option('target')}.{scale}"
        )
    present.sort(key=level_order)
    return Outcome(
        name,
        tuple(label for label in present if label in positive) or ("1",),
        tuple(label for label in present if label not in positive),
        outcome.blank,
    )


def _are_chances(numbers: Numbers) -> bool:
    """A stray fraction among 0s and 1s is a typo or a row of averages, not a chance."""
    values = as_chance(numbers.values, numbers.unit)
    if values.dtype.kind != "f" or not 0 <= np.fmin.reduce(values) <= np.fmax.reduce(values) <= 1:
        return False
    return bool(np.count_nonzero((values > 0) & (values < 1)) > max(1, len(values) // 50))


def _labels(cells: Cells) -> Words:
    if (
        isinstance(cells, Numbers)
        and cells.gaps is None
        and (greater := two_values(cells)) is not None
    ):
        ends = Numbers(np.array([cells.values.min(), cells.values.max()]), cells.unit)
        return Words(greater.view(np.uint8), as_words(ends).texts)
    return as_words(cells)


def _known_positive(name: str, labels: list[str]) -> list[str] | None:
    """The label that means admitted, where one or two labels need no explaining."""
    says_yes = not {"1", "yes", "y", "true"}.isdisjoint(map(fold, labels))
    if len(labels) > 2 or (says_yes and names_rejection(name)):
        return None
    denied = {negated(label) for label in labels}
    meanings = {
        label: 0 if negated(label) else 1 if fold(label) in denied else known_meaning(label)
        for label in labels
    }
    is_known = set(meanings.values()) == {0, 1} or (
        len(labels) == 1 and None not in meanings.values()
    )
    return [label for label, meaning in meanings.items() if meaning == 1] if is_known else None
