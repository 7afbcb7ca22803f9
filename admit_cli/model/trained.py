"""A trained model."""

from collections.abc import Iterable, Iterator, Mapping, Sequence
from dataclasses import dataclass, field
from typing import Any, NamedTuple, cast

import numpy as np

from admit_cli.model.arrowhead import Covariance
from admit_cli.model.labels import Wording
from admit_cli.model.logistic import Z_95, is_sure_yet_spans_even
from admit_cli.model.rows import Rows
from admit_cli.model.schema import Schema, Values
from admit_cli.model.summary import Summary
from admit_cli.model.terms import OWN_YEARS, YEARS, Linear, pooled_group
from admit_cli.model.transform import Transform
from admit_cli.support.arrays import Array, Floats
from admit_cli.support.record import Record, whole


class Unknowns(NamedTuple):
    """Variances of the log-odds, by row."""

    shared: Floats  # What moves all applicants together.
    own: Floats  # What moves those of one level of the lead.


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
    covariance: Covariance | None  # None after a fit that did not converge.
    averages: Floats  # Each term's mean share of the log-odds, in training.
    summary: Summary
    # For each term, the standard deviation of a coefficient that training had no rows for.
    spreads: tuple[float, ...] = ()
    notices: tuple[str, ...] = field(init=False)

    def __post_init__(self) -> None:
        failure = [] if self.summary.failure is None else [self.summary.failure]
        object.__setattr__(self, "notices", (*self.summary.notices, *failure))
        super().__post_init__()
        self.theta.flags.writeable = self.averages.flags.writeable = False

    def complete(self, values: Mapping[str, float | Array]) -> dict[str, Array]:
        """Single values repeated to the length of any arrays, and next year if none is given."""
        year = self.schema.year
        values = {**({year.name: year.next} if year else {}), **values}
        return dict(zip(values, np.broadcast_arrays(*map(np.ravel, values.values())), strict=True))

    def encode(self, values: Mapping[str, float | Array]) -> Rows:
        return self.transform.encode(self.complete(values))

    def log_odds(self, values: Mapping[str, float | Array]) -> Floats:
        return self.encode(values).times(self.theta)

    def unknowns(self, values: Mapping[str, float | Array], rows: Rows) -> Unknowns:
        """What new years and new or small levels add to the variance of each row's log-odds."""
        values, transform = self.complete(values), self.transform
        shared, own = np.zeros((2, rows.height))
        spreads = dict(zip((term.group for term in transform.terms), self.spreads, strict=False))
        if year := self.schema.year:
            steps = year.steps_unseen(values[year.name])
            shared += steps * spreads.get(YEARS, 0) ** 2
            own += steps * spreads.get(OWN_YEARS, 0) ** 2
        for name, column in self.schema.categories.items():
            if column.is_pooled and not (transform.lead and transform.lead.column == name):
                shared += (values[name] == len(column.levels)) * spreads[pooled_group(name)] ** 2
        if transform.lead and rows.own and spreads:
            widths = transform.places.widths[rows.own.codes]
            for term, span in transform.lead.spans:
                lacking = np.flatnonzero(widths <= span.start)
                if term.group != OWN_YEARS and len(lacking):
                    squares = (rows.own.take(lacking).all_numbers()[span] ** 2).sum(axis=0)
                    own[lacking] += squares * spreads[term.group] ** 2
        return Unknowns(shared, own)

    def variances(self, values: Mapping[str, float | Array], rows: Rows) -> Floats:
        """Of each row's log-odds; NaN after a fit that did not converge."""
        if self.covariance is None:
            return np.full(rows.height, np.nan)
        variances = rows.variances(self.covariance)
        return sum(self.unknowns(values, rows), variances) if self.spreads else variances

    def margins(self, values: Mapping[str, float | Array], rows: Rows) -> Floats:
        """Half the width of each row's 95% interval on the log-odds; NaN where there is none."""
        margins: Floats = Z_95 * np.sqrt(self.variances(values, rows))
        if self.summary.nearly_separated:
            margins[is_sure_yet_spans_even(rows.times(self.theta), margins)] = np.nan
        return margins

    def pushes(self, rows: Rows) -> dict[str, Array]:
        """Each column's push on the log-odds against the average applicant."""
        pushes = self.by_column(self.transform.by_term(rows, self.theta))
        return {name: np.broadcast_to(push, rows.height) for name, push in pushes.items()}

    def by_column(self, shares: Iterable[Any]) -> dict[str, Any]:
        """From each term's share of the log-odds. A product's push is split among its factors."""
        pushes: dict[str, Any] = dict.fromkeys(self.schema.readable, 0.0)
        for term, share, mean in zip(self.transform.terms, shares, self.averages, strict=True):
            names = self.transform.columns_of(term)
            for name in names:
                pushes[name] = pushes[name] + (share - mean) / len(names)
        return pushes

    @property
    def words(self) -> Wording:
        return self.schema.outcome.words

    @property
    def knows_years(self) -> bool:
        return any(term.group == YEARS for term in self.transform.dense)

    def level_mean(self, column: str) -> Floats:
        """The weights on θ that average a pooled category's levels; all 0 for a number."""
        is_level = self.transform.per_coefficient(
            lambda term: term.group == pooled_group(column), 0
        )
        is_level = is_level * (column in self.schema.categories)
        return np.asarray(is_level / max(is_level.sum(), 1))

    def coefficients(self) -> list[Coefficient]:
        """In the file's units. Products stay standardised: multiplied out, they would cancel."""
        transform, covariance = self.transform, self.covariance
        units, at_zero = np.ones(transform.width), np.eye(1, transform.width)[0]
        for term, span in transform.spans:
            if transform.degree == len(term.factors) == 1 and isinstance(
                basis := term.factors[0], Linear
            ):
                units[span], at_zero[span] = 1 / basis.scale, -basis.centre / basis.scale
        # The data tell how a pooled level differs from the others, not from an unknown centre.
        diagonal = covariance.diagonal() if covariance else np.zeros(transform.width)
        for mean in map(self.level_mean, self.summary.pooled) if covariance else ():
            at_zero += mean
            moved = cast(Covariance, covariance) @ mean
            diagonal += (mean > 0) * (mean @ moved - 2 * moved)
        values = [at_zero @ self.theta, *(units * self.theta)[1:]]
        errors: Sequence[float | None] = [None] * len(values)
        if covariance is not None:
            variances = [at_zero @ (covariance @ at_zero), *(units**2 * diagonal)[1:]]
            errors = np.sqrt(np.abs(variances)).tolist()
        names = transform.names(self.schema).items()
        return [Coefficient(name, float(values[index]), errors[index]) for index, name in names]

    def caveats(self, values: Values) -> Iterator[str]:
        """What to say beside any answer, and beside one for these values."""
        for name, column in self.schema.numbers.items():
            if name in values and column.is_outside(np.array(values[name])):
                yield (
                    f"{name} = {column.spell(values[name])} is outside what the model was trained "
                    f"on ({column.seen_range}), so the answer is a guess."
                )
        for name, category in self.schema.categories.items():
            if values.get(name) == len(category.levels):
                yield f"This {name} was not seen in training, so it is scored as a typical new one."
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
            "year": self.schema.year and self.schema.year.name,
            "half_life": summary.half_life,
            "shape": summary.shape,
            "pooled": list(summary.pooled),
            "method": summary.method,
            "solver": summary.solver,
            "degree": self.transform.degree,
            "l2": summary.l2,
            "converged": summary.failure is None,
            "iterations": summary.iterations,
            "cost": summary.cost,
            **summary.fitted._asdict(),
            "baseline": (summary.held_out_baseline or summary.baseline)._asdict(),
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
