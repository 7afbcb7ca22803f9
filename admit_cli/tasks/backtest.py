"""Predict each year from the earlier ones alone, with everything learnt afresh."""

from dataclasses import dataclass, replace
from typing import Any, NamedTuple

import numpy as np

from admit_cli.learning.recipe import Recipe
from admit_cli.learning.shape import learn_model
from admit_cli.model.labels import Outcome
from admit_cli.model.logistic import Losses, logit
from admit_cli.model.spelling import find_name, split_list
from admit_cli.model.trained import Model
from admit_cli.model.values import Notation
from admit_cli.preparing.applicants import described, prepare
from admit_cli.preparing.faults import Faults
from admit_cli.preparing.observations import Observations, read_features
from admit_cli.preparing.options import Choices, Labels
from admit_cli.preparing.roles import read_table
from admit_cli.preparing.table import Table
from admit_cli.scoring.pool import Estimate, Pool
from admit_cli.sources.cells import Numbers
from admit_cli.sources.options import Input
from admit_cli.support.arrays import Floats
from admit_cli.support.notices import Refusal, option
from admit_cli.support.phrases import counted
from admit_cli.support.record import Record, whole


class Year(NamedTuple):
    forecast: Estimate
    actual: float
    log_loss: float
    baseline_log_loss: float  # Of giving everyone the earlier years' rate.

    @property
    def is_covered(self) -> bool:
        _, _, low, high = self.forecast
        return low is not None and high is not None and low <= self.actual <= high


@dataclass(frozen=True, repr=False, eq=False)
class Backtest(Record):
    """How each year's forecast would have turned out."""

    file: str
    outcome: Outcome
    years: dict[int, Year]
    notices: tuple[str, ...]

    @property
    def covered(self) -> float:
        """The share of years in which the 95% interval held."""
        return self._held / len(self.years)

    @property
    def _held(self) -> int:
        return sum(year.is_covered for year in self.years.values())

    @property
    def verdict(self) -> str:
        return f"The interval held in {self._held} of {counted(len(self.years), 'year')}"

    def _document(self) -> dict[str, Any]:
        years = {
            str(name): {
                **year.forecast.document(),
                "actual": whole(year.actual),
                "log_loss": year.log_loss,
                "baseline_log_loss": year.baseline_log_loss,
            }
            for name, year in self.years.items()
        }
        return {"years": years, "covered": self.covered}


def backtest(given: Input, labels: Labels, choices: Choices, recipe: Recipe) -> Backtest:
    everyone = prepare(*read_table(given, labels, choices), labels, choices)
    column, table = everyone.schema.year, everyone.table
    if column is None or len(column.years) < 2:
        raise Refusal(
            "A back-test needs a column of two or more calendar years. Name it with "
            f"{option('year')}."
        )
    years = everyone.seen.values[column.name]
    if recipe.is_line and (
        not choices.features or find_name(column.name, split_list(choices.features, table.columns))
    ):
        table = replace(table, columns={**table.columns, column.name: Numbers(years)})
    known = replace(everyone.seen, values={column.name: years})

    def tested(year: int, recipe: Recipe) -> tuple[Year, int]:
        past, now = np.flatnonzero(years < year), np.flatnonzero(years == year)
        name = None if recipe.is_line else column.name
        applicants = described(table.take(past), known.take(past), everyone.schema, name, [])
        return _scored(learn_model(applicants, recipe), table.take(now), known.take(now))

    found, skipped, unscored = {}, [], 0
    for year in reversed(column.years[1:]):
        try:
            found[year], lost = tested(year, recipe)
            unscored += lost
        except Refusal as refusal:
            if not found:  # The fullest fit has the say on what must be asked.
                raise
            skipped.append(f"Skipped {year}: {refusal.notice.message}")
        recipe = replace(recipe, keep_outliers=True)
    if unscored:
        skipped.append(
            f"Left out {counted(unscored, 'row')} with a level or a gap that no earlier year had."
        )
    return Backtest(
        everyone.source.label,
        everyone.schema.outcome,
        dict(sorted(found.items())),
        (*everyone.notices, *skipped),
    )


def _scored(model: Model, table: Table, known: Observations) -> tuple[Year, int]:
    """The year's figures, and how many of its rows could not be scored."""
    faults = Faults(table.lines)
    values = read_features(model.schema, table.columns, Notation(extrapolate=True), faults)
    if faults.unusable.all():
        raise Refusal("No applicant of the year can be scored from the earlier ones.")
    seen = replace(known, values=known.values | values).take(np.flatnonzero(~faults.unusable))
    rows = model.encode(seen.values)
    log_odds = rows.times(model.theta)

    def mean_loss(log_odds: Floats) -> float:
        return float(np.average(Losses.of(log_odds, seen.outcomes).loss, weights=seen.weights))

    (forecast,) = Pool.of(model, seen, rows, log_odds, None).estimates(model)
    usual = np.full(len(log_odds), logit(model.summary.admitted / model.summary.applicants))
    return Year(
        forecast, float(seen.weigh(seen.outcomes).sum()), mean_loss(log_odds), mean_loss(usual)
    ), faults.count
