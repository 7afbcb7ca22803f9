"""Rows that count the same applicants again: a level of totals, or the copies that a join makes."""

import re

import numpy as np

from admit_cli.model.values import EXACT_DIGITS
from admit_cli.preparing.ids import MANY_VALUES
from admit_cli.preparing.levels import count_outcomes
from admit_cli.preparing.observations import Observations
from admit_cli.preparing.table import Table
from admit_cli.sources.cells import Words
from admit_cli.support.arrays import Array, take_lines
from admit_cli.support.notices import Refusal, option
from admit_cli.support.phrases import listing
from admit_cli.support.sampling import SAMPLE_ROWS

_ALL = re.compile(r"(?i)\(?(all|overall|both|combined|everyone)\b")
ALIKE = 0.98  # The share of an id's later rows that must equal its first.
MOST_COPIES = 20  # With more rows to a value, it is a group and no person.


def sums_of_the_rest(words: Words, known: Observations) -> list[str]:
    """In a table of counts, the levels that hold everyone else again, whatever they are called."""
    if known.weights is None or len(words.texts) < 3:
        return []
    tally = count_outcomes(words.values, known.outcomes, known.weights, len(words.texts))
    rest = tally.sum(axis=1, keepdims=True) - tally
    # Rates may be rounded, and a total may include small groups that are not shown.
    is_sum = np.isclose(tally.sum(axis=0), rest.sum(axis=0)) & np.isclose(tally, rest, 0.02).all(0)
    is_near = np.isclose(rest, tally, 0.2).all(axis=0)
    return [
        text
        for text, exactly, nearly in zip(words.texts, is_sum, is_near, strict=True)
        if (exactly and rest.sum(axis=0).min() > MANY_VALUES) or (nearly and _ALL.match(text))
    ]


def refuse_copies(name: str, table: Table, known: Observations) -> None:
    """If rows that share this column's value also share their outcome and most other columns.

    One who applies to several colleges has several outcomes, and so is no copy.
    """
    ids = table.columns[name].take(slice(4 * SAMPLE_ROWS))
    if np.fmax.reduce(ids.values) >= 10.0**EXACT_DIGITS:
        return
    rows = np.arange(len(ids.values)) if ids.gaps is None else np.flatnonzero(~ids.gaps)
    distinct = np.count_nonzero(np.diff(np.sort(ids.values[rows]))) + 1
    if not max(MANY_VALUES, len(rows) / MOST_COPIES) < distinct < 0.95 * len(rows):
        return
    _, places, codes = np.unique(ids.values[rows], return_index=True, return_inverse=True)
    firsts = rows[places][codes]
    is_later = rows != firsts
    later, firsts = rows[is_later], firsts[is_later]

    def is_alike(values: Array) -> bool:
        return bool(np.isclose(values[later], values[firsts], 0, 0, equal_nan=True).mean() >= ALIKE)

    is_beyond_luck = len(later) * np.var(known.outcomes[later]) > 3
    if not (is_beyond_luck and is_alike(known.outcomes)):
        return
    others = [n for n in table.columns if n != name and n not in table.overflowed]
    differing = [n for n in others if not is_alike(table.columns[n].values)]
    if len(differing) <= len(others) / 2:
        apart = f" They differ in {listing(differing)}." if differing else ""
        raise Refusal(
            f"{table.source.label}: rows with the same {name} have the same outcome, as after a "
            f"join ({table.source.where(take_lines(table.lines, np.array([firsts[0], later[0]])))}"
            f", and more).{apart} Each would count as another applicant. Keep one row for each, "
            f"as {option('where')} can; or if they are separate decisions, add "
            f"{option('ignore', name)}."
        )
