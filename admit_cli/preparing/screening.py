"""Which columns can inform a prediction. `RULES` is the order in which each is asked."""

import re
from collections import Counter
from collections.abc import Callable
from typing import NamedTuple

import numpy as np

from admit_cli.model.values import sheet_error
from admit_cli.preparing.copies import refuse_copies, sums_of_the_rest
from admit_cli.preparing.ids import MANY_VALUES, is_id
from admit_cli.preparing.levels import count_outcomes
from admit_cli.preparing.names import is_personal_name, is_serial_name
from admit_cli.preparing.observations import Observations
from admit_cli.preparing.roles import Roles
from admit_cli.preparing.table import Table, is_empty
from admit_cli.preparing.target import two_values
from admit_cli.sources.cells import Cells, Numbers, Words, as_words
from admit_cli.support import limits
from admit_cli.support.arrays import Array
from admit_cli.support.notices import Refusal, option
from admit_cli.support.phrases import quoted
from admit_cli.support.sampling import sample_index

LEAK = 0.9  # The share of the baseline's errors that no honest column removes alone.
# `ending` must be the same in nearly every level. A date has none.
_DATE = re.compile(
    r"(\w+, )?(\d{1,4}(?P<mark>[-/. ])(\d\d?|[A-Za-z]{3,9})(?P=mark)\d{1,4}"
    r"|[A-Za-z]{3,9}\.? \d\d?(st|nd|rd|th)?,? "
    r"\d{4}|(19|20)\d\d(0[1-9]|1[0-2])[0-3]\d)(?P<ending>)([ T,].*)?"
)
_MEASURE = re.compile(r"-?\d[\d.,:]*(?P<ending> ?[^\d.,:].*|(?<=:\d\d))")
_TOTAL = re.compile(r"(.* |sub)?totals?:?|total:? .*")


class Candidate(NamedTuple):
    name: str
    table: Table
    known: Observations  # The outcomes and weights of its rows.
    roles: Roles

    @property
    def cells(self) -> Cells:
        return self.table.columns[self.name]

    @property
    def is_insisted(self) -> bool:
        return self.name in self.roles.insisted

    @property
    def overflowed(self) -> bool:
        return self.name in self.table.overflowed

    @property
    def free_text(self) -> Words | None:
        """Its words, unless the user has said that they are a category."""
        is_free = self.name not in self.roles.categorical
        return self.cells if isinstance(self.cells, Words) and is_free else None

    def refuse_level(self, is_wrong: Callable[[str], object], cause: Callable[[str], str]) -> None:
        """At the first row whose text is wrong."""
        if (words := self.free_text) and not self.overflowed and any(map(is_wrong, words.texts)):
            wrong = words.spread([bool(is_wrong(text)) for text in words.texts], bool)
            if wrong.any():
                text = words.texts[words.values[wrong.argmax()]]
                where = f"{self.table.source.label}, {self.table.where(wrong)}"
                raise Refusal(f"{where}: {self.name} {quoted(text)} {cause(text)}.")


def _empty(column: Candidate) -> str | None:
    return "it is empty" if is_empty(column.cells) else None


def _totals(column: Candidate) -> None:
    keep, words = option("categorical", column.name), column.free_text
    sums = sums_of_the_rest(words, column.known) if words and not column.overflowed else []
    column.refuse_level(
        lambda text: _TOTAL.fullmatch(text.lower()) or text in sums,
        lambda _: f"marks a row of totals. Remove it, or if it is a level, add {keep}",
    )


def _copies(column: Candidate) -> None:
    may_be_id = column.free_text or is_personal_name(column.name) or is_serial_name(column.name)
    if may_be_id and not column.is_insisted and column.name not in column.roles.categorical:
        refuse_copies(column.name, column.table, column.known)


def _id(column: Candidate) -> str | None:
    name, cells, roles = column.name, column.cells, column.roles
    is_lone_number = isinstance(cells, Numbers) and len(roles.features) == 1
    if column.is_insisted or name in roles.categorical or is_lone_number:
        return None
    if isinstance(cells, Words) and column.overflowed:
        is_distinct = len(cells.texts) > len(cells.values) / 3 or is_personal_name(name)
    else:
        is_distinct = is_id(name, cells, column.known.weights)
    if is_distinct:
        return (
            f"its values are mostly distinct, as ids and names are ({option('features')} keeps it)"
        )
    return None


def _errors(column: Candidate) -> None:
    column.refuse_level(
        sheet_error, lambda text: f"{sheet_error(text)}. Or add {option('ignore', column.name)}"
    )


def _dates(column: Candidate) -> str | None:
    cells = column.cells
    may_be_packed = isinstance(cells, Numbers) and 19e6 < np.fmax.reduce(cells.values[:100]) < 21e6
    if not _mostly(
        as_words(cells.take(slice(5_000))) if may_be_packed else column.free_text, _DATE
    ):
        return None
    keep = option("categorical", column.name)
    if column.is_insisted:
        raise Refusal(
            f"{column.name} holds dates, which new applicants will not share. Give a number, such "
            f"as the days before the deadline; or add {option('year', column.name)} for their "
            f"years, or {keep} for a level each."
        )
    return f"it holds dates, which new applicants will not share ({keep} keeps it)"


def _leak(column: Candidate) -> str | None:
    cells = column.cells
    if column.is_insisted:
        return None
    for codes in cells.gaps, cells.values if isinstance(cells, Words) else two_values(cells):
        if codes is not None and _errors_removed(codes, column.known) >= LEAK:
            return (
                f"it all but restates the outcome, so it cannot be known beforehand "
                f"({option('features')} keeps it)"
            )
    return None


def _other_counts(column: Candidate) -> str | None:
    cells, known = column.cells, column.known
    if column.roles.out_of and isinstance(cells, Numbers) and not column.is_insisted:
        for share in np.ones(1), 1 - known.outcomes:
            if np.allclose(cells.values, known.weigh(share)):
                return "it is the outcome's total, or the rest of that"
    return None


def _errors_removed(codes: Array, known: Observations) -> float:
    """By guessing each applicant's outcome from the others of the same level."""
    index = sample_index(len(codes))
    weights = None if known.weights is None else known.weights[index]
    tally = count_outcomes(codes[index], known.outcomes[index], weights)
    if tally.sum(axis=1).min() < 100 and not isinstance(index, slice):
        tally = count_outcomes(codes, known.outcomes, known.weights)
    rare, common = sorted(tally, key=np.sum)
    errors = rare @ (rare - 1 <= common) + common @ (common - 1 < rare)
    return float(1 - errors / rare.sum()) if rare.any() else 0.0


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
    _empty, _totals, _other_counts, _copies, _id, _errors, _dates, _measures, _too_many_levels,
    _leak,
)  # fmt: skip


def screen(table: Table, roles: Roles, known: Observations) -> tuple[list[str], list[str]]:
    """The columns to learn from, and a notice for each of the others."""
    kept, notices = [], list[str]()
    for name in roles.features:
        column = Candidate(name, table, known, roles)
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
        if count > max(MANY_VALUES, 0.9 * len(levels)):
            return next(match[0] for match in matches if match["ending"] == ending)
    return None
