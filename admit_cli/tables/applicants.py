"""Past applicants in memory, with what has been decided about them so far."""

from dataclasses import dataclass, field

import numpy as np

from admit_cli.arrays import Array, Mask
from admit_cli.model.labels import Outcome
from admit_cli.tables.columns import Column, keep_rows
from admit_cli.tables.loading import Lines


@dataclass
class Applicants:
    label: str
    file_columns: list[str]
    features: dict[str, Column]
    outcome: Outcome
    outcomes: Array
    weight_name: str | None
    weights: Array | None
    lines: Lines
    notices: list[str] = field(default_factory=list)

    def count(self, chosen: Mask | None = None) -> float:
        """Applicants, not rows: a row of weight k counts k times."""
        if self.weights is None:
            return len(self.outcomes) if chosen is None else int(np.count_nonzero(chosen))
        return float(self.weights.sum() if chosen is None else self.weights[chosen].sum())

    def are_rates(self) -> bool:
        """Whether the fractions are k admitted of n, which vary as counts do, not as chances."""
        if self.weights is None or not self.outcome.is_chance:
            return False
        admitted = self.outcomes * self.weights
        # Half a point allows for rates rounded to two decimals. Large counts always pass.
        return bool((np.abs(admitted - admitted.round()) <= 0.0051 * self.weights).all())

    def drop_rows(self, dropped: Mask) -> None:
        kept = ~dropped
        for name in self.features:  # One at a time, so that each old column is freed.
            self.features[name] = keep_rows(self.features[name], kept)
        self.outcomes = self.outcomes[kept]
        self.weights = None if self.weights is None else self.weights[kept]
        self.lines = self.lines.keeping(kept)
