"""Train a model on a file of past applicants."""

from pathlib import PurePath
from typing import NamedTuple

import numpy as np

from admit_cli.arrays import Floats
from admit_cli.errors import Refusal
from admit_cli.fitting import textbook
from admit_cli.fitting.assessment import (
    assess,
    baseline,
    jackknife_covariance,
    wald_breaks_down,
)
from admit_cli.fitting.design import Design
from admit_cli.fitting.fit import Fit, fit
from admit_cli.fitting.folds import Folds, exact_folds, no_folds
from admit_cli.fitting.textbook import Descent
from admit_cli.fitting.tuning import best_strength
from admit_cli.jobs import advice
from admit_cli.jobs.outliers import refuse_decisive_outliers
from admit_cli.jobs.recipe import Recipe
from admit_cli.jobs.terms import Features, Scaling, column_notices, independent, unit_ridge
from admit_cli.model.trained import Model, Origin, Summary
from admit_cli.model.transform import Transform
from admit_cli.progress import Progress, unwatched
from admit_cli.tables.options import Choices, Reading
from admit_cli.tables.roles import read_applicants


class Training(NamedTuple):
    model: Model
    optimum: float | None  # The lowest mean cost there is, where a solver reached it.
    descents: list[Descent]  # One for each learning rate of the textbook loop.


def train(
    reading: Reading, choices: Choices, recipe: Recipe, progress: Progress = unwatched
) -> Training:
    applicants = read_applicants(reading, choices, progress)
    features, notices = Features(applicants), applicants.notices
    scaling: Scaling = "robust"
    if recipe.degree > 1 or recipe.is_textbook:
        scaling = "standard" if recipe.scale else "raw"
    transform = features.transform(recipe.degree, scaling)
    transform = independent(features, transform, penalised=recipe.l2 != 0)
    _check_terms(transform)
    notices += column_notices(features, transform)
    if not recipe.keep_outliers:
        refuse_decisive_outliers(features, transform, progress)
    design = features.design(transform, progress)

    strength, ridge = 0.0, np.zeros(design.width)
    if recipe.l2 != 0:
        ridge = unit_ridge(features, transform, scaling, recipe.scale)
        strength = recipe.l2 or best_strength(design.during("Choosing the penalty"), ridge)
        ridge = ridge * strength
    best, fitted, descents = _solve(design, ridge, recipe)
    notices += advice.about_fit(transform, recipe, strength, fitted)

    design, fractional = design.during("Holding out each row"), applicants.outcome.is_chance
    folds = no_folds(design.width) if fitted.failure else exact_folds(design, fitted, ridge)
    found = assess(design, fitted, folds, fractional)
    covariance, interval_method = fitted.covariance * found.dispersion, "wald"
    is_held_back = bool(strength or fitted.separators)
    nearly_separated = is_held_back and not fitted.failure and wald_breaks_down(design, fitted)
    if nearly_separated and strength:
        covariance, interval_method = jackknife_covariance(design, fitted, folds), "jackknife"
    held_out = None if fitted.failure else found.held_out
    admitted = float(np.average(design.outcomes, weights=design.weights)) * design.applicants
    if held_out:
        notices += advice.about_trust(features, transform, recipe, admitted, interval_method)
    summary = Summary(
        rows=design.height,
        applicants=design.applicants,
        admitted=admitted,
        solver="bfgs" if fitted.separators else recipe.solver,
        method="firth" if fitted.separators else "l2" if strength else "mle",
        l2=strength,
        failure=fitted.failure,
        iterations=len(fitted.trace) - 1,
        cost=found.fitted.log_loss + float(ridge @ fitted.theta**2) / 2 / design.applicants,
        trace=tuple(float(cost / design.applicants) for cost in fitted.trace),
        fitted=found.fitted,
        baseline=baseline(design.outcomes, design.weights, fractional),
        held_out=held_out,
        held_out_method=held_out and _held_out_method(design, folds),
        interval_method=None if fitted.failure else interval_method,
        nearly_separated=nearly_separated,
        notices=tuple(notices),
    )
    origin = Origin(
        PurePath(reading.label).name,
        tuple(applicants.file_columns),
        applicants.weight_name,
        reading.extra_gaps,
    )
    model = Model(
        transform,
        fitted.theta,
        None if fitted.failure else covariance,
        found.term_means,
        applicants.outcome,
        origin,
        summary,
    )
    return Training(model, None if best.failure else best.trace[-1] / design.applicants, descents)


def _check_terms(transform: Transform) -> None:
    names = transform.term_names
    if len(set(names)) < len(names):
        twice = next(name for name in names if names.count(name) > 1)
        raise Refusal(f"Two terms would be named {twice}. Rename the column, or use --names.")
    if transform.extents().max() > 1e120:
        raise Refusal("The products of these values are too large to add up. Lower --degree.")


def _solve(design: Design, ridge: Floats, recipe: Recipe) -> tuple[Fit, Fit, list[Descent]]:
    """The optimum, the fit that counts, and the textbook runs that were asked for."""
    if not recipe.is_textbook:
        best = fit(design, ridge, recipe.solver, recipe.iterations)
        return best, best, []
    best = fit(design, ridge, "newton")
    if best.separators:
        return best, best, []
    iterations = recipe.iterations or textbook.ITERATIONS
    descents = [
        textbook.descend(design, ridge, rate, iterations, best.theta)
        for rate in recipe.learning_rates or [textbook.safe_rate(design, ridge)]
    ]
    lowest = min(descents, key=lambda descent: (round(descent.trace[-1], 10), len(descent.trace)))
    fitted = best._replace(
        theta=lowest.theta,
        trace=[cost * design.applicants for cost in lowest.trace],
        failure=best.failure or advice.about_descent(lowest, recipe, design, ridge),
    )
    return best, fitted, descents


def _held_out_method(design: Design, folds: Folds) -> str:
    return "exact" if len(folds.rows) == design.height else "one-step"
