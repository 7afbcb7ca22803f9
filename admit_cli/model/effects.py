"""How far each column can move a typical applicant's chance."""

from typing import NamedTuple

import numpy as np

from admit_cli.model.logistic import sigmoid
from admit_cli.model.schema import NumberColumn
from admit_cli.model.trained import Model
from admit_cli.support.phrases import number


class Effect(NamedTuple):
    swing: float  # On the log-odds.
    column: str
    start: str
    end: str
    before: float
    after: float


def effects(model: Model) -> list[Effect]:
    """From each column's least favoured value to its most favoured; the strongest first."""
    typical, found = model.schema.typical_values(), []
    for name, column in model.schema.columns.items():
        if isinstance(column, NumberColumn):
            values = np.linspace(column.low, column.high, 21)
            labels = [number(value, 4) for value in values]
        else:
            values, labels = np.arange(float(len(column.levels))), list(column.levels)
        log_odds = model.log_odds({**typical, name: values})
        worst, best = log_odds.argmin(), log_odds.argmax()
        before, after = sigmoid(log_odds[[worst, best]]).tolist()
        found.append(
            Effect(float(np.ptp(log_odds)), name, labels[worst], labels[best], before, after)
        )
    return sorted(found, reverse=True)
