"""The textbook fits: maximum likelihood, Firth's, and an L2 penalty."""

from dataclasses import replace
from pathlib import PurePath
from typing import NamedTuple

import numpy as np

from admit_cli.fitting import textbook
from admit_cli.fitting.assessment import assess, baseline, jackknife_covariance, wald_breaks_down
from admit_cli.fitting.design import Design
from admit_cli.fitting.fit import fit
from admit_cli.fitting.folds import exact_folds, no_folds
from admit_cli.fitting.optimum import Fit
from admit_cli.fitting.tuning import best_strength
from admit_cli.learning.advice import (
    about_descent,
    about_separation,
    about_stop,
    about_terms,
    about_trust,
)
from admit_cli.learning.designs import design_of
from admit_cli.learning.recipe import Recipe
from admit_cli.model.summary import Descent, Summary
from admit_cli.model.terms import Linear
from admit_cli.model.trained import Model
from admit_cli.model.transform import Transform
from admit_cli.preparing.applicants import Applicants
from admit_cli.preparing.describing import standard_linear
from admit_cli.support.arrays import Floats


def scaling_for(applicants: Applicants, recipe: Recipe) -> dict[str, Linear]:
    """A straight model's optimum is the same however it is centred; unpenalised, however scaled."""
    is_centring_free = recipe.degree == 1 and not recipe.is_textbook
    if is_centring_free and recipe.strength == 0:
        return applicants.robust
    linears = {}
    for name, robust in applicants.robust.items():
        raw = replace(robust, centre=robust.centre if is_centring_free else 0.0, scale=1.0)
        linears[name] = raw if recipe.no_scale else standard_linear(robust, applicants.seen)
    return linears


class _Solution(NamedTuple):
    fit: Fit
    failure: str | None
    optimum: float | None
    descents: tuple[Descent, ...] = ()


def fit_line(applicants: Applicants, transform: Transform, recipe: Recipe) -> Model:
    design, fractional = design_of(applicants, transform), applicants.schema.outcome.is_chance
    strength, ridge = recipe.strength, transform.spread(lambda _: 1, 0)
    if strength is None:
        strength = best_strength(design.during("Choosing the penalty"), ridge, fractional)
    ridge = ridge * strength
    fitted, failure, optimum, descents = _solve(design, ridge, recipe)
    notices = [*applicants.notices, *about_terms(transform, recipe, strength)]
    if fitted.separators:
        names = transform.names(applicants.schema)
        notices.append(about_separation([names[index] for index in fitted.separators]))

    design = design.during("Holding out each row")
    folds = no_folds(design.width) if failure else exact_folds(design, fitted, ridge)
    found = assess(design, fitted, folds, fractional)
    is_held_back = bool(strength or fitted.separators)
    nearly_separated = is_held_back and not failure and wald_breaks_down(design, fitted)
    covariance = fitted.covariance
    if applicants.are_rates:
        notices.append("Each outcome is taken as the share admitted of the row's applicants.")
    else:
        covariance = covariance * found.dispersion
    if uses_jackknife := nearly_separated and strength:
        covariance = jackknife_covariance(design, fitted, folds)

    summary = Summary(
        file=PurePath(applicants.source.label).name,
        rows=design.height,
        applicants=design.applicants,
        admitted=float(np.average(design.outcomes, weights=design.weights)) * design.applicants,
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
        interval_method="jackknife" if uses_jackknife else "wald",
        nearly_separated=nearly_separated,
        notices=(),
        optimum=optimum,
        descents=descents,
    )
    if not failure:
        notices += about_trust(applicants, transform, summary)
    return Model(
        applicants.schema,
        transform,
        fitted.theta,
        None if failure else covariance,
        np.array([found.term_means[span] @ fitted.theta[span] for _, span in transform.spans]),
        summary._replace(notices=tuple(notices)),
    )


def _solve(design: Design, ridge: Floats, recipe: Recipe) -> _Solution:
    """The textbook loop is judged against the true optimum, so that is found first."""
    if recipe.is_textbook:
        best = fit(design, ridge, "newton")
    else:
        best = fit(design, ridge, recipe.solver, recipe.iterations)
    optimum = float(best.trace[-1]) / design.applicants if best.converged else None
    if best.separators or not recipe.is_textbook:
        return _Solution(best, about_stop(best), optimum)
    safe = textbook.safe_rate(design, ridge)
    runs = [
        textbook.descend(design, ridge, rate, recipe.iterations or textbook.ITERATIONS, best.theta)
        for rate in dict.fromkeys(recipe.learning_rate or [safe])
    ]
    lowest, theta = min(runs, key=lambda run: (round(run[0].trace[-1], 10), len(run[0].trace)))
    fitted = best._replace(theta=theta, trace=[cost * design.applicants for cost in lowest.trace])
    failure = about_stop(best) or about_descent(lowest, recipe, safe)
    return _Solution(fitted, failure, optimum, tuple(descent for descent, _ in runs))
