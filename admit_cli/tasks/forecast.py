"""How many of a pool of applicants will be admitted."""

import math
from dataclasses import dataclass
from functools import reduce
from typing import Any, NamedTuple

import numpy as np

from admit_cli.model.logistic import sigmoid
from admit_cli.model.trained import Model
from admit_cli.preparing.weights import weight_column
from admit_cli.scoring.matching import open_for
from admit_cli.scoring.pool import Estimate, Pool
from admit_cli.scoring.scorer import Scored, Scorer
from admit_cli.sources.options import Input
from admit_cli.support.arrays import Floats, Mask
from admit_cli.support.notices import Refusal, option
from admit_cli.support.phrases import counted
from admit_cli.support.record import Record, whole
from admit_cli.support.sums import add

TIE = 1e-9  # On the log-odds.
SAME_POLICY = (
    "The model has not seen how years differ, so the interval assumes no change of policy."
)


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

    model: Model
    file: str
    rows: int
    overall: Estimate
    group_column: str | None
    groups: dict[str, Estimate]
    seats: Seats | None
    moved: dict[str, float]  # By column: the admissions that this pool's difference accounts for.
    unscored: int
    notices: tuple[str, ...]

    def _document(self) -> dict[str, Any]:
        seats = self.seats
        return {
            **self.overall.document(),
            "rows": self.rows,
            "applicants": whole(self.overall.applicants),
            "unscored": self.unscored,
            "moved": dict(self.moved),
            "cutoff": seats and seats.cutoff,
            "tied": seats and whole(seats.tied),
            "too_close_to_call": seats and seats.too_close and whole(seats.too_close),
            "groups": {name: group.document() for name, group in self.groups.items()},
        }


class _Sums(NamedTuple):
    pool: Pool
    totals: Floats  # Σx.
    ranked: list[list[Floats]]  # What `_seats` needs of each chunk.


def forecast(
    model: Model, given: Input, by: str | None, seats: int | None, weight: str | None
) -> Forecast:
    if seats is not None and seats < 1:
        raise Refusal(f"{option('seats')} takes a number from 1 up.")

    def measure(scored: Scored) -> _Sums:
        seen, rows, log_odds, groups = scored
        totals = rows.totals(seen.weigh(np.ones(rows.height)))
        weights = [] if seen.weights is None else [seen.weights]
        ranked = [[log_odds, model.margins(seen.values, rows), *weights]] if seats else []
        return _Sums(Pool.of(model, seen, rows, log_odds, groups), totals, ranked)

    with open_for(model.schema, given) as source:
        if len(model.schema.outcome.out_of) > 1 and weight is None:
            raise Refusal(
                f"The model learnt from counts. Name the column of applicants with "
                f"{option('weight')}, or add {option('weight', 'none')} if each row is one."
            )
        scorer = Scorer(model, source, None, weight_column(model.schema, source, weight), by)
        pool, totals, ranked = reduce(add, scorer.map(measure))
    (overall,) = pool.regrouped([0] * len(pool.sums)).estimates(model, 1 / scorer.weights.scale)
    if seats is not None and seats > overall.applicants:
        raise Refusal(
            f"{option('seats', str(seats))} is more than the "
            f"{counted(overall.applicants, 'applicant')} scored."
        )
    groups = {}
    if scorer.groups:
        names, index = scorer.groups.levels(pool.applicants)
        groups = dict(
            zip(
                names, pool.regrouped(index).estimates(model, 1 / scorer.weights.scale), strict=True
            )
        )
    return Forecast(
        model=model,
        file=source.label,
        rows=scorer.rows - scorer.unscored,
        overall=overall,
        group_column=scorer.groups.name if scorer.groups else None,
        groups={name: estimate for name, estimate in groups.items() if estimate.applicants},
        seats=_seats(seats, *map(np.concatenate, zip(*ranked, strict=True))) if seats else None,
        moved=_moved(model, totals, pool.sensitivity),
        unscored=scorer.unscored,
        notices=(*scorer.notices(), *([] if model.knows_years else [SAME_POLICY])),
    )


def _moved(model: Model, totals: Floats, sensitivity: float) -> dict[str, float]:
    """Each column's mean push, in admissions. The largest first."""
    pushes = model.by_column(model.transform.term_sums(totals / (totals[0] or 1) * model.theta))
    moved = {name: float(pushes[name]) * sensitivity for name in model.schema.columns}
    return dict(sorted(moved.items(), key=lambda item: -abs(item[1])))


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
