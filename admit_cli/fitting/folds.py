"""Refit without one applicant, for the rows where the one-step formula will not do."""

from typing import NamedTuple

import numpy as np

from admit_cli.fitting.design import Design
from admit_cli.fitting.firth import firth
from admit_cli.fitting.fit import fit
from admit_cli.fitting.optimum import SETTLED, Fit, refit
from admit_cli.fitting.rank import dependent_terms
from admit_cli.fitting.separation import separating_terms
from admit_cli.model.arrowhead import invert
from admit_cli.model.logistic import Losses, logit
from admit_cli.support.arrays import Floats, Indices
from admit_cli.support.progress import progress
from admit_cli.support.threads import ordered_map

ALL_ROWS_UP_TO = 200
# In a file up to this size, the rows of highest leverage are refitted.
SOME_ROWS_UP_TO = 20_000
MOST_REFITS = 50
HIGH_LEVERAGE = 0.2
# Multiplications per Newton step, over all folds: about a tenth of a second.
BUDGET = 4e9


class Folds(NamedTuple):
    rows: Indices
    thetas: Floats  # One θ for each row, fitted without it.
    log_odds: Floats  # Each row's score under that θ.


def no_folds(width: int) -> Folds:
    return Folds(np.empty(0, np.intp), np.empty((0, width)), np.empty(0))


def exact_folds(design: Design, full: Fit, ridge: Floats, budget: float = BUDGET) -> Folds:
    height, width = design.height, design.width
    affordable = int(budget / (height * width**2 + width**3))
    if height > SOME_ROWS_UP_TO or not affordable:
        return no_folds(width)
    block = design.block(0, height)
    weights = block.copies
    removed = np.minimum(weights, 1)  # A weight of k stands for k applicants; one leaves.
    curvature = block.losses(full.theta).curvature
    leverage = removed * curvature * block.rows.variances(full.covariance)
    rows = np.arange(height)
    if height > min(ALL_ROWS_UP_TO, affordable):
        rows = np.argsort(-leverage)[: min(MOST_REFITS, affordable)]
        rows = rows[leverage[rows] > HIGH_LEVERAGE]

    matrix = block.rows.matrix()
    fold_weights = np.tile(weights, (len(rows), 1))
    fold_weights[np.arange(len(rows)), rows] -= removed[rows]
    thetas = np.full((len(rows), width), np.nan)
    holds_up_a_term = leverage[rows] > 0.999
    if not full.separators:
        easy = ~holds_up_a_term
        thetas[easy] = _newton_together(matrix, design, fold_weights[easy], ridge, full.theta)

    def alone(fold: int) -> Floats:
        kept = fold_weights[fold] > 0
        rest = Design.from_matrix(matrix[kept], design.outcomes[kept], fold_weights[fold, kept])
        return _fit_alone(rest, full, ridge, bool(full.separators or holds_up_a_term[fold]))

    hard = np.flatnonzero(np.isnan(thetas[:, 0])).tolist()
    # Narrow fits are mostly Python, which threads would only slow.
    for fold, theta in zip(hard, (ordered_map if width > 50 else map)(alone, hard), strict=True):
        progress(design.stage, fold / len(rows))
        thetas[fold] = theta
    return Folds(rows, thetas, np.einsum("ij,ij->i", matrix[rows], thetas))


def _newton_together(
    matrix: Floats, design: Design, weights: Floats, ridge: Floats, start: Floats
) -> Floats:
    """Plain Newton steps on every fold at once. A fold that does not settle comes back as NaN."""
    thetas = np.tile(start, (len(weights), 1))
    settled = np.zeros(len(weights), bool)
    active = np.arange(len(weights))
    for _ in range(15):
        if not len(active):
            break
        losses = Losses.of(thetas[active] @ matrix.T, design.outcomes)
        gradients = (weights[active] * losses.residual) @ matrix + ridge * thetas[active]
        hessians = np.array(
            [(matrix.T * row) @ matrix for row in weights[active] * losses.curvature]
        )
        steps = np.einsum("fij,fj->fi", invert(hessians + np.diag(ridge)), gradients)
        thetas[active] -= steps
        reach = np.abs(steps @ matrix.T).max(axis=1)
        settled[active] = reach < SETTLED
        active = active[(reach >= SETTLED) & (reach < 1e3)]
    thetas[~settled] = np.nan
    return thetas


def _fit_alone(fold: Design, full: Fit, ridge: Floats, may_lose_a_term: bool) -> Floats:
    if ridge.any() and np.ptp(fold.outcomes) == 0:
        # The free intercept would run to infinity. Half an applicant of each kind holds it.
        rate = (float(fold.outcomes[0]) * fold.applicants + 0.5) / (fold.applicants + 1)
        return np.concatenate([[logit(rate)], np.zeros(fold.width - 1)])
    if ridge.any():
        return refit(fold, ridge, full.theta).theta
    lost = dependent_terms(fold, range(fold.width)) if may_lose_a_term else []
    if full.separators and not lost:  # Fewer rows cannot undo a separation.
        return firth(fold, full.separators, full.theta).theta
    kept = np.delete(np.arange(fold.width), lost)
    matrix = fold.block(0, fold.height).rows.matrix()[:, kept]
    theta = np.zeros(fold.width)
    narrower = Design.from_matrix(matrix, fold.outcomes, fold.weights)
    if full.separators and separating_terms(narrower, full.theta[kept]):
        theta[kept] = firth(narrower, full.separators, theta[kept]).theta
    else:
        theta[kept] = fit(narrower, ridge[kept], "newton").theta
    return theta
