"""Which column of a training table is the outcome, and which of its labels mean admitted."""

import re
from collections.abc import Collection, Sequence
from itertools import permutations

import numpy as np

from admit_cli.model.labels import (
    BARE_YES,
    Outcome,
    Wording,
    as_chance,
    is_blank_label,
    is_outcome_name,
    is_undecided,
    known_meaning,
    names_rejection,
    negated,
)
from admit_cli.model.spelling import find_name, fold, split_list
from admit_cli.model.values import sheet_error
from admit_cli.preparing.options import Labels
from admit_cli.preparing.outcomes import TOLERATED_LOSS, about_labels, as_told, require_labels
from admit_cli.preparing.table import Table, is_empty, level_order
from admit_cli.sources.cells import Cells, Numbers, Words, as_words
from admit_cli.support.arrays import Mask
from admit_cli.support.notices import Refusal, option
from admit_cli.support.phrases import LISTED, counted, listing, quoted

_OFFER = re.compile(r"offer|admit")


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
    decided = [name for name, cells in columns.items() if _holds_decisions(cells)]
    if len(paired) == 1 and paired[0] in (filled[0], filled[-1]) and decided in ([], paired):
        return paired[0]
    candidates = [*filter(is_outcome_name, free), *reversed(paired)] or list(reversed(columns))
    candidates = decided + sorted(candidates, key=lambda name: name != filled[-1])
    choices = [option("target", name) for name in dict.fromkeys(candidates)]
    raise Refusal(f"Which column is the outcome? Add {listing(choices, joiner='or')}.")


def _holds_decisions(cells: Cells) -> bool:
    labels = cells.texts if isinstance(cells, Words) and len(cells.texts) <= LISTED else []
    return any(map(names_rejection, labels)) and any(known_meaning(t) == 1 for t in labels)


def refuse_yield_for_admission(target: str, table: Table, free: Sequence[str]) -> None:
    """Beside a column of offers, "accepted" may be what the applicant did."""
    if not fold(target).startswith("accept"):
        return
    for name in free:
        is_offer = _OFFER.search(fold(name)) and name in table.columns
        if is_offer and two_values(table.columns[name]) is not None:
            raise Refusal(
                f"Is {target} the decision, or the applicant's reply to {name}? Add "
                f"{option('target', target)}, or {option('target', name)} with "
                f"{option('ignore', target)}."
            )


def learn_outcome(
    table: Table, name: str, out_of: tuple[str, ...], labels: Labels
) -> tuple[Outcome, list[str]]:
    """The outcome, and what to say about it."""
    cells, outcome = table.columns[name], Outcome(name, blank=labels.blank_outcome, out_of=out_of)
    if name in table.overflowed:
        raise Refusal(f"{name} has thousands of labels. Choose another {option('target')}.")
    if is_empty(cells):
        raise Refusal(
            f"The outcome column {name} is empty. Train on applicants whose decisions are known, "
            f"or choose another {option('target')}."
        )
    if out_of:
        return outcome, [f"The outcome is {name} out of {' + '.join(out_of)}."]
    if isinstance(cells, Numbers) and not labels.positive and _are_chances(cells):
        return outcome, [f"The outcome is {name}; its values are fitted as chances."]
    words, notation = _labels(cells), table.source.notation.of(name)
    counts = dict(zip(words.texts, words.counts().tolist(), strict=True))
    named = split_list(labels.positive + labels.negative, words.texts[:1000])
    present = [t for t in words.texts if not is_blank_label(t, notation) or find_name(t, named)]
    present.sort(key=level_order)

    def held() -> str:
        described = []
        for label in sorted(present, key=lambda label: -counts[label])[:LISTED]:
            rows = counted(counts[label], "row")
            if counts[label] <= 2:
                rows += ", " + table.where(words.values == words.texts.index(label))
            described.append(f"{quoted(label)} ({rows})")
        return listing(described, len(present)) or "no values"

    for label in filter(sheet_error, present):
        where = f"{table.source.label}, {table.where(words.values == words.texts.index(label))}"
        raise Refusal(f"{where}: {name} {quoted(label)} {sheet_error(label)}.")
    require_labels(labels, name, present, held)
    told = as_told(outcome, labels, present)
    sides = {*map(fold, told.positive + told.negative), *map(negated, present)}
    decided = [label for label in present if fold(label) in sides or not is_undecided(label)]
    positive = told.positive or _known_positive(name, decided, told.negative)
    if positive is None:
        blanks = len(words.values) - sum(counts[label] for label in present)
        also = ""
        if blanks > TOLERATED_LOSS * len(words.values) and not labels.blank_outcome:
            also = f" For its {blanks:,} blanks, add {option('blank_outcome', 'negative')} or skip."
        raise Refusal(
            f"The outcome {name} holds {held()}. {_about_numbers(table, name)}Say which labels "
            f"mean admitted with {option('positive')}, or choose another column with "
            f"{option('target')}.{also}"
        )
    others = [label for label in decided if label not in positive]
    if not others and (undecided := [label for label in present if label not in decided]):
        raise Refusal(
            f"The outcome {name} holds {held()}, and undecided rows are left out. If they are "
            f"rejections, add {option('negative', undecided)}."
        )
    outcome = outcome._replace(
        positive=tuple(label for label in present if label in positive) or ("1",),
        negative=tuple(label for label in others if label in (told.negative or others)),
        others="skip" if told.negative else None,
    )
    said = []
    if labels.target is None or not labels.positive:
        yes = listing([quoted(label) for label in outcome.positive], joiner="or")
        means = "means admitted" if outcome.words == Wording() else "is what the chances are of"
        said.append(f"The outcome is {name}, where {yes} {means}.")
    return outcome, said + about_labels(outcome, counts, notation)


def _about_numbers(table: Table, name: str) -> str:
    """What an outcome of many numbers may be."""
    cells = table.columns[name]
    if not isinstance(cells, Numbers) or two_values(cells) is not None:
        return ""
    low, high = cells.given_ends
    if low >= 0 and high <= 1:
        return "A lone fraction is a typo or a row of averages: mend or remove it. "
    if (cells.values % 1 > 0).any() or (cells.values < 0).any():
        return "Chances must run from 0 to 1, or have a % sign. "
    numbers = {n: c.values for n, c in table.columns.items() if isinstance(c, Numbers)}
    totals = [n for n, v in numbers.items() if n != name and not (v < cells.values).any()]
    totals += [f"{name},{other}" for other in numbers if names_rejection(other) and other != name]
    total = option("out_of", totals[-1] if totals else None)
    return f"If these are counts of applicants, give their total: {total}. "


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
        ends = Numbers(np.array(cells.ends), cells.unit)
        return Words(greater.view(np.uint8), as_words(ends).texts)
    return as_words(cells)


def _known_positive(name: str, labels: list[str], negative: Collection[str]) -> list[str] | None:
    """The label that means admitted, where the labels need no explaining."""
    if negative:
        rest = [label for label in labels if label not in negative]
        return rest if len(rest) == 1 else [t for t in rest if known_meaning(t) == 1] or None
    says_yes = not BARE_YES.isdisjoint(map(fold, labels))
    if len(labels) > 2 or (says_yes and names_rejection(name)):
        return None
    meanings = {label: known_meaning(label) for label in labels}
    for plain, denied in permutations(labels, 2):
        if negated(denied) == fold(plain):  # Whatever X is, "Not X" is its opposite.
            meaning = meanings[denied] or 0.0
            meanings = {denied: meaning, plain: 1 - meaning}
    found = set(meanings.values())
    is_known = found == {0, 1} or (len(labels) == 1 and None not in found)
    return [label for label, meaning in meanings.items() if meaning == 1] if is_known else None
