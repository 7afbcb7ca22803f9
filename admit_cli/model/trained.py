"""A trained model, and the record of its training."""

from typing import NamedTuple

import numpy as np

from admit_cli.arrays import Floats
from admit_cli.model.labels import Outcome
from admit_cli.model.logistic import Z_95, is_hollow
from admit_cli.model.rows import Rows
from admit_cli.model.transform import Transform


class Origin(NamedTuple):
    """The training file, as far as later files must match it."""

    file: str
    columns: tuple[str, ...]
    weight: str | None
    extra_gaps: tuple[str, ...]


class Scores(NamedTuple):
    """Two classes have an accuracy; outcomes that are chances have a mean absolute error."""

    log_loss: float
    accuracy: float | None
    mean_absolute_error: float | None


class Summary(NamedTuple):
    rows: int
    applicants: float  # The rows, or the sum of their weights.
    admitted: float
    solver: str
    method: str  # mle, firth or l2
    l2: float
    failure: str | None  # Why the fit did not converge.
    iterations: int
    cost: float
    trace: tuple[float, ...]
    fitted: Scores
    baseline: Scores
    held_out: Scores | None
    held_out_method: str  # exact or one-step
    interval_method: str  # wald or jackknife
    nearly_separated: bool  # Then some applicants' intervals are withheld.
    notices: tuple[str, ...]


class Coefficient(NamedTuple):
    term: str
    value: float
    std_error: float | None

    @property
    def interval(self) -> tuple[float, float] | None:
        if self.std_error is None:
            return None
        return self.value - Z_95 * self.std_error, self.value + Z_95 * self.std_error


class Model(NamedTuple):
    transform: Transform
    theta: Floats
    covariance: Floats | None  # None after a fit that did not converge.
    term_means: Floats
    outcome: Outcome
    origin: Origin
    summary: Summary

    def margins(self, rows: Rows) -> Floats:
        """Half the width of each row's 95% interval on the log-odds; NaN where there is none."""
        if self.covariance is None:
            return np.full(rows.height, np.nan)
        margins: Floats = Z_95 * np.sqrt(rows.variances(self.covariance))
        if self.summary.nearly_separated:
            margins[is_hollow(rows.times(self.theta), margins)] = np.nan
        return margins

    def coefficients(self) -> list[Coefficient]:
        units, names = self.transform.to_file_units(), self.transform.term_names
        values = units @ self.theta
        errors: list[float | None] = [None] * len(names)
        if self.covariance is not None:
            errors = np.sqrt(np.abs((units @ self.covariance * units).sum(axis=1))).tolist()
        order = self.transform.reading_order
        return [Coefficient(names[index], float(values[index]), errors[index]) for index in order]

    def contributions(self, rows: Rows) -> dict[str, Floats]:
        """Each column's push on the log-odds against the average applicant.

        A product's push is shared among its factors, so the pushes add up to the whole.
        """
        pushes = (rows.matrix() - self.term_means) * self.theta
        by_column = {name: np.zeros(rows.height) for name in self.transform.columns}
        for term, push in zip(self.transform.terms, pushes.T[1:], strict=True):
            for name in term.factors:
                by_column[name] += push / len(term.factors)
        return by_column
