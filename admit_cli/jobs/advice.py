"""What the user should know about a fit, in plain words."""

from collections.abc import Iterator

import numpy as np

from admit_cli.arrays import Floats
from admit_cli.fitting.design import Design
from admit_cli.fitting.fit import Fit, refit
from admit_cli.fitting.textbook import Descent, safe_rate
from admit_cli.fitting.tuning import held_out_loss
from admit_cli.jobs.recipe import Recipe
from admit_cli.jobs.terms import Features
from admit_cli.model.transform import Term, Transform
from admit_cli.phrases import counted, listing

APPLICANTS_PER_TERM = 5
CURVE_CHECK_COLUMNS = 6
CURVE_CHECK_TERMS = 40
# A curve is suggested when it cuts the held-out loss by this share, and in all by this much:
# a gain of 6 is beyond chance for the few terms that it adds.
CURVE_SHARE, CURVE_GAIN = 0.05, 6


def about_fit(transform: Transform, recipe: Recipe, strength: float, fit: Fit) -> Iterator[str]:
    columns = "standardised columns" if recipe.scale else "raw columns"
    if transform.degree > 1:
        detail = ", each being (value - mean) / standard deviation" if recipe.scale else ""
        yield f"The terms are products of {columns}{detail}."
    elif recipe.degree > 1:
        yield "--degree changes nothing here: no product of the columns adds anything."
    if recipe.l2 is None:
        yield f"Chose an L2 penalty of {strength:g} on {columns}, by held-out log loss (--l2)."
    if fit.separators:
        names = listing([transform.term_names[index] for index in fit.separators])
        yield (
            f"Some applicants' outcomes follow without exception from {names} (separation), so "
            "ordinary coefficients would be infinite. Used Firth's fit, which keeps them finite."
        )


def about_descent(descent: Descent, recipe: Recipe, design: Design, ridge: Floats) -> str | None:
    if descent.verdict == "converged":
        return None
    unscaled = "" if recipe.scale else ", or leave out --no-scale"
    if descent.verdict == "diverging":
        return (
            f"The cost is diverging at a learning rate of {descent.rate:g}. Lower --learning-rate "
            f"({safe_rate(design, ridge):g} is safe){unscaled}."
        )
    return (
        f"The cost was still falling after {counted(len(descent.trace) - 1, 'iteration')} at a "
        f"learning rate of {descent.rate:g}. Raise --iterations or --learning-rate{unscaled}."
    )


def about_trust(
    features: Features,
    transform: Transform,
    recipe: Recipe,
    admitted: float,
    interval_method: str | None,
) -> Iterator[str]:
    if interval_method == "jackknife":
        yield (
            "The boundary splits past applicants almost perfectly, where the usual intervals "
            "mean nothing. These come from the jackknife, and are rougher."
        )
    rarer = min(admitted, features.applicants.count() - admitted)
    if rarer < APPLICANTS_PER_TERM * len(transform.terms) and recipe.l2 == 0:
        yield (
            f"With {counted(len(transform.terms), 'term')} and only {rarer:,.0f} of the rarer "
            "outcome, the fit is loose: go by the held-out figures, and consider fewer "
            "--features or --l2 auto."
        )
    if recipe.degree == 1 and _curve_fits_better(features, transform):
        yield "A curved boundary predicts held-out applicants clearly better. Try --degree 2."


def _curve_fits_better(features: Features, line: Transform) -> bool:
    """A few thousand rows are enough to tell."""
    if not 0 < len(line.numbers) <= CURVE_CHECK_COLUMNS or line.width > CURVE_CHECK_TERMS:
        return False
    names = list(line.numbers)
    products = [Term((a, b)) for place, a in enumerate(names) for b in names[place:]]
    columns = [features.columns[name] for name in line.columns]
    losses = []
    for terms in line.terms, line.terms + products:
        design = features.design(Transform(columns, terms)).thinned(5_000)
        ridge = np.full(design.width, 0.1)
        fitted = refit(design, ridge, np.zeros(design.width))
        losses.append(held_out_loss(design, fitted, ridge, budget=2e7))
    gain = losses[0] - losses[1]
    return gain > CURVE_SHARE * losses[0] and gain * design.applicants > CURVE_GAIN
