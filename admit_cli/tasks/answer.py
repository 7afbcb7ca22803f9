"""One applicant's chance. Nothing here loads pandas."""

import math
from collections.abc import Collection, Mapping
from dataclasses import dataclass
from typing import Any

import numpy as np

from admit_cli.model.applicant import Given, read_values
from admit_cli.model.logistic import reaches, sigmoid
from admit_cli.model.schema import Schema, Values
from admit_cli.model.trained import Model
from admit_cli.model.values import Notation
from admit_cli.scoring.options import Asked
from admit_cli.support.arrays import Array
from admit_cli.support.notices import Refusal, option
from admit_cli.support.phrases import listing
from admit_cli.support.record import Record

WITHHELD = (
    "past applicants are split almost perfectly, and for a chance this extreme "
    "the formula gives a range that means nothing."
)


@dataclass(frozen=True, repr=False, eq=False)
class Answer(Record):
    """One applicant's chance, its 95% interval, and each column's push on the log-odds."""

    model: Model
    values: Values
    probability: float
    low: float | None
    high: float | None
    threshold: float
    predicted: bool
    contributions: dict[str, float]
    explain: bool
    notices: tuple[str, ...]

    @property
    def too_close_to_call(self) -> bool:
        return (
            self.low is not None and self.high is not None and self.low < self.threshold < self.high
        )

    def _document(self) -> dict[str, Any]:
        return {
            "values": self.model.schema.shown(self.values),
            "probability": self.probability,
            "low": self.low,
            "high": self.high,
            "predicted": int(self.predicted),
            "threshold": self.threshold,
            "too_close_to_call": self.too_close_to_call,
            "contributions": dict(self.contributions),
            "trained_on": self.model.summary.file,
        }


def require_values(schema: Schema, given: Collection[str]) -> None:
    if lacking := [name for name in schema.columns if name not in given]:
        example = listing(schema.pairs(schema.typical_values()))
        levels = [name for name in lacking if name in schema.categories]
        each = f" {option('each', levels[0])} lists every one." if levels == lacking[:1] else ""
        raise Refusal(
            f"No value for {listing(lacking)}. The model takes values such as {example}.{each}"
        )


def chances_of(
    model: Model, values: Mapping[str, float | Array]
) -> list[tuple[float, float | None, float | None]]:
    """Each row's chance, and the ends of its interval."""
    rows = model.encode(values)
    log_odds, margins = rows.times(model.theta), model.margins(values, rows)
    if not np.isfinite(log_odds).all() or np.isinf(margins).any():
        raise Refusal("These values are too large to score.")
    chances = sigmoid(np.column_stack([log_odds, log_odds - margins, log_odds + margins])).tolist()
    return [(p, None, None) if math.isnan(low) else (p, low, high) for p, low, high in chances]


def about_withheld(model: Model, lows: Collection[float | None]) -> list[str]:
    return [f"No interval: {WITHHELD}"] if None in lows and model.covariance is not None else []


def answer(model: Model, given: Given, asked: Asked, notation: Notation) -> Answer:
    values, notices = read_values(model.schema, given, notation)
    require_values(model.schema, values)
    ((probability, low, high),), rows = chances_of(model, values), model.encode(values)
    notices += about_withheld(model, [low])
    return Answer(
        model=model,
        values=values,
        probability=probability,
        low=low,
        high=high,
        threshold=asked.threshold,
        predicted=bool(reaches(np.array(probability), asked.threshold)),
        contributions={name: float(push[0]) for name, push in model.pushes(rows).items()},
        explain=asked.explain,
        notices=(*notices, *model.caveats(values)),
    )
