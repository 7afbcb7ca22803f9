"""Predict the last year from those before it, and find whether recent years should count more."""

import math
from dataclasses import replace
from typing import NamedTuple, cast

import numpy as np

from admit_cli.fitting.assessment import as_scores, is_clearly_lower, quality
from admit_cli.fitting.design import Block, Design
from admit_cli.fitting.evidence import Learnt, Priors, learn
from admit_cli.fitting.objective import log_loss
from admit_cli.fitting.optimum import Fit
from admit_cli.learning.solution import LastYear, Solution
from admit_cli.model.logistic import Losses, logit
from admit_cli.model.years import YearColumn
from admit_cli.support.arrays import Floats, look_up

SHORT, LONG = 1.0, 3.0  # Half-lives, in years.
LEAST_WEIGHT = 0.02  # Old years keep enough weight to be fitted when they are asked about.


class _Trial(NamedTuple):
    half_life: float | None
    found: Learnt
    losses: Losses  # Of the years held out.


def weigh_years(rough: Solution) -> tuple[Solution, Design, LastYear]:
    """The solution under the best half-life, its weighted design, and the last year's figures."""
    seen, design = rough.applicants.seen, rough.design.during("Holding out the last year")
    year, fractional = (
        cast(YearColumn, rough.applicants.schema.year),
        rough.applicants.schema.outcome.is_chance,
    )
    years = seen.values[year.name] if design.order is None else seen.values[year.name][design.order]
    held_out = rough.applicants.held_out_years
    previous, last = year.years[-len(held_out) - 1], year.years[-1]
    tested = seen.take(np.flatnonzero(seen.values[year.name] > previous))
    rows = rough.transform.encode(tested.values | {year.name: np.full(len(tested.lines), previous)})

    def weights(latest: int, half_life: float | None) -> Floats:
        ages = latest - np.arange(last + 1)
        decay = np.maximum(0.5 ** (np.abs(ages) / (half_life or math.inf)), LEAST_WEIGHT)
        return look_up(decay * (ages >= 0), years)

    def past(half_life: float | None, start: Learnt) -> _Trial:
        before = design.reweighted(weights(previous, half_life))
        found = learn(before, start.priors, start.fit.theta, is_trial=True)
        return _Trial(half_life, found, Losses.of(rows.times(found.fit.theta), tested.outcomes))

    def beats(shorter: _Trial, longer: _Trial) -> bool:
        return is_clearly_lower(shorter.losses.loss, longer.losses.loss, tested.weights, 0.002)

    middle = past(LONG, Learnt(cast(Priors, rough.priors), rough.fit))
    even = past(None, middle.found)
    best = middle if beats(middle, even) else even
    # Where a long half-life does harm, a short one is not worth a fit.
    if tested.weigh(middle.losses.loss - even.losses.loss).sum() < 0:
        short = past(SHORT, middle.found)
        best = short if beats(short, middle) else best
    chosen = best.half_life
    block = Block(0, rows, tested.outcomes, tested.weights)
    sums = quality(block, best.losses, fractional)
    rate = np.average(design.outcomes, weights=design.reweighted(years <= previous).weights)
    usual = Losses.of(np.full(rows.height, logit(np.clip(rate, 1e-6, 1 - 1e-6))), tested.outcomes)
    guessed = quality(block, usual, fractional)
    last_year = LastYear(
        as_scores(sums / tested.count(), fractional),
        as_scores(guessed / tested.count(), fractional),
        held_out,
        chosen,
    )
    weighted = design.reweighted(weights(last, chosen)) if chosen else design
    theta = _caught_up(best.found.fit, weighted.subset(np.flatnonzero(years > previous)))
    priors, fit = learn(weighted, best.found.priors, theta)
    return replace(rough, fit=fit, priors=priors), weighted, last_year


def _caught_up(past: Fit, latest: Design) -> Floats:
    """A Newton step that takes in the latest rows. The past's Hessian stands for all the others."""
    _, _, gradient, hessian = log_loss(latest, is_rough=True)(past.theta, True)
    hessian += past.hessian
    return past.theta - hessian.inverse @ gradient
