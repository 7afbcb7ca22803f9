"""One applicant, typed on the command line. Nothing here loads pandas."""

import math
from collections.abc import Iterator, Mapping, Sequence
from typing import NamedTuple

import numpy as np

from admit_cli.arrays import Floats
from admit_cli.errors import Refusal
from admit_cli.jobs.arguments import Values, example, read_values, shown
from admit_cli.model.logistic import reaches, sigmoid
from admit_cli.model.rows import Rows
from admit_cli.model.trained import Model
from admit_cli.model.transform import NumberColumn
from admit_cli.model.values import Notation
from admit_cli.phrases import counted, listing, number

WITHHELD = (
    "past applicants are split almost perfectly, and for a chance this extreme "
    "the formula gives a range that means nothing."
)


class Answer(NamedTuple):
    values: Values
    probability: float
    low: float | None
    high: float | None
    threshold: float
    predicted: bool
    contributions: dict[str, float]
    average: float  # The chance at the average applicant's log-odds.
    notices: list[str]

    @property
    def too_close(self) -> bool:
        if self.low is None or self.high is None:
            return False
        return self.low < self.threshold < self.high


def answer(model: Model, words: Sequence[str], threshold: float, notation: Notation) -> Answer:
    values, notices = read_values(model, words, notation)
    if lacking := [name for name in model.transform.columns if name not in values]:
        raise Refusal(
            f"No value for {listing(lacking)}. The model needs "
            f"{counted(len(model.transform.columns), 'value')}, as in: {example(model)}"
        )
    rows = encode(model, values)
    (log_odds,), (margin,) = rows.times(model.theta), model.margins(rows)
    if not math.isfinite(log_odds) or math.isinf(margin):
        raise Refusal("These values are too large to score.")
    chances = sigmoid(np.array([log_odds, log_odds - margin, log_odds + margin]))
    low, high = (None, None) if math.isnan(margin) else chances[1:].tolist()
    if low is None and model.covariance is not None:
        notices.append(f"No interval: {WITHHELD}")
    return Answer(
        values,
        float(chances[0]),
        low,
        high,
        threshold,
        bool(reaches(chances, threshold)[0]),
        {name: float(push[0]) for name, push in model.contributions(rows).items()},
        float(sigmoid(model.term_means @ model.theta)),
        [*notices, *caveats(model, values)],
    )


def added_names(prefix: str, interval: bool) -> list[str]:
    """The columns that scoring appends."""
    names = ["probability", "predicted", *(["low", "high"] if interval else [])]
    return [prefix + name for name in names]


def encode(model: Model, values: Mapping[str, float | Floats]) -> Rows:
    """Single values are repeated to the length of any arrays."""
    arrays = np.broadcast_arrays(*(np.ravel(value) for value in values.values()))
    return model.transform.encode(dict(zip(values, arrays, strict=True)))


def caveats(model: Model, values: Values) -> Iterator[str]:
    for name, column in model.transform.numbers.items():
        if name in values and column.is_outside(np.array(values[name])):
            yield (
                f"{name} = {shown(column, values[name])} is outside what the model was trained on "
                f"({seen_range(column)}), so the answer is a guess."
            )
    yield from model_caveats(model)


def model_caveats(model: Model) -> list[str]:
    if model.summary.failure is None:
        return []
    return ["This model's fit did not converge: its chances are unreliable, and have no intervals."]


def seen_range(column: NumberColumn) -> str:
    return f"{number(column.low)} to {number(column.high)}"
