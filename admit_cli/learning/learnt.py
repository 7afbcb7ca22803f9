"""Fit a transform with every penalty learnt, starting from what an earlier fit found."""

from collections.abc import Collection
from dataclasses import replace
from typing import Any, cast

import numpy as np

from admit_cli.fitting.assessment import assess
from admit_cli.fitting.design import Design
from admit_cli.fitting.evidence import FIRST_SPREAD, Learnt, Priors, learn
from admit_cli.fitting.folds import no_folds
from admit_cli.fitting.optimum import Start, converge
from admit_cli.learning.designs import design_of
from admit_cli.learning.recency import weigh_years
from admit_cli.learning.recipe import Recipe
from admit_cli.learning.solution import Solution, modelled
from admit_cli.model.logistic import Z_95
from admit_cli.model.schema import CategoryColumn
from admit_cli.model.terms import OWN_CURVE, OWN_SLOPE, OWN_YEARS, YEARS, Levels, pooled_group
from admit_cli.model.trained import Model
from admit_cli.model.transform import Transform
from admit_cli.preparing.applicants import Applicants
from admit_cli.support.arrays import Array, Floats

IMAGINED_STEP = 0.25  # So that two or three years give a sane τ.


def learnt(
    applicants: Applicants,
    transform: Transform,
    earlier: Solution | None = None,
    to_prune: bool = False,
) -> Solution:
    """Close to the optimum, which is enough to compare it with another."""
    design = design_of(applicants, transform).during("Learning the penalties")
    priors, theta = starting_point(transform, earlier)
    found = learn(design, priors, theta, applicants.is_sample and not to_prune, to_prune)
    if applicants.schema.outcome.is_chance and not applicants.are_rates:
        rough = _solution(applicants, transform, design, found)
        pearson = assess(design, rough.fit, no_folds(design.width), True).dispersion
        found = learn(design, found.priors._replace(dispersion=max(pearson, 1e-6)), found.fit.theta)
    return _solution(applicants, transform, design, found)


def carried_over(applicants: Applicants, transform: Transform, earlier: Solution) -> Solution:
    """Only a start: the earlier θ and penalties, on these rows."""
    priors, theta = starting_point(transform, earlier)
    start = Learnt(priors, earlier.fit._replace(theta=theta))
    return _solution(applicants, transform, design_of(applicants, transform), start)


def _solution(
    applicants: Applicants, transform: Transform, design: Design, found: Learnt
) -> Solution:
    return Solution(applicants, transform, design, found.fit, found.priors.ridge, found.priors)


def starting_point(transform: Transform, earlier: Solution | None) -> tuple[Priors, Floats]:
    groups, known, dispersion = ["", *(term.group for term in transform.terms)], {}, 1.0
    if earlier and earlier.priors:
        known = dict(zip(_keys(earlier.transform), earlier.priors.spreads.tolist(), strict=True))
        dispersion = earlier.priors.dispersion
    priors = Priors(
        groups=np.append(0, transform.owners + 1),
        # A τ that has collapsed is slow to grow again.
        spreads=np.array([max(known.get(key, FIRST_SPREAD), 0.03) for key in _keys(transform)]),
        families=np.unique(groups, return_inverse=True)[1],
        imagined=np.array(
            [IMAGINED_STEP if group in (YEARS, OWN_YEARS) else 0 for group in groups]
        ),
        dispersion=dispersion,
    )
    theta = np.zeros(transform.width)
    if earlier and earlier.priors:
        theta[0], old = earlier.fit.theta[0], _places(earlier.transform)
        for key, places in _places(transform).items():
            if key in old:
                size = min(len(places), len(old[key]))
                shared = (places[:size] > 0) & (old[key][:size] > 0)
                theta[places[:size][shared]] = earlier.fit.theta[old[key][:size][shared]]
    return priors, theta


def _keys(transform: Transform) -> list[object]:
    return [None, *((term.group, *transform.columns_of(term)) for term in transform.terms)]


def _places(transform: Transform) -> dict[object, Array]:
    """Where each term's coefficients lie in θ, by a key that another transform would share."""
    found: dict[object, Array] = {}
    for term, span in transform.spans:
        is_whole = term.group == pooled_group(term.columns[0]) and isinstance(
            term.factors[0], Levels
        )
        found[(term.columns[0], ()) if is_whole else term.factors] = np.arange(
            span.start, span.stop
        )
    if lead := transform.lead:
        places = transform.places
        for term, span in lead.spans:
            starts = places.starts[:, None] + np.arange(span.start, span.stop)
            found[lead.column, term.factors] = (
                starts * (places.widths >= span.stop)[:, None]
            ).ravel()
    return found


def learnt_model(
    rough: Solution, recipe: Recipe, pooled: Collection[str], is_smooth: bool
) -> Model:
    """Take the fit to its optimum by the chosen solver, and give it intervals."""
    applicants, schema = rough.applicants, rough.applicants.schema
    told: dict[str, Any] = {"solver": recipe.solver, "method": "learnt", "pooled": tuple(pooled)}
    weighted = rough.design
    if applicants.held_out_years:
        rough, weighted, last_year = weigh_years(rough)
        told |= {**last_year._asdict(), "held_out_method": "last-year"}
    priors = cast(Priors, rough.priors)
    fit = converge(
        weighted.during("Fitting"),
        priors.ridge,
        Start(rough.fit.theta, rough.fit.covariance),
        recipe.solver,
    )
    features = (
        replace(column, is_pooled=True)
        if isinstance(column, CategoryColumn) and column.name in pooled
        else column
        for column in schema.features
    )
    applicants = replace(applicants, schema=replace(schema, features=tuple(features)))
    solution = replace(rough, applicants=applicants, fit=fit, ridge=priors.ridge)
    wide = priors.widened(fit.covariance)
    covariance = fit.hessian.plus(wide.ridge - priors.ridge).inverse if fit.converged else None
    folds = no_folds(weighted.width) if "held_out" in told or not fit.converged else solution.folds
    model = modelled(solution, folds, covariance, shape="smooth" if is_smooth else "line", **told)
    if schema.year:
        model = replace(model, averages=_recent_averages(solution, schema.year.name))
    return replace(model, spreads=_spreads(solution, wide))


def _recent_averages(solution: Solution, year: str) -> Floats:
    """Over the latest years that hold a tenth of the rows, to set a new pool against."""
    seen, transform = solution.applicants.seen, solution.transform
    years = seen.values[year]
    recent = seen.take(np.flatnonzero(years >= np.quantile(years, 0.9, method="lower")))
    design = design_of(replace(solution.applicants, seen=recent), transform)
    totals = design.total(lambda block: block.rows.totals(block.copies))
    return transform.term_sums(totals / totals[0] * solution.fit.theta)


def _spreads(solution: Solution, wide: Priors) -> tuple[float, ...]:
    """A year's step is judged from a few others, so it is widened as Student's t would be.

    Calm years do not rule out a shock, so the step that all share also gains an imagined one.
    """
    priors, transform = cast(Priors, solution.priors), solution.transform
    freedom = priors.freedom(solution.fit.covariance) + 1
    spreads = (wide.spreads * np.where(wide.imagined, student_95(freedom) / Z_95, 1))[1:]
    # Own slopes and curves count only as far as the larger levels have shown some.
    is_own = [term.group.startswith((OWN_SLOPE, OWN_CURVE)) for term in transform.terms]
    spreads = np.where(is_own, priors.spreads[1:] * (freedom[1:] > 1), spreads)
    shocks = [IMAGINED_STEP if term.group == YEARS else 0 for term in transform.terms]
    return tuple(np.hypot(spreads, shocks).tolist())


def student_95(freedom: Floats) -> Floats:
    """Within 3% of Student's t from 2 degrees of freedom up, without waiting for SciPy to load."""
    return Z_95 + 2.4 / (np.maximum(freedom, 2) - 0.98)
