"""A trained model."""

from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass, field
from typing import Any, NamedTuple

import numpy as np

from admit_cli.model.logistic import Z_95, is_sure_yet_spans_even
from admit_cli.model.rows import Rows
from admit_cli.model.schema import Schema, Values
from admit_cli.model.summary import Summary
from admit_cli.model.terms import Linear
from admit_cli.model.transform import Transform
from admit_cli.support.arrays import Array, Floats
from admit_cli.support.record import Record, whole


class Coefficient(NamedTuple):
    term: str
    value: float
    std_error: float | None

    @property
    def interval(self) -> tuple[float, float] | None:
        if self.std_error is None:
            return None
        return self.value - Z_95 * self.std_error, self.value + Z_95 * self.std_error


@dataclass(frozen=True, repr=False, eq=False)
class Model(Record):
    """A logistic regression: the log-odds are the transform's terms times θ."""

    schema: Schema
    transform: Transform
    theta: Floats
    covariance: Floats | None  # None after a fit that did not converge.
    averages: Floats  # Each term's mean share of the log-odds, in training.
    summary: Summary
    notices: tuple[str, ...] = field(init=False)

    def __post_init__(self) -> None:
        failure = [] if self.summary.failure is None else [self.summary.failure]
        object.__setattr__(self, "notices", (*self.summary.notices, *failure))
        super().__post_init__()
        self.theta.flags.writeable = self.averages.flags.writeable = False

    def encode(self, values: Mapping[str, float | Array]) -> Rows:
        """Single values are repeated to the length of any arrays."""
        arrays = np.broadcast_arrays(*(np.ravel(value) for value in values.values()))
        return self.transform.encode(dict(zip(values, arrays, strict=True)))

    def log_odds(self, values: Mapping[str, float | Array]) -> Floats:
        return self.encode(values).times(self.theta)

    def margins(self, rows: Rows) -> Floats:
        """Half the width of each row's 95% interval on the log-odds; NaN where there is none."""
        if self.covariance is None:
            return np.full(rows.height, np.nan)
        margins: Floats = Z_95 * np.sqrt(rows.variances(self.covariance))
        if self.summary.nearly_separated:
            margins[is_sure_yet_spans_even(rows.times(self.theta), margins)] = np.nan
        return margins

    def pushes(self, rows: Rows) -> dict[str, Floats]:
        """Each column's push on the log-odds against the average applicant.

        A product's push is shared among its factors, so the pushes add up to the whole.
        """
        by_column = {name: np.zeros(rows.height) for name in self.schema.columns}
        shares = self.transform.by_term(rows, self.theta)
        for (term, _), share, mean in zip(self.transform.spans, shares, self.averages, strict=True):
            for name in term.columns:
                by_column[name] += (share - mean) / len(term.columns)
        return by_column

    def coefficients(self) -> list[Coefficient]:
        """In the file's units. Products stay standardised: multiplied out, they would cancel."""
        transform, covariance = self.transform, self.covariance
        units, at_zero = np.ones(transform.width), np.eye(1, transform.width)[0]
        for term, span in transform.spans:
            if transform.degree == 1 and isinstance(basis := term.factors[0], Linear):
                units[span], at_zero[span] = 1 / basis.scale, -basis.centre / basis.scale
        values = [at_zero @ self.theta, *(units * self.theta)[1:]]
        errors: Sequence[float | None] = [None] * len(values)
        if covariance is not None:
            variances = [at_zero @ covariance @ at_zero, *(units**2 * covariance.diagonal())[1:]]
            errors = np.sqrt(np.abs(variances)).tolist()
        names = transform.names(self.schema)
        order = transform.reading_order(self.schema)
        return [Coefficient(names[index], float(values[index]), errors[index]) for index in order]

    def caveats(self, values: Values) -> Iterator[str]:
        """What to say beside any answer, and beside one for these values."""
        for name, column in self.schema.numbers.items():
            if name in values and column.is_outside(np.array(values[name])):
                yield (
                    f"{name} = {column.spell(values[name])} is outside what the model was trained "
                    f"on ({column.seen_range}), so the answer is a guess."
                )
        if self.summary.failure is not None:
            yield (
                "This model's fit did not converge: its chances are unreliable, and have no "
                "intervals."
            )

    def _document(self) -> dict[str, Any]:
        summary, coefficients = self.summary, self.coefficients()
        held_out = summary.held_out and summary.held_out._asdict()
        return {
            "file": summary.file,
            "rows": summary.rows,
            "applicants": whole(summary.applicants),
            "outcome": self.schema.outcome.column,
            "positive": list(self.schema.outcome.positive),
            "features": list(self.schema.columns),
            "method": summary.method,
            "solver": summary.solver,
            "degree": self.transform.degree,
            "l2": summary.l2,
            "converged": summary.failure is None,
            "iterations": summary.iterations,
            "cost": summary.cost,
            **summary.fitted._asdict(),
            "baseline": summary.baseline._asdict(),
            "held_out": held_out and {**held_out, "method": summary.held_out_method},
            "coefficients": {c.term: c.value for c in coefficients},
            "std_errors": {c.term: c.std_error for c in coefficients},
            "interval_method": None if summary.failure else summary.interval_method,
            "scaling": {
                name: {"centre": linear.centre, "scale": linear.scale}
                for name, linear in self.transform.linears.items()
                if self.transform.degree > 1
            },
            "trace": list(summary.trace),
            "runs": [
                {"learning_rate": d.rate, "verdict": d.verdict, "cost": d.cost, "trace": [*d.trace]}
                for d in summary.descents
            ],
        }
