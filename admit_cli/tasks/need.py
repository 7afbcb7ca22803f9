"""The value that one column must reach for a given chance."""

import math
from collections.abc import Iterator
from dataclasses import dataclass
from typing import Any, NamedTuple

import numpy as np

from admit_cli.model.applicant import Given, read_values
from admit_cli.model.crossings import along, crossings, interval_edges, roots
from admit_cli.model.logistic import logit, sigmoid
from admit_cli.model.schema import NumberColumn, Values
from admit_cli.model.trained import Model
from admit_cli.model.values import Notation
from admit_cli.support.keywords import require_chance
from admit_cli.support.notices import Refusal
from admit_cli.support.phrases import chance, listing, number
from admit_cli.support.record import Record


class Need(NamedTuple):
    column: NumberColumn
    value: float | None  # None if the chance never crosses the target.
    rising: bool  # More is better there.
    # Where the 95% interval includes the target. None is no bound.
    low: float | None
    high: float | None
    reachable: bool  # Some value that the model has seen gives at least the chance.
    other_crossings: list[float]  # A curve can cross again among the values seen.

    best_value: float  # Among the values seen, the one that gives the best chance.
    best_chance: float

    @property
    def direction(self) -> str | None:
        if self.value is None:
            return None
        return "at least" if self.rising else "at most"

    @property
    def within_range(self) -> bool:
        return self.value is not None and self.column.low <= self.value <= self.column.high

    def rounded(self, value: float, way: int = 0) -> str:
        """`way` rounds up or down, to the safe side."""
        places = self.column.decimals
        if way:
            value = way * math.ceil(way * value * 10**places - 1e-9) / 10**places
        return number(round(value, places), 15)

    def remarks(self) -> Iterator[str]:
        name, seen = self.column.name, self.column.seen_range
        if not self.reachable:
            yield (
                f"Out of reach: no {name} that the model has seen ({seen}) will do. The best "
                f"chance within reach is {chance(self.best_chance)}, at "
                f"{self.rounded(self.best_value)}."
            )
        elif not self.within_range:
            yield f"Every {name} that the model has seen ({seen}) gives this chance or more."
        if self.other_crossings:
            places = listing([self.rounded(value) for value in self.other_crossings])
            yield f"The boundary curves: the chance also crosses the target at {name} = {places}."


@dataclass(frozen=True, repr=False, eq=False)
class Needs(Record):
    """For each column asked about, the value that gives the chance."""

    model: Model
    chance: float
    given: Values
    needs: tuple[Need, ...]
    notices: tuple[str, ...]

    def _document(self) -> dict[str, Any]:
        keys = "value", "low", "high", "reachable", "within_range", "direction", "other_crossings"
        best = "best_value", "best_chance"
        needs = {
            need.column.name: {key: getattr(need, key) for key in keys + best}
            for need in self.needs
        }
        return {"chance": self.chance, "needs": needs}


def need(model: Model, typed: Given, chance: float, notation: Notation) -> Needs:
    require_chance("chance", chance)
    schema = model.schema
    given, notices = read_values(schema, typed, notation)
    lacking = [name for name in schema.columns if name not in given]
    if len(lacking) > 1:
        raise Refusal(f"Give every value but one. There is none for {listing(lacking)}.")
    columns = [schema.numbers[n] for n in lacking or schema.columns if n in schema.numbers]
    if not columns:
        raise Refusal(
            "need finds a number, not a category. Give a value for "
            f"{listing(lacking or list(schema.columns))}, or compare levels with predict."
        )
    needs = tuple(_need(model, given, column, logit(chance)) for column in columns)
    notices += [*model.caveats(given), *(remark for need in needs for remark in need.remarks())]
    return Needs(model, chance, given, needs, tuple(notices))


def _need(model: Model, given: Values, column: NumberColumn, target: float) -> Need:
    pieces = along(model, given, column, target)
    rising = crossings(pieces)
    seen = [value for value in rising if column.low <= value <= column.high]
    turns = [x for piece in pieces for x in (piece.start, *roots(piece, piece.excess.deriv()))]
    places = np.clip([column.low, *turns, column.high], column.low, column.high)
    log_odds = model.log_odds({**given, column.name: places})
    best = float(places[log_odds.argmax()]), float(sigmoid(log_odds).max())
    reachable = bool(seen or log_odds.max() >= target)
    if not rising:
        return Need(column, None, True, None, None, reachable, [], *best)
    start = given.get(column.name, math.nan)
    if seen and math.isnan(start):
        value = seen[0]
    else:
        start = column.typical if math.isnan(start) else start
        value = min(seen or rising, key=lambda crossing: abs(crossing - start))
    edges = interval_edges(pieces)
    return Need(
        column,
        value,
        rising[value],
        max((edge for edge in edges if edge <= value), default=None),
        min((edge for edge in edges if edge >= value), default=None),
        reachable,
        [crossing for crossing in seen if crossing != value],
        *best,
    )
