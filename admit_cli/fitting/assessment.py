"""How well a fit does on its own rows, and on each row when that row is held out."""

from typing import NamedTuple

import numpy as np

from admit_cli.fitting.design import Block, Design
from admit_cli.fitting.folds import Folds
from admit_cli.fitting.optimum import Fit
from admit_cli.model.logistic import ROUNDING, Z_95, Losses, is_sure_yet_spans_even
from admit_cli.model.summary import Scores
from admit_cli.support.arrays import Array, Floats


class Assessment(NamedTuple):
    fitted: Scores
    held_out: Scores
    term_means: Floats
    # Pearson's χ² per degree of freedom, where the outcomes are fractions; otherwise 1.
    dispersion: float


def assess(design: Design, fit: Fit, folds: Folds, fractional: bool) -> Assessment:
    def quality(block: Block, losses: Losses) -> Floats:
        if fractional:
            return np.array([block.sum(losses.loss), block.sum(np.abs(losses.residual))])
        right = (losses.log_odds >= -ROUNDING) == block.outcomes
        return np.array([block.sum(losses.loss), block.sum(right)])

    def sums(block: Block) -> tuple[Floats, Floats, Floats, float]:
        losses = Losses.of(block.rows.times(fit.theta), block.outcomes)
        variances = block.rows.variances(fit.inverse_hessian)
        held_out = _pull(block, losses, variances)
        held_out *= variances
        held_out += losses.log_odds
        here, places = _refitted(block, folds)
        held_out[places] = folds.log_odds[here]
        pearson = 0.0
        if fractional:
            pearson = block.sum(losses.residual**2 / np.maximum(losses.curvature, 1e-300))
        return (
            quality(block, losses),
            quality(block, Losses.of(held_out, block.outcomes)),
            block.rows.totals(block.weigh(np.ones(block.rows.height))),
            pearson,
        )

    fitted, held_out, totals, pearson = design.total(sums)
    count = design.applicants
    return Assessment(
        _scores(fitted / count, fractional),
        _scores(held_out / count, fractional),
        totals / count,
        pearson / max(count - design.width, 1) if fractional else 1.0,
    )


def baseline(outcomes: Array, weights: Array | None, fractional: bool) -> Scores:
    """What giving every applicant the overall rate achieves."""
    rate = float(np.average(outcomes, weights=weights))
    loss = sum(share * np.log(1 / share) for share in (rate, 1 - rate) if share > 0)
    other = np.average(abs(outcomes - rate), weights=weights) if fractional else max(rate, 1 - rate)
    return _scores(np.array([loss, other]), fractional)


def _scores(means: Floats, fractional: bool) -> Scores:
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
        margins = Z_95 * np.sqrt(block.rows.variances(fit.covariance))
        return block.sum(is_sure_yet_spans_even(block.rows.times(fit.theta), margins))

    return design.sample.total(affected) > 0.05 * design.sample.applicants


def jackknife_covariance(design: Design, fit: Fit, folds: Folds) -> Floats:
    """The spread of θ as each applicant in turn is left out."""

    def sums(block: Block) -> Floats:
        losses = Losses.of(block.rows.times(fit.theta), block.outcomes)
        pull = _pull(block, losses, block.rows.variances(fit.inverse_hessian))
        pull[_refitted(block, folds)[1]] = 0
        copies = np.maximum(block.weigh(np.ones(len(pull))), 1)
        return block.rows.gram(copies * pull**2)

    shifts = folds.thetas - fit.theta
    copies = 1 if design.weights is None else np.maximum(design.weights[folds.rows], 1)
    one_step = fit.inverse_hessian @ design.total(sums) @ fit.inverse_hessian
    covariance: Floats = one_step + (shifts.T * copies) @ shifts
    return covariance
