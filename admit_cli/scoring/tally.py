"""Sums over scored applicants whose outcomes are known."""

from typing import NamedTuple

import numpy as np

from admit_cli.model.logistic import Losses, reaches, sigmoid
from admit_cli.preparing.observations import Observations
from admit_cli.support.arrays import Array, Floats


class Tally(NamedTuple):
    """For all of them, one group, or one band of chances."""

    applicants: float
    admitted: float
    expected: float
    predicted: float
    true_positives: float
    log_loss: float
    squared_error: float
    absolute_error: float

    @staticmethod
    def terms(log_odds: Floats, outcomes: Array, threshold: float) -> dict[str, Array]:
        """What each row adds to each sum."""
        chances = sigmoid(log_odds)
        predicted, errors = reaches(chances, threshold), chances - outcomes
        return {
            "applicants": np.ones(len(chances)),
            "admitted": outcomes,
            "expected": chances,
            "predicted": predicted,
            "true_positives": predicted * outcomes,
            "log_loss": Losses.of(log_odds, outcomes).loss,
            "squared_error": errors**2,
            "absolute_error": np.abs(errors),
        }

    @staticmethod
    def sums(terms: dict[str, Array], seen: Observations, keys: Array, count: int) -> Floats:
        """For each key, a row of the fields."""
        return np.column_stack(
            [np.bincount(keys, seen.weigh(terms[name]), count) for name in Tally._fields]
        ).astype(np.float64)

    def mean(self, total: float) -> float:
        return total / self.applicants

    @property
    def confusion(self) -> dict[str, float]:
        hits = self.true_positives
        false_alarms, misses = self.predicted - hits, self.admitted - hits
        rest = self.applicants - self.admitted - false_alarms
        return {"tp": hits, "fp": false_alarms, "tn": rest, "fn": misses}

    @property
    def misclassified(self) -> float:
        return self.predicted + self.admitted - 2 * self.true_positives

    @property
    def accuracy(self) -> float:
        return self.mean(self.applicants - self.misclassified)

    @property
    def precision(self) -> float | None:
        return self.true_positives / self.predicted if self.predicted else None

    @property
    def recall(self) -> float | None:
        return self.true_positives / self.admitted if self.admitted else None
