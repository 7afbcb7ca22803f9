"""How many of a pool of applicants will be admitted."""

import math
from dataclasses import dataclass
from typing import Any, NamedTuple

import numpy as np

from admit_cli.model.logistic import Z_95, sigmoid
from admit_cli.model.trained import Model
from admit_cli.preparing.weights import weight_column
from admit_cli.scoring.matching import open_for
from admit_cli.scoring.scorer import Scored, Scorer
from admit_cli.sources.options import Input
from admit_cli.support.arrays import Floats, Mask
from admit_cli.support.notices import Refusal, option
from admit_cli.support.phrases import counted
from admit_cli.support.record import Record, whole

TIE = 1e-9  # On the log-odds.


class Estimate(NamedTuple):
    applicants: float
    expected: float
    low: float | None
    high: float | None

    def document(self) -> dict[str, float | None]:
        return {
            "rows": whole(self.applicants),
            "expected": self.expected,
            "low": self.low,
            "high": self.high,
        }


class Seats(NamedTuple):
    seats: int
    cutoff: float
    threshold: float  # The shortest number that admits the same applicants as the cutoff.
    tied: float
    admitted: float  # More than the seats, when the last one is tied.
    too_close: float | None


@dataclass(frozen=True, repr=False, eq=False)
class Forecast(Record):
    """The admissions to expect from a pool, with a 95% interval."""

    file: str
    rows: int
    overall: Estimate
    group_column: str | None
    groups: dict[str, Estimate]
    seats: Seats | None
    unscored: int
    notices: tuple[str, ...]

    def _document(self) -> dict[str, Any]:
        seats = self.seats
        return {
            **self.overall.document(),
            "rows": self.rows,
            "applicants": whole(self.overall.applicants),
            "unscored": self.unscored,
            "cutoff": seats and seats.cutoff,
            "tied": seats and whole(seats.tied),
            "too_close_to_call": seats and seats.too_close and whole(seats.too_close),
            "groups": {name: group.document() for name, group in self.groups.items()},
        }


def forecast(
    model: Model, given: Input, by: str | None, seats: int | None, weight: str | None
) -> Forecast:
    if seats is not None and seats < 1:
        raise Refusal(f"{option('seats')} takes a number from 1 up.")

    def measure(scored: Scored) -> tuple[Floats, list[Floats]]:
        """For each group: applicants, Σp, then g = Σp(1-p)x, whose first entry is Σp(1-p)."""
        seen, rows, log_odds, codes = scored
        copies, chances = seen.weigh(np.ones(len(log_odds))), sigmoid(log_odds)
        expected = copies * chances
        spread = expected * (1 - chances)
        if codes is None:
            sums = np.concatenate([[copies.sum(), expected.sum()], rows.totals(spread)])[None]
        else:
            size = int(codes.max(initial=0)) + 1
            heads = [np.bincount(codes, term, size) for term in (copies, expected)]
            sums = np.column_stack([*heads, rows.totals_by(codes, size, spread)])
        if seats is None:
            return sums, []
        return sums, [log_odds, model.margins(rows), *([] if seen.weights is None else [copies])]

    totals, pool = np.zeros((1, model.transform.width + 2)), []
    with open_for(model.schema, given) as source:
        scorer = Scorer(model, source, None, weight_column(model.schema, source, weight), by)
        for sums, kept_rows in scorer.map(measure):
            totals = np.pad(totals, ((0, max(0, len(sums) - len(totals))), (0, 0)))
            totals[: len(sums)] += sums
            pool.append(kept_rows)
    groups = scorer.groups
    overall = _estimate(model, totals.sum(axis=0))
    if seats is not None and seats > overall.applicants:
        raise Refusal(
            f"{option('seats', str(seats))} is more than the "
            f"{counted(overall.applicants, 'applicant')} scored."
        )
    return Forecast(
        file=source.label,
        rows=scorer.rows - scorer.unscored,
        overall=overall,
        group_column=groups.name if groups else None,
        groups={n: _estimate(model, s) for n, s in groups.merged(totals).items()} if groups else {},
        seats=None
        if seats is None
        else _seats(seats, *map(np.concatenate, zip(*pool, strict=True))),
        unscored=scorer.unscored,
        notices=scorer.notices(),
    )


def _estimate(model: Model, sums: Floats) -> Estimate:
    applicants, expected, gradient = float(sums[0]), float(sums[1]), sums[2:]
    if model.covariance is None:
        return Estimate(applicants, expected, None, None)
    margin = Z_95 * math.sqrt(gradient[0] + max(gradient @ model.covariance @ gradient, 0))
    return Estimate(
        applicants, expected, max(expected - margin, 0), min(expected + margin, applicants)
    )


def _seats(seats: int, log_odds: Floats, margins: Floats, weights: Floats | None = None) -> Seats:
    if weights is None:
        last = np.partition(log_odds, -seats)[-seats]
    else:
        order = np.argsort(-log_odds)
        last = log_odds[order.take(np.searchsorted(np.cumsum(weights[order]), seats), mode="clip")]
    distance = log_odds - last

    def count(chosen: Mask) -> float:
        return float(np.count_nonzero(chosen) if weights is None else weights[chosen].sum())

    runner_up = log_odds.max(where=distance < -TIE, initial=-np.inf)
    cutoff, below = sigmoid(np.array([last, runner_up])).tolist()
    roundings = (math.floor(cutoff * 10**digits) / 10**digits for digits in range(3, 16))
    return Seats(
        seats,
        cutoff,
        next((rounded for rounded in roundings if below < rounded < 1), cutoff),
        count(np.abs(distance) <= TIE),
        count(distance >= -TIE),
        None if np.isnan(margins).all() else count(np.abs(distance) < margins),
    )
