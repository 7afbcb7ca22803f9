"""How well a fit does on its own rows, and on each row when that row is held out."""

import math
from typing import NamedTuple

import numpy as np

from admit_cli.fitting.design import Block, Design
from admit_cli.fitting.folds import Folds
from admit_cli.fitting.optimum import Fit
from admit_cli.model.arrowhead import Covariance
from admit_cli.model.logistic import ROUNDING, SURE, Z_95, Losses, is_sure_yet_spans_even
from admit_cli.model.summary import Scores
from admit_cli.support.arrays import Array, Floats

ROWS_PER_TERM = 10_000


class Assessment(NamedTuple):
    fitted: Scores
    held_out: Scores
    term_means: Floats
    # Pearson's χ² per applicant, where the outcomes are fractions; otherwise 1.
    dispersion: float


def assess(
    design: Design,
    fit: Fit,
    folds: Folds,
    fractional: bool,
    holds_out: bool = True,
    known_loss: float | None = None,
) -> Assessment:
    """With thousands of rows to a term, holding out changes so little that a sample tells it.

    The summed `known_loss` then spares every row its exponential.
    """
    is_sampled = design.is_large and (design.height > ROWS_PER_TERM * design.width or not holds_out)

    def sums(block: Block) -> tuple[Floats, Floats, Floats, float]:
        losses = block.losses(fit.theta)
        own = quality(block, losses, fractional)
        return (
            own,
            own.copy()
            if is_sampled
            else quality(block, _held_out(block, losses, fit, folds), fractional),
            block.rows.totals(block.copies),
            _pearson(block, losses) if fractional else 0.0,
        )

    def counts(block: Block) -> tuple[float, Floats]:
        return _right(block, block.rows.times(fit.theta)), block.rows.totals(block.copies)

    if is_sampled and known_loss and not fractional:
        right, totals = design.total(counts, is_light=True)
        fitted, held_out = np.array([[known_loss, right]] * 2)
    else:
        fitted, held_out, totals, pearson = design.total(sums, is_light=is_sampled)
    count = design.applicants
    if is_sampled and holds_out:
        sample = assess(design.thinned(ROWS_PER_TERM), fit, folds, fractional)
        held_out[0] += count * (sample.held_out.log_loss - sample.fitted.log_loss)
    return Assessment(
        as_scores(fitted / count, fractional),
        as_scores(held_out / count, fractional),
        totals / count,
        pearson / count if fractional else 1.0,
    )


def quality(block: Block, losses: Losses, fractional: bool) -> Floats:
    """The sums of which `Scores` are the means."""
    other = block.sum(np.abs(losses.residual)) if fractional else _right(block, losses.log_odds)
    return np.array([losses.total(block.weights), other])


def _right(block: Block, log_odds: Floats) -> float:
    return block.sum((log_odds >= -ROUNDING) == block.outcomes)


def _pearson(block: Block, losses: Losses) -> float:
    return block.sum(losses.residual**2 / np.maximum(losses.curvature, 1e-300))


def _held_out(block: Block, losses: Losses, fit: Fit, folds: Folds) -> Losses:
    variances = block.rows.variances(fit.inverse_hessian)
    log_odds = _pull(block, losses, variances)
    log_odds *= variances
    log_odds += losses.log_odds
    here, places = _refitted(block, folds)
    log_odds[places] = folds.log_odds[here]
    return Losses.of(log_odds, block.outcomes)


def held_out_losses(design: Design, fit: Fit, folds: Folds) -> Floats:
    """Each row's log loss when it is held out, in the order in which the rows first came."""

    def losses(block: Block) -> Floats:
        return _held_out(block, block.losses(fit.theta), fit, folds).loss

    found = np.concatenate(list(design.map(losses)))
    return found if design.order is None else found[np.argsort(design.order)]


def baseline(outcomes: Array, weights: Array | None, fractional: bool) -> Scores:
    """What giving every applicant the overall rate achieves."""
    rate = float(np.average(outcomes, weights=weights))
    loss = sum(share * np.log(1 / share) for share in (rate, 1 - rate) if share > 0)
    other = np.average(abs(outcomes - rate), weights=weights) if fractional else max(rate, 1 - rate)
    return as_scores(np.array([loss, other]), fractional)


def as_scores(means: Floats, fractional: bool) -> Scores:
    loss, other = means.tolist()
    return Scores(loss, None, other) if fractional else Scores(loss, other, None)


def _pull(block: Block, losses: Losses, variances: Floats) -> Floats:
    """(p - y) / (1 - leverage): leaving the applicant out moves θ by about this times Cx."""
    residual, slack = losses.residual, losses.curvature
    if block.weights is not None:
        removed = np.minimum(block.weights, 1)
        residual, slack = residual * removed, slack * removed
    slack *= variances
    np.subtract(1, slack, out=slack)
    return np.divide(residual, np.maximum(slack, 1e-3, out=slack), out=residual)


def _refitted(block: Block, folds: Folds) -> tuple[Array, Array]:
    """Which folds lie in this block, and where."""
    places = folds.rows - block.start
    here = (places >= 0) & (places < block.rows.height)
    return here, places[here]


def wald_breaks_down(design: Design, fit: Fit) -> bool:
    """Near separation the likelihood is a wall, not a bowl, and its curvature says little:
    applicants far from the boundary then get intervals from 0% to 100%."""

    def affected(block: Block) -> float:
        log_odds = block.rows.times(fit.theta)
        sure = np.flatnonzero(np.abs(log_odds) > SURE)
        margins = np.zeros(len(log_odds))
        margins[sure] = Z_95 * np.sqrt(block.rows.take(sure).variances(fit.covariance))
        return block.sum(is_sure_yet_spans_even(log_odds, margins))

    some = design.thinned(5_000)
    return some.total(affected) > 0.05 * some.applicants


def jackknife_covariance(design: Design, fit: Fit, folds: Folds) -> Covariance:
    """The spread of θ as each applicant in turn is left out."""

    def sums(block: Block) -> Floats:
        losses = block.losses(fit.theta)
        pull = _pull(block, losses, block.rows.variances(fit.inverse_hessian))
        pull[_refitted(block, folds)[1]] = 0
        copies = np.maximum(block.copies, 1)
        return block.gram(copies * pull**2).border

    shifts = folds.thetas - fit.theta
    copies = 1 if design.weights is None else np.maximum(design.weights[folds.rows], 1)
    one_step = fit.inverse_hessian.border @ design.total(sums) @ fit.inverse_hessian.border
    return Covariance(one_step + (shifts.T * copies) @ shifts)


def is_clearly_lower(losses: Floats, others: Floats, weights: Array | None, share: float) -> bool:
    """By that share of the others' mean, and by two standard errors."""
    gain = np.average(others - losses, weights=weights)
    variance = np.average((others - losses - gain) ** 2, weights=weights)
    error = math.sqrt(variance / (len(losses) if weights is None else weights.sum()))
    return bool(gain > max(share * np.average(others, weights=weights), 2 * error))
