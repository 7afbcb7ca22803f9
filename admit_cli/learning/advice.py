"""What the user should know about a fit, in plain words."""

from collections.abc import Collection, Iterator, Sequence

import numpy as np

from admit_cli.fitting.optimum import Fit
from admit_cli.fitting.solvers import Stop
from admit_cli.learning.recipe import Recipe
from admit_cli.model.schema import NOT_GIVEN, SMALLEST_GROUP, CategoryColumn, Column, NumberColumn
from admit_cli.model.summary import Descent
from admit_cli.model.trained import Model
from admit_cli.model.transform import Transform
from admit_cli.model.years import span_of
from admit_cli.preparing.applicants import Applicants
from admit_cli.preparing.levels import count_outcomes
from admit_cli.preparing.names import about_protected
from admit_cli.support.arrays import Floats
from admit_cli.support.notices import option
from admit_cli.support.phrases import counted, listing, number

APPLICANTS_PER_TERM = 5
FEW_LEVELS = 12


def about_columns(applicants: Applicants, pooled: Collection[str] = ()) -> Iterator[str]:
    schema, seen = applicants.schema, applicants.seen
    for name, column in schema.columns.items():
        if isinstance(column, NumberColumn) and column.has_gaps:
            gaps = np.isnan(seen.values[name])
            how = f'filled with the median, {number(column.typical)}, beside a "not given" term'
        elif isinstance(column, CategoryColumn) and column.levels[-1] == NOT_GIVEN:
            gaps = seen.values[name] == len(column.levels) - 1
            how = f'kept as the level "{NOT_GIVEN}"'
        else:
            continue
        yield f"{name} is missing for {counted(seen.count(gaps), 'applicant')}: {how}."
    yield from _about_late_columns(applicants)
    yield from about_protected(schema.columns)
    if categories := [
        f"{c.name} ({c.levels[0]})" for c in schema.categories.values() if c.name not in pooled
    ]:
        yield f"Read as categories, each against the level in brackets: {listing(categories)}."
    if codes := [n for n, c in schema.numbers.items() if _looks_coded(c, applicants.samples[n])]:
        yield (
            f"Read as amounts, though the values look like codes: {listing(codes)}. If they are, "
            f"add {option('categorical', ','.join(codes))}."
        )


def _about_late_columns(applicants: Applicants) -> Iterator[str]:
    """Values that go with only one outcome, and for too many applicants to be luck."""
    for name, column in applicants.schema.columns.items():
        for who, admitted, rejected, rate in _groups(applicants, column):
            luck = rate**admitted * (1 - rate) ** rejected
            if (
                not (admitted and rejected)
                and admitted + rejected >= SMALLEST_GROUP
                and luck < 1e-4
            ):
                yield (
                    f"{'Everyone' if admitted else 'No one'} with {who} was "
                    f"{applicants.schema.outcome.words.yes}. Was {name} filled in after the "
                    f"decision? If so, add {option('ignore', name)}."
                )
                break


def _groups(applicants: Applicants, column: Column) -> Iterator[tuple[str, float, float, float]]:
    """Who they are, their admitted and rejected, and the overall rate."""
    name, seen = column.name, applicants.seen
    if tally := applicants.tallies.get(name):
        labels, sums = [f"{name}={label}" for label in tally.labels], np.array(tally[1:])
        shown = [*zip(labels, *sums, strict=True)] if len(labels) <= FEW_LEVELS else []
        if tally.labels[-1] == NOT_GIVEN and isinstance(column, CategoryColumn):
            shown.insert(0, (f"any {name}", *sums[:, :-1].sum(axis=1)))
        yield from ((*group, sums[0].sum() / sums.sum()) for group in shown)
    if isinstance(column, NumberColumn) and column.low == column.bulk[1] == 0:
        sums = count_outcomes(seen.values[name] > 0, seen.outcomes, seen.weights, 2)
        yield f"{name} above 0", sums[0, 1], sums[1, 1], sums[0].sum() / sums.sum()


def _looks_coded(column: NumberColumn, sample: Floats) -> bool:
    if column.low not in (0, 1) or not column.low + 2 <= column.high <= 6:
        return False
    return len(sample) > 20 and not (sample % 1 > 0).any()


def about_terms(transform: Transform, recipe: Recipe, strength: float) -> Iterator[str]:
    columns = "raw columns" if recipe.no_scale else "standardised columns"
    if transform.degree > 1:
        detail = "" if recipe.no_scale else ", each being (value - mean) / standard deviation"
        yield f"The terms are products of {columns}{detail}."
    elif recipe.power > 1:
        yield f"{option('degree')} changes nothing here: no product of the columns adds anything."
    if recipe.strength is None:
        yield (
            f"Chose an L2 penalty of {strength:g} on {columns}, by held-out log loss "
            f"({option('l2')})."
        )


def about_separation(terms: Sequence[str]) -> str:
    return (
        f"Some applicants' outcomes follow without exception from {listing(terms)} "
        "(separation), so "
        "ordinary coefficients would be infinite. Used Firth's fit, which keeps them finite."
    )


def about_stop(fit: Fit) -> str | None:
    if fit.converged:
        return None
    penalise = f"or add {option('l2', '1')}"
    if fit.stop is Stop.LIMIT:
        return (
            f"The cost was still falling after {counted(len(fit.trace) - 1, 'iteration')}. Raise "
            f"{option('iterations')}, {penalise}."
        )
    return (
        "No step lowers the cost any further, yet this is not the optimum: the terms are too "
        f"nearly dependent. Leave some out with {option('ignore')}, {penalise}."
    )


def about_descent(descent: Descent, recipe: Recipe, safe_rate: float) -> str | None:
    if descent.verdict == "converged":
        return None
    ending = f", or leave out {option('no_scale', True)}." if recipe.no_scale else "."
    if descent.verdict == "diverging":
        return (
            f"The cost is diverging at a learning rate of {descent.rate:g}. Lower "
            f"{option('learning_rate')} ({safe_rate:g} is safe){ending}"
        )
    return (
        f"The cost was still falling after {counted(len(descent.trace) - 1, 'iteration')} at a "
        f"learning rate of {descent.rate:g}. Raise {option('iterations')} or "
        f"{option('learning_rate')}{ending}"
    )


def about_trust(model: Model) -> Iterator[str]:
    summary, terms = model.summary, model.transform.width - 1
    if summary.interval_method == "jackknife":
        yield (
            "The boundary splits past applicants almost perfectly, where the usual intervals "
            "mean nothing. These come from the jackknife, and are rougher."
        )
    rarer = min(summary.admitted, summary.applicants - summary.admitted)
    if rarer < APPLICANTS_PER_TERM * terms and not summary.l2:
        yield (
            f"With {counted(terms, 'term')} and only {rarer:,.0f} of the rarer outcome, the fit "
            f"is loose: go by the held-out figures, and consider fewer {option('features')} or "
            f"{option('l2', 'auto')}."
        )


def about_years(model: Model) -> Iterator[str]:
    if year := model.schema.year:
        recency = ""
        if half_life := model.summary.half_life:
            years = "year" if half_life == 1 else counted(half_life, "year")
            recency = f" A row's weight halves with every {years} of age."
        span = span_of(year.years)
        yield (
            f"The year is {year.name} ({span}), so answers are for {year.next}.{recency} "
            f"{option('year', 'none')} reads it as an ordinary column."
        )
