"""How far each column can move a typical applicant's chance."""

from typing import NamedTuple

import numpy as np

from admit_cli.jobs.applicant import encode
from admit_cli.jobs.arguments import typical_values
from admit_cli.model.logistic import sigmoid
from admit_cli.model.trained import Model
from admit_cli.model.transform import NumberColumn
from admit_cli.phrases import number


class Effect(NamedTuple):
    swing: float  # On the log-odds.
    column: str
    start: str
    end: str
    before: float
    after: float


def effects(model: Model) -> list[Effect]:
    """From each column's least favoured value to its most favoured; the strongest first."""
    typical, found = typical_values(model), []
    for name, column in model.transform.columns.items():
        if isinstance(column, NumberColumn):
            values = np.linspace(column.low, column.high, 21)
            labels = [number(value, 4) for value in values]
        else:
            values, labels = np.arange(float(len(column.levels))), list(column.levels)
        log_odds = encode(model, {**typical, name: values}).times(model.theta)
        worst, best = log_odds.argmin(), log_odds.argmax()
        before, after = sigmoid(log_odds[[worst, best]]).tolist()
        found.append(
            Effect(float(np.ptp(log_odds)), name, labels[worst], labels[best], before, after)
        )
    return sorted(found, reverse=True)
