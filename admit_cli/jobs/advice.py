"""What the user should know about a fit, in plain words."""

from collections.abc import Iterator

import numpy as np

from admit_cli.arrays import Floats
from admit_cli.fitting.design import Design
from admit_cli.fitting.optimum import Fit, refit
from admit_cli.fitting.solvers import Stop
from admit_cli.fitting.textbook import Descent, safe_rate
from admit_cli.fitting.tuning import held_out_loss
from admit_cli.jobs.recipe import Recipe
from admit_cli.jobs.terms import Features
from admit_cli.model.transform import NOT_GIVEN, NumberColumn, Term, Transform
from admit_cli.phrases import counted, listing, number, option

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


def about_stop(fit: Fit) -> str | None:
    if fit.converged:
        return None
    if fit.stop is Stop.LIMIT:
        iterations = counted(len(fit.trace) - 1, "iteration")
        return f"The cost was still falling after {iterations}. Raise --iterations, or add --l2 1."
    return (
        "No step lowers the cost any further, yet this is not the optimum: the terms are too "
        "nearly dependent. Leave some out with --ignore, or add --l2 1."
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
    interval_method: str,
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
    losses = []
    for terms in line.terms, line.terms + products:
        design = features.design(features.robust(terms)).thinned(5_000)
        ridge = np.full(design.width, 0.1)
        fitted = refit(design, ridge, np.zeros(design.width))
        losses.append(held_out_loss(design, fitted, ridge, budget=2e7))
    gain = losses[0] - losses[1]
    return gain > CURVE_SHARE * losses[0] and gain * design.applicants > CURVE_GAIN


def about_columns(features: Features, transform: Transform) -> Iterator[str]:
    for name, column in transform.columns.items():
        if (gaps := features.applicants.features[name].gaps) is not None:
            count = counted(features.applicants.count(gaps), "applicant")
            if isinstance(column, NumberColumn) and column.fill is not None:
                how = f'filled with the median, {number(column.fill)}, beside a "not given" term'
            else:
                how = f'kept as the level "{NOT_GIVEN}"'
            yield f"{name} is missing for {count}: {how}."
    if categories := [f"{c.name} ({c.levels[0]})" for c in transform.categories.values()]:
        yield f"Read as categories, each against the level in brackets: {listing(categories)}."
    codes = [
        name for name, c in transform.numbers.items() if _looks_coded(c, features.samples[name])
    ]
    if codes:
        yield (
            f"Read as amounts, though the values look like codes: {listing(codes)}. "
            f"If they are, add {option('--categorical', ','.join(codes))}."
        )


def _looks_coded(column: NumberColumn, sample: Floats) -> bool:
    if column.low not in (0, 1) or not column.low + 2 <= column.high <= 6:
        return False
    return len(sample) > 20 and not (sample % 1 > 0).any()
