"""Train a model on a file of past applicants."""

from pathlib import PurePath
from typing import NamedTuple

import numpy as np

from admit_cli.arrays import Floats
from admit_cli.fitting import textbook
from admit_cli.fitting.assessment import (
    assess,
    baseline,
    jackknife_covariance,
    wald_breaks_down,
)
from admit_cli.fitting.design import Design
from admit_cli.fitting.fit import fit
from admit_cli.fitting.folds import exact_folds, no_folds
from admit_cli.fitting.optimum import Fit
from admit_cli.fitting.textbook import Descent
from admit_cli.fitting.tuning import best_strength
from admit_cli.jobs import advice
from admit_cli.jobs.outliers import refuse_decisive_outliers
from admit_cli.jobs.pruning import independent
from admit_cli.jobs.recipe import Recipe
from admit_cli.jobs.terms import Features
from admit_cli.model.trained import Model, Origin, Summary
from admit_cli.progress import Progress, unwatched
from admit_cli.tables.options import Choices, Reading
from admit_cli.tables.roles import read_applicants


class Training(NamedTuple):
    model: Model
    optimum: float | None  # The lowest mean cost there is, where a solver reached it.
    descents: list[Descent]  # One for each learning rate of the textbook loop.


class _Solution(NamedTuple):
    fit: Fit
    failure: str | None
    optimum: float | None
    descents: list[Descent]


def train(
    reading: Reading, choices: Choices, recipe: Recipe, progress: Progress = unwatched
) -> Training:
    applicants = read_applicants(reading, choices, progress)
    features, notices = Features(applicants), applicants.notices
    transform = independent(features, features.transform(recipe), penalised=recipe.l2 != 0)
    notices += advice.about_columns(features, transform)
    if not recipe.keep_outliers:
        refuse_decisive_outliers(features, transform, progress)
    design, fractional = features.design(transform, progress), applicants.outcome.is_chance

    strength, ridge = 0.0, np.zeros(design.width)
    if recipe.l2 != 0:
        ridge = features.unit_ridge(transform, recipe)
        strength = recipe.l2 or best_strength(
            design.during("Choosing the penalty"), ridge, fractional
        )
        ridge = ridge * strength
    fitted, failure, optimum, descents = _solve(design, ridge, recipe)
    notices += advice.about_fit(transform, recipe, strength, fitted)

    design = design.during("Holding out each row")
    folds = no_folds(design.width) if failure else exact_folds(design, fitted, ridge)
    found = assess(design, fitted, folds, fractional)
    is_held_back = bool(strength or fitted.separators)
    nearly_separated = is_held_back and not failure and wald_breaks_down(design, fitted)
    covariance, interval_method = fitted.covariance, "wald"
    if applicants.are_rates():
        notices.append("Each outcome is taken as the share admitted of the row's applicants.")
    else:
        covariance = covariance * found.dispersion
    if nearly_separated and strength:
        covariance, interval_method = jackknife_covariance(design, fitted, folds), "jackknife"
    admitted = float(np.average(design.outcomes, weights=design.weights)) * design.applicants
    if not failure:
        notices += advice.about_trust(features, transform, recipe, admitted, interval_method)

    summary = Summary(
        rows=design.height,
        applicants=design.applicants,
        admitted=admitted,
        solver="bfgs" if fitted.separators else recipe.solver,
        method="firth" if fitted.separators else "l2" if strength else "mle",
        l2=strength,
        failure=failure,
        iterations=len(fitted.trace) - 1,
        cost=found.fitted.log_loss + float(ridge @ fitted.theta**2) / 2 / design.applicants,
        trace=tuple(float(cost / design.applicants) for cost in fitted.trace),
        fitted=found.fitted,
        baseline=baseline(design.outcomes, design.weights, fractional),
        held_out=None if failure else found.held_out,
        held_out_method="exact" if len(folds.rows) == design.height else "one-step",
        interval_method=interval_method,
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
        None if failure else covariance,
        found.term_means,
        applicants.outcome,
        origin,
        summary,
    )
    return Training(model, optimum, descents)


def _solve(design: Design, ridge: Floats, recipe: Recipe) -> _Solution:
    """The textbook loop is judged against the true optimum, so that is found first."""
    if recipe.is_textbook:
        best = fit(design, ridge, "newton")
    else:
        best = fit(design, ridge, recipe.solver, recipe.iterations)
    optimum = best.trace[-1] / design.applicants if best.converged else None
    if best.separators or not recipe.is_textbook:
        return _Solution(best, advice.about_stop(best), optimum, [])
    iterations = recipe.iterations or textbook.ITERATIONS
    descents = [
        textbook.descend(design, ridge, rate, iterations, best.theta)
        for rate in recipe.learning_rates or [textbook.safe_rate(design, ridge)]
    ]
    lowest = min(descents, key=lambda descent: (round(descent.trace[-1], 10), len(descent.trace)))
    trace = [cost * design.applicants for cost in lowest.trace]
    failure = advice.about_stop(best) or advice.about_descent(lowest, recipe, design, ridge)
    return _Solution(best._replace(theta=lowest.theta, trace=trace), failure, optimum, descents)
