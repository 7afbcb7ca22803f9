"""How many of a pool of applicants will be admitted."""

import math
from typing import NamedTuple

import numpy as np

from admit_cli.arrays import Floats, Mask
from admit_cli.errors import Refusal
from admit_cli.jobs.groups import Groups
from admit_cli.jobs.outcomes import check_extra_field, outcome_reading
from admit_cli.jobs.scoring import Batch, open_scorer
from admit_cli.jobs.weights import read_weights, weight_place
from admit_cli.model.logistic import Z_95, sigmoid
from admit_cli.model.trained import Model
from admit_cli.phrases import counted
from admit_cli.progress import Progress
from admit_cli.tables.options import Reading

TIE = 1e-9  # On the log-odds.


class Estimate(NamedTuple):
    applicants: float
    expected: float
    low: float | None
    high: float | None


class Seats(NamedTuple):
    seats: int
    cutoff: float
    threshold: float  # The shortest number that admits the same applicants as the cutoff.
    tied: float
    admitted: float  # More than the seats, when the last one is tied.
    too_close: float | None


class Forecast(NamedTuple):
    file: str
    rows: int
    overall: Estimate
    group_column: str | None
    groups: dict[str, Estimate]
    seats: Seats | None
    unscored: int
    notices: list[str]


def forecast(
    model: Model,
    reading: Reading,
    by: str | None,
    seats: int | None,
    weight: str | None,
    progress: Progress,
) -> Forecast:
    with open_scorer(model, reading, progress) as scorer:
        groups, counts = None if by is None else Groups(scorer, by), weight_place(scorer, weight)

        def measure(batch: Batch) -> tuple[Floats, list[Floats]]:
            """For each group: applicants, Σp, then g = Σp(1-p)x, whose first entry is Σp(1-p)."""
            check_extra_field(scorer, batch)
            weights = read_weights(batch, counts, scorer.notation)
            scored = ~batch.faults.unscored
            kept = slice(None) if scored.all() else scored
            rows, log_odds = batch.rows.take(kept), batch.log_odds[kept]
            copies = np.ones(len(log_odds)) if weights is None else weights[kept]
            chances = sigmoid(log_odds)
            expected = copies * chances
            spread = expected * (1 - chances)
            if groups is None:
                sums = np.concatenate([[copies.sum(), expected.sum()], rows.totals(spread)])[None]
            else:
                codes = groups.read(batch)[kept]
                size = int(codes.max(initial=0)) + 1
                heads = [np.bincount(codes, term, size) for term in (copies, expected)]
                sums = np.column_stack([*heads, rows.totals_by(codes, size, spread)])
            if seats is None:
                return sums, []
            return sums, [log_odds, model.margins(rows), *([] if weights is None else [copies])]

        totals, pool = np.zeros((1, model.transform.width + 2)), []
        numbers, words = outcome_reading(scorer, scorer.match.presumed_outcome)
        numbers += [] if counts is None else [counts]
        words += [] if groups is None else [groups.place]
        for sums, kept_rows in scorer.map(measure, numbers, words):
            totals = np.pad(totals, ((0, max(0, len(sums) - len(totals))), (0, 0)))
            totals[: len(sums)] += sums
            pool.append(kept_rows)
    scorer.require_rows()
    overall = _estimate(model, totals.sum(axis=0))
    if seats is not None and seats > overall.applicants:
        raise Refusal(
            f"--seats {seats} is more than the {counted(overall.applicants, 'applicant')} scored."
        )
    return Forecast(
        file=reading.label,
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
