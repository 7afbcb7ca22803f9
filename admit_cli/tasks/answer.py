"""One applicant's chance. Nothing here loads pandas."""

import math
from dataclasses import dataclass
from typing import Any

import numpy as np

from admit_cli.model.applicant import Given, read_values
from admit_cli.model.logistic import reaches, sigmoid
from admit_cli.model.schema import Values
from admit_cli.model.trained import Model
from admit_cli.model.values import Notation
from admit_cli.scoring.options import Asked
from admit_cli.support.notices import Refusal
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
        schema = self.model.schema
        numbers = {
            n: None if math.isnan(v) else v for n, v in self.values.items() if n in schema.numbers
        }
        return {
            "values": {**schema.spell(self.values), **numbers},
            "probability": self.probability,
            "low": self.low,
            "high": self.high,
            "predicted": int(self.predicted),
            "threshold": self.threshold,
            "too_close_to_call": self.too_close_to_call,
            "contributions": dict(self.contributions),
            "trained_on": self.model.summary.file,
        }


def answer(model: Model, given: Given, asked: Asked, notation: Notation) -> Answer:
    values, notices = read_values(model.schema, given, notation)
    if lacking := [name for name in model.schema.columns if name not in values]:
        example = listing(
            [f"{n}={v}" for n, v in model.schema.spell(model.schema.typical_values()).items()]
        )
        raise Refusal(f"No value for {listing(lacking)}. The model takes values such as {example}.")
    rows = model.encode(values)
    (log_odds,), (margin,) = rows.times(model.theta), model.margins(values, rows)
    if not math.isfinite(log_odds) or math.isinf(margin):
        raise Refusal("These values are too large to score.")
    chances = sigmoid(np.array([log_odds, log_odds - margin, log_odds + margin]))
    low, high = (None, None) if math.isnan(margin) else chances[1:].tolist()
    if low is None and model.covariance is not None:
        notices.append(f"No interval: {WITHHELD}")
    return Answer(
        model=model,
        values=values,
        probability=float(chances[0]),
        low=low,
        high=high,
        threshold=asked.threshold,
        predicted=bool(reaches(chances, asked.threshold)[0]),
        contributions={name: float(push[0]) for name, push in model.pushes(rows).items()},
        explain=asked.explain,
        notices=(*notices, *model.caveats(values)),
    )
