"""How each column moves a typical applicant's chance. No figure here is one person's."""

import math
from typing import NamedTuple

import numpy as np

from admit_cli.model.logistic import Z_95, logit, sigmoid
from admit_cli.model.rows import Rows
from admit_cli.model.schema import CategoryColumn, NumberColumn, Values
from admit_cli.model.trained import Model
from admit_cli.support.arrays import Floats
from admit_cli.support.phrases import number

POINTS = 41


class Effect(NamedTuple):
    column: str
    values: Floats  # Ascending numbers; or the codes of levels, from the least favoured.
    labels: list[str]
    log_odds: Floats
    margins: Floats  # Of the 95% interval; NaN where there is none.
    beside: str  # Any value that was not held at its typical one.

    @property
    def swing(self) -> float:
        return float(np.ptp(self.log_odds))

    @property
    def chances(self) -> Floats:
        return sigmoid(self.log_odds)


def usual_range(model: Model, column: NumberColumn) -> tuple[float, float] | None:
    """From the 5th to the 95th percentile. None if only a handful differ from the rest."""
    if not column.bulk:  # A model of format version 1 stored none.
        if column.typical in (column.low, column.high):
            return None
        linear = model.transform.linears.get(column.name)
        reach = 1.5 * linear.scale if linear and linear.scale != 1 else math.inf
        inset = (column.high - column.low) / 20
        low, high = np.clip(
            column.typical + np.array([-reach, reach]), column.low + inset, column.high - inset
        ).tolist()
    else:
        low, high = column.bulk[0], column.bulk[-1]
    if column.has_shared_ends and (low == high or set(column.bulk) <= {column.low, column.high}):
        return column.low, column.high
    digits = 1 - math.floor(math.log10(high - low or 1))

    def rounded(value: float) -> float:
        """With more digits where fewer would give a value that no one could have."""
        tries = (round(float(value), digits + more) for more in range(3))
        return next((x for x in tries if column.low <= x <= column.high), round(value, digits + 2))

    return (rounded(low), rounded(high)) if low < high else None


def typical_applicant(model: Model, private: bool) -> Values:
    """At the average level of a pooled category, and without a score that most lack.

    The average and the common levels would tell any rare ones, so `private` takes the commonest.
    """
    schema = model.schema
    values = schema.typical_values()
    for name, column in schema.categories.items():
        if column.is_pooled and not (private and 0 in column.applicants):
            values[name] = len(column.levels)
    return values | dict.fromkeys(mostly_missing(model), math.nan)


def mostly_missing(model: Model) -> list[str]:
    return [n for n, c in model.schema.numbers.items() if c.gaps > model.summary.applicants / 2]


def effects(model: Model, private: bool = False) -> list[Effect]:
    """The strongest first. `private` leaves out the levels that are not known to be common.

    Beside a hopeless or a sure applicant every effect looks flat. The strongest number is then
    held where the chance is nearest the overall rate.
    """
    typical = typical_applicant(model, private)
    found = _effects(model, typical, private, "")
    usual = logit(np.clip(model.summary.admitted / model.summary.applicants, 0.1, 0.9))
    anchor = next((effect for effect in found if effect.column in model.schema.numbers), None)
    if anchor and found[1:] and abs(model.log_odds(typical)[0]) > abs(usual) + 1.5:
        label = anchor.labels[np.abs(anchor.log_odds - usual).argmin()]
        beside = f"{anchor.column}={label}"
        return _effects(model, typical | {anchor.column: float(label)}, private, beside)
    return found


def _effects(model: Model, typical: Values, private: bool, beside: str) -> list[Effect]:
    found = []
    for name, column in model.schema.columns.items():
        if isinstance(column, CategoryColumn):
            codes = np.arange(float(len(column.levels)))
            common = codes[np.flatnonzero(column.applicants)]
            values = common if private or len(common) > 1 else codes
        else:
            ends = usual_range(model, column) or (() if private else (column.low, column.high))
            values = np.linspace(*ends, POINTS) if ends else np.empty(0)
        if len(values) < 2:
            continue
        rows = model.encode({**typical, name: values})
        log_odds, order = rows.times(model.theta), np.arange(len(values))
        variances = _variances(model, rows, {n: v for n, v in typical.items() if n != name})
        if isinstance(column, CategoryColumn):
            order = np.argsort(log_odds, kind="stable")
            labels = [column.spell(code) for code in values[order]]
        else:
            digits = 1 - math.floor(math.log10(np.ptp(values) or 1))
            labels = [
                number(value, 9)
                for value in values.round(digits).clip(values[0], values[-1]).tolist()
            ]
        found.append(
            Effect(
                name,
                values[order],
                labels,
                log_odds[order],
                Z_95 * np.sqrt(variances[order]),
                beside,
            )
        )
    return sorted(found, key=lambda effect: -effect.swing)


def _variances(model: Model, rows: Rows, held: Values) -> Floats:
    """At the average of the levels that were seen, which is surer than that of all there may be."""
    if not (covariance := model.covariance):
        return np.full(rows.height, np.nan)
    averaged = (n for n, c in model.schema.categories.items() if held.get(n) == len(c.levels))
    mean = sum(map(model.level_mean, averaged), np.zeros(len(model.theta)))
    moved = covariance @ mean
    return np.asarray(
        np.maximum(rows.variances(covariance) + 2 * rows.times(moved) + mean @ moved, 0)
    )


def shape_in_words(effect: Effect) -> str:
    """In a few words, where a number's curve is steep or flat."""
    chances, labels, swing = effect.chances, effect.labels, np.ptp(effect.chances)
    if effect.swing < 0.3:
        return "flat"
    for sign, there, back in (1, "rises", "falls"), (-1, "falls", "rises"):
        turn = int(np.argmax(sign * chances))
        if (sign * (chances[turn] - chances[[0, -1]])).min() > 0.2 * swing:
            return f"{there} until {labels[turn]}, then {back}"
    way = "rises" if chances[-1] > chances[0] else "falls"
    for width in range(1, POINTS // 2):
        changes = np.abs(chances[width:] - chances[:-width])
        if changes[start := int(changes.argmax())] > 0.75 * swing:
            return f"{way}; steep from {labels[start]} to {labels[start + width]}"
    straight = np.linspace(effect.log_odds[0], effect.log_odds[-1], POINTS)
    if np.abs(effect.log_odds - straight).max() < 0.15 * effect.swing:
        return f"{way} steadily"
    return f"{way}; steepest near {labels[int(np.abs(np.diff(chances)).argmax())]}"


def whom(found: list[Effect]) -> str:
    beside = f" with {found[0].beside}" if found and found[0].beside else ""
    return f"an otherwise typical applicant{beside}"
