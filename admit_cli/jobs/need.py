"""The value that one column must reach for a given chance."""

import math
from collections.abc import Sequence
from typing import NamedTuple

import numpy as np

from admit_cli.errors import Refusal
from admit_cli.jobs.applicant import caveats
from admit_cli.jobs.arguments import Values, read_values
from admit_cli.jobs.crossings import along, roots
from admit_cli.model.logistic import logit
from admit_cli.model.trained import Model
from admit_cli.model.transform import NumberColumn
from admit_cli.model.values import Notation
from admit_cli.phrases import listing


class Need(NamedTuple):
    column: NumberColumn
    value: float | None  # None if the chance never crosses the target.
    rising: bool  # More is better there.
    # Where the 95% interval includes the target. None is no bound.
    low: float | None
    high: float | None
    reachable: bool  # Some value that the model has seen gives at least the chance.
    other_crossings: list[float]  # A curve can cross again among the values seen.

    @property
    def direction(self) -> str | None:
        if self.value is None:
            return None
        return "at least" if self.rising else "at most"

    @property
    def within_range(self) -> bool:
        return self.value is not None and self.column.low <= self.value <= self.column.high


class Needs(NamedTuple):
    chance: float
    given: Values
    needs: list[Need]
    notices: list[str]


def need(model: Model, words: Sequence[str], chance: float) -> Needs:
    transform = model.transform
    given, notices = read_values(model, words, Notation())
    lacking = [name for name in transform.columns if name not in given]
    if len(lacking) > 1:
        raise Refusal(
            f"Give every value but one, as NAME=VALUE. There is none for {listing(lacking)}."
        )
    columns = [transform.numbers[n] for n in lacking or transform.columns if n in transform.numbers]
    if not columns:
        raise Refusal(
            "need finds a number, not a category. Give a value for "
            f"{listing(lacking or list(transform.columns))}, or compare levels with admit predict."
        )
    needs = [_need(model, given, column, logit(chance)) for column in columns]
    return Needs(chance, given, needs, [*notices, *caveats(model, given)])


def _need(model: Model, given: Values, column: NumberColumn, target: float) -> Need:
    log_odds, squared_margin = along(model, given, column)
    excess = log_odds - target
    if not np.isfinite(excess.coef).all():
        raise Refusal("These values are too large to score.")
    crossings = roots(excess)
    seen = [value for value in crossings if column.low <= value <= column.high]
    reachable = bool(seen) or bool(excess(column.typical) >= 0)
    if not crossings:
        return Need(column, None, True, None, None, reachable, [])
    start = given.get(column.name, math.nan)
    if seen and math.isnan(start):
        value = seen[0]
    else:
        start = column.typical if math.isnan(start) else start
        value = min(seen or crossings, key=lambda crossing: abs(crossing - start))
    edges = [] if squared_margin is None else roots(excess**2 - squared_margin)
    return Need(
        column,
        value,
        bool(excess.deriv()(value) > 0),
        max((edge for edge in edges if edge <= value), default=None),
        min((edge for edge in edges if edge >= value), default=None),
        reachable,
        [crossing for crossing in seen if crossing != value],
    )
