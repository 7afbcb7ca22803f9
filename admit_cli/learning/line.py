"""The textbook fits: maximum likelihood, Firth's, and an L2 penalty."""

from dataclasses import replace
from typing import Any

import numpy as np

from admit_cli.fitting import textbook
from admit_cli.fitting.assessment import jackknife_covariance, wald_breaks_down
from admit_cli.fitting.fit import fit
from admit_cli.fitting.folds import no_folds
from admit_cli.fitting.optimum import refit
from admit_cli.fitting.tuning import best_strength
from admit_cli.learning.advice import (
    about_descent,
    about_separation,
    about_stop,
    about_terms,
    about_trust,
)
from admit_cli.learning.designs import design_of
from admit_cli.learning.pruning import (
    BARELY_VARY,
    about_dependent,
    dependent_on_earlier,
    require_rows_for,
)
from admit_cli.learning.recipe import Recipe
from admit_cli.learning.solution import Solution, modelled, noted
from admit_cli.model.arrowhead import Covariance
from admit_cli.model.terms import Linear
from admit_cli.model.trained import Model
from admit_cli.model.transform import Transform
from admit_cli.preparing.applicants import Applicants
from admit_cli.preparing.terms import polynomial
from admit_cli.support.arrays import Floats
from admit_cli.support.notices import Refusal

# Intervals under a stronger penalty than this allow for how far it has pulled the fit.
HARMLESS_STRENGTH = 1.0


def line_terms(applicants: Applicants, recipe: Recipe) -> tuple[Applicants, Transform]:
    """Every term that the recipe asks for, less those that follow from earlier ones."""
    is_plain = recipe.strength == 0 and not recipe.is_textbook
    transform = polynomial(applicants.schema, _scaling(applicants, recipe), recipe.power, is_plain)
    if recipe.strength == 0:
        require_rows_for(applicants, transform)
    dependent = dependent_on_earlier(applicants, transform)
    if len(dependent) == transform.width - 1:
        raise Refusal(BARELY_VARY)
    kept = transform.without(dependent)
    return applicants.keeping(kept.columns, about_dependent(applicants, transform, dependent)), kept


def _scaling(applicants: Applicants, recipe: Recipe) -> dict[str, Linear]:
    """A straight model's optimum is the same however it is centred; unpenalised, however scaled."""
    is_centring_free = recipe.power == 1 and not recipe.is_textbook
    if is_centring_free and recipe.strength == 0:
        return applicants.robust
    if not recipe.no_scale:
        return applicants.standard
    return {
        name: replace(robust, centre=robust.centre if is_centring_free else 0.0, scale=1.0)
        for name, robust in applicants.robust.items()
    }


def solve_line(applicants: Applicants, transform: Transform, recipe: Recipe) -> Solution:
    design, ridge = design_of(applicants, transform), transform.per_coefficient(lambda _: 1.0, 0)
    if (strength := recipe.strength) is None:
        fractional = applicants.schema.outcome.is_chance
        strength = best_strength(design.during("Choosing the penalty"), ridge, fractional)
    ridge = ridge * strength
    # The textbook loop is judged against the true optimum, so that is found first.
    solver, iterations = (
        ("newton", None) if recipe.is_textbook else (recipe.solver, recipe.iterations)
    )
    fitted = fit(design, ridge, solver, iterations, bool(_one_sided(applicants)))
    return Solution(applicants, transform, design, fitted, ridge)


def _one_sided(applicants: Applicants) -> list[str]:
    return [
        f"{name}={label}"
        for name in applicants.schema.columns
        if name in applicants.tallies
        for label in applicants.tallies[name].one_sided
    ]


def line_model(solution: Solution, recipe: Recipe) -> Model:
    applicants, transform, design, fitted = (
        solution.applicants,
        solution.transform,
        solution.design,
        solution.fit,
    )
    strength, notices = float(solution.ridge[-1]), list[str]()
    told: dict[str, Any] = {
        "solver": recipe.solver,
        "method": "l2" if strength else "mle",
        "l2": strength,
    }
    if fitted.separators:
        names = transform.names(applicants.schema)
        at_fault = [name for index, name in names.items() if index and index in fitted.separators]
        notices.append(about_separation(_one_sided(applicants) or at_fault))
        told |= {"solver": "bfgs", "method": "firth"}
    elif recipe.is_textbook:
        solution, descended = _descended(solution, recipe)
        told |= descended
    if told.get("failure") or not fitted.converged:
        model = modelled(solution, no_folds(design.width), None, **told)
        return noted(model, [*about_terms(transform, recipe, strength), *notices])
    folds, covariance = solution.folds, fitted.covariance
    if strength and wald_breaks_down(design, fitted):
        covariance, told["interval_method"] = (
            jackknife_covariance(design, fitted, folds),
            "jackknife",
        )
    elif strength > HARMLESS_STRENGTH:
        covariance = _with_bias(solution, solution.ridge * HARMLESS_STRENGTH / strength)
    model = modelled(solution, folds, covariance, **told)
    return noted(model, [*about_terms(transform, recipe, strength), *notices, *about_trust(model)])


def _with_bias(solution: Solution, weak_ridge: Floats) -> Covariance:
    """The mean squared error: a weakly penalised fit's covariance, and the distance from it."""
    weak = refit(solution.design, weak_ridge, solution.fit.theta)
    pull = solution.fit.theta - weak.theta
    return Covariance(weak.covariance.border + np.outer(pull, pull))


def _descended(solution: Solution, recipe: Recipe) -> tuple[Solution, dict[str, Any]]:
    """The textbook loop's lowest run in place of the optimum, and the summary's fields for it."""
    design, best, ridge = solution.design, solution.fit, solution.ridge
    safe = textbook.safe_rate(design, ridge)
    runs = [
        textbook.descend(design, ridge, rate, recipe.iterations or textbook.ITERATIONS, best.theta)
        for rate in dict.fromkeys(recipe.learning_rate or [safe])
    ]
    lowest, theta = min(runs, key=lambda run: (round(run[0].trace[-1], 10), len(run[0].trace)))
    fitted = best._replace(theta=theta, trace=[cost * design.applicants for cost in lowest.trace])
    return replace(solution, fit=fitted), {
        "failure": about_stop(best) or about_descent(lowest, recipe, safe),
        "optimum": float(best.trace[-1]) / design.applicants if best.converged else None,
        "descents": tuple(descent for descent, _ in runs),
    }
