"""Choices made by held-out log loss."""

import numpy as np

from admit_cli.fitting.assessment import assess
from admit_cli.fitting.design import Design
from admit_cli.fitting.fit import fit
from admit_cli.fitting.folds import BUDGET, exact_folds, no_folds
from admit_cli.fitting.optimum import Fit, refit
from admit_cli.model.arrowhead import invert
from admit_cli.support.arrays import Floats

STRENGTHS = (1000, 300, 100, 30, 10, 3, 1, 0.3, 0.1, 0.03, 0.01, 0.003, 0.001)
# Past this many multiplications for one Hessian, a pass for each strength is slow.
CHEAP_PASS = 5e6
HOPELESS = 1.2  # After three strengths this far above the best, weaker ones are not tried.


def best_strength(design: Design, unit_ridge: Floats, fractional: bool) -> float:
    """The λ with the lowest held-out log loss."""
    if design.height * design.width**2 > CHEAP_PASS and design.height > 50 * design.width:
        losses = _losses_near_optimum(design, unit_ridge, fractional)
    else:
        losses, theta = [], np.zeros(design.width)
        for strength in STRENGTHS:
            ridge = strength * unit_ridge
            fitted = refit(design, ridge, theta)
            losses.append(held_out_loss(design, fitted, ridge, BUDGET / len(STRENGTHS)))
            theta = fitted.theta
            if len(losses) > 3 and min(losses[-3:]) > HOPELESS * min(losses):
                break
    return float(STRENGTHS[int(np.nanargmin(losses))])


def held_out_loss(design: Design, fitted: Fit, ridge: Floats, budget: float) -> float:
    folds = exact_folds(design, fitted, ridge, budget)
    return assess(design, fitted, folds, fractional=False).held_out.log_loss


def _losses_near_optimum(design: Design, unit_ridge: Floats, fractional: bool) -> list[float]:
    """With many rows to a term the loss is a parabola, and one fit gives every strength's:
    the loss on the rows, plus the effective number of terms for holding each row out."""
    weakest = STRENGTHS[-1] * unit_ridge
    fitted = fit(design, weakest)
    dispersion = (
        assess(design, fitted, no_folds(design.width), True).dispersion if fractional else 1
    )
    hessian = invert(fitted.covariance.border) - np.diag(weakest)
    losses = []
    for strength in STRENGTHS:
        inverse = invert(hessian + np.diag(strength * unit_ridge))
        shift = -inverse @ ((strength * unit_ridge - weakest) * fitted.theta)
        rise = shift @ hessian @ shift / 2 - shift @ (weakest * fitted.theta)
        losses.append(float(rise + dispersion * (inverse * hessian).sum()))
    return losses
