"""Which columns can inform a prediction. `RULES` is the order in which each is asked."""

import re
from collections import Counter
from collections.abc import Callable
from typing import NamedTuple

from admit_cli.preparing.observations import Observations
from admit_cli.preparing.roles import Roles
from admit_cli.preparing.table import Table, is_empty
from admit_cli.preparing.target import two_values
from admit_cli.sources.cells import Cells, Words
from admit_cli.support import limits
from admit_cli.support.notices import Refusal, option
from admit_cli.support.phrases import quoted

MANY_LEVELS = 20
# `ending` must be the same in nearly every level. A date has none.
_DATE = re.compile(r"\d{1,4}([-/. ])(\d\d?|[A-Za-z]{3,9})\1\d{1,4}(?P<ending>)([ T].*)?")
_MEASURE = re.compile(r"-?\d[\d.,]*(?P<ending> ?[^\d.,].*)")


class Candidate(NamedTuple):
    name: str
    cells: Cells
    known: Observations  # The outcomes and weights of its rows.
    is_insisted: bool
    is_categorical: bool
    overflowed: bool

    @property
    def free_text(self) -> Words | None:
        """Its words, unless the user has said that they are a category."""
        return self.cells if isinstance(self.cells, Words) and not self.is_categorical else None


def _empty(column: Candidate) -> str | None:
    return "it is empty" if is_empty(column.cells) else None


def _id(column: Candidate) -> str | None:
    if column.is_insisted or not (words := column.free_text):
        return None
    if column.overflowed:
        is_id = len(words.texts) > len(words.values) / 3
    else:
        counts = words.counts(column.known.weights)[[bool(text) for text in words.texts]]
        is_id = bool(counts[counts <= 2].sum() >= 0.9 * counts.sum()) and (
            len(counts) > MANY_LEVELS or counts.max() < 2
        )
    return "most of its values occur only once or twice, as ids and names do" if is_id else None


def _dates(column: Candidate) -> str | None:
    if column.is_insisted or not _mostly(column.free_text, _DATE):
        return None
    return f"it holds dates, which new applicants will not share ({option('categorical')} keeps it)"


def _leak(column: Candidate) -> str | None:
    outcomes = column.known.outcomes
    if column.is_insisted or column.overflowed or outcomes.min() == outcomes.max():
        return None
    for marked in column.cells.gaps, two_values(column.cells):
        if marked is not None and ((marked == outcomes).all() or (~marked == outcomes).all()):
            return "it restates the outcome, so it cannot be known beforehand"
    return None


def _measures(column: Candidate) -> None:
    if example := _mostly(column.free_text, _MEASURE):
        raise Refusal(
            f"{column.name} holds numbers with text attached, such as {quoted(example)}. Remove "
            f"the text, or add {option('ignore', column.name)} or "
            f"{option('categorical', column.name)}."
        )


def _too_many_levels(column: Candidate) -> None:
    if isinstance(column.cells, Words) and len(set(column.cells.texts) - {""}) > limits.LEVELS:
        raise Refusal(
            f"{column.name} has more than {limits.LEVELS:,} different values, the limit for a "
            f"category. Add {option('ignore', column.name)}, or group its values."
        )


# Each gives a reason to leave the column out, or refuses the table, or lets the column pass.
RULES: tuple[Callable[[Candidate], str | None], ...] = (
    _empty, _id, _dates, _leak, _measures, _too_many_levels,
)  # fmt: skip


def screen(table: Table, roles: Roles, known: Observations) -> tuple[list[str], list[str]]:
    """The columns to learn from, and a notice for each of the others."""
    kept, notices = [], list[str]()
    for name in roles.features:
        marks = name in roles.insisted, name in roles.categorical, name in table.overflowed
        column = Candidate(name, table.columns[name], known, *marks)
        if reason := next(filter(None, (rule(column) for rule in RULES)), None):
            notices.append(f"Left out {name}: {reason}.")
        else:
            kept.append(name)
    if not kept:
        mend = f"Name one with {option('features')}, or check {option('sep')}."
        raise Refusal(
            " ".join([f"{table.source.label} has no column to predict from.", *notices, mend])
        )
    return kept, notices


def _mostly(words: Words | None, pattern: re.Pattern[str]) -> str | None:
    """An example, if the column has many levels and nearly all fit the pattern in one way."""
    levels = words.texts if words else []
    matches = [match for level in levels if (match := pattern.fullmatch(level))]
    for ending, count in Counter(match["ending"] for match in matches).most_common(1):
        if count > max(MANY_LEVELS, 0.9 * len(levels)):
            return next(match[0] for match in matches if match["ending"] == ending)
    return None
