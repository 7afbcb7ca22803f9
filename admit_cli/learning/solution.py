"""A fit with what it was fitted to, and the model that it makes."""

from collections.abc import Iterable
from dataclasses import dataclass, replace
from functools import cached_property
from typing import Any, NamedTuple

import numpy as np

from admit_cli.fitting.assessment import assess, baseline, held_out_losses, wald_breaks_down
from admit_cli.fitting.design import Design
from admit_cli.fitting.evidence import Priors
from admit_cli.fitting.folds import BUDGET, Folds, exact_folds
from admit_cli.fitting.optimum import Fit
from admit_cli.learning.advice import about_stop
from admit_cli.model.arrowhead import Covariance
from admit_cli.model.summary import Scores, Summary
from admit_cli.model.trained import Model
from admit_cli.model.transform import Transform
from admit_cli.preparing.applicants import Applicants
from admit_cli.support.arrays import Floats


class LastYear(NamedTuple):
    """How the last year's applicants fared when predicted from the years before."""

    held_out: Scores
    held_out_baseline: Scores
    held_out_years: tuple[int, ...]
    half_life: float | None


@dataclass(frozen=True, eq=False)
class Solution:
    applicants: Applicants
    transform: Transform
    design: Design
    fit: Fit
    ridge: Floats
    priors: Priors | None = None  # Where the penalties were learnt.

    @cached_property
    def folds(self) -> Folds:
        return exact_folds(self.design.during("Holding out each row"), self.fit, self.ridge)

    def held_out_losses(self, effort: float = 1) -> Floats:
        """With less than full effort, fewer rows are refitted."""
        folds = (
            self.folds
            if effort == 1
            else exact_folds(self.design, self.fit, self.ridge, effort * BUDGET)
        )
        return held_out_losses(self.design, self.fit, folds)

    @property
    def freedom(self) -> float:
        """The effective number of terms."""
        return float(self.design.width - self.fit.covariance.diagonal() @ self.ridge)


def modelled(solution: Solution, folds: Folds, covariance: Covariance | None, **told: Any) -> Model:
    """`told` are the fields of the summary that depend on the kind of fit."""
    applicants, design, fit = solution.applicants, solution.design, solution.fit
    fractional, count = applicants.schema.outcome.is_chance, design.applicants
    holds_out, penalty = "held_out" not in told, float(solution.ridge @ fit.theta**2) / 2
    # Firth's cost has another penalty, and a fit to years may have weighted them.
    loss = fit.trace[-1] - penalty if holds_out and not fit.separators else None
    found = assess(design.during("Holding out each row"), fit, folds, fractional, holds_out, loss)
    notices = [*applicants.notices]
    if applicants.are_rates:
        notices.append("Each outcome is taken as the share admitted of the row's applicants.")
    elif fractional and covariance:
        covariance *= found.dispersion * count / max(count - solution.freedom, 1)
    summary = Summary(
        **{
            "file": applicants.source.short_label,
            "files": applicants.source.file_names,
            "is_filtered": bool(applicants.source.selection),
            "rows": design.height,
            "applicants": count,
            "admitted": float(np.average(design.outcomes, weights=design.weights)) * count,
            "l2": 0.0,
            "failure": about_stop(fit),
            "iterations": len(fit.trace) - 1,
            "cost": found.fitted.log_loss + penalty / count,
            "trace": tuple(float(cost / count) for cost in fit.trace),
            "fitted": found.fitted,
            "baseline": baseline(design.outcomes, design.weights, fractional),
            "held_out": found.held_out if covariance else None,
            "held_out_method": "exact" if len(folds.rows) == design.height else "one-step",
            "interval_method": "wald",
            "nearly_separated": bool(covariance) and wald_breaks_down(design, fit),
            "notices": tuple(notices),
            "optimum": float(fit.trace[-1]) / count if fit.converged else None,
            **told,
        }
    )
    transform = solution.transform
    averages = transform.term_sums(found.term_means * fit.theta)
    return Model(applicants.schema, transform, fit.theta, covariance, averages, summary)


def noted(model: Model, notices: Iterable[str]) -> Model:
    return replace(
        model, summary=model.summary._replace(notices=(*model.summary.notices, *notices))
    )
