"""Which columns a plain line cannot be trusted with, and the terms once they are pooled."""

from collections.abc import Collection
from dataclasses import replace

import numpy as np

from admit_cli.model.schema import Schema
from admit_cli.model.terms import LINES, YEARS, Levels, Linear, Steps, Term, pooled_group
from admit_cli.model.transform import Transform
from admit_cli.preparing.applicants import Applicants
from admit_cli.preparing.levels import GIVEN

MANY_LEVELS, FEW_OUTCOMES = 12, 5
DENSE_LEVELS = 16  # Up to here, a category is quicker as numbers than as indices.
YEAR_STEPS = 24  # Older years share their steps, so that the work stays in step with the rows.


def unsound_columns(applicants: Applicants) -> dict[str, str]:
    """Those whose counts call for pooling, each with the reason."""
    reasons = {}
    for name in applicants.schema.columns:
        if not (tally := applicants.tallies.get(name)):
            continue
        is_thin = np.minimum(tally.admitted, tally.rejected) < FEW_OUTCOMES
        if tally.one_sided:
            reasons[name] = "some level has only one outcome"
        elif len(tally.labels) > MANY_LEVELS and is_thin.any():
            reasons[name] = "some levels have under five of an outcome"
    return reasons


def pooled_terms(applicants: Applicants, plain: Transform, pooled: Collection[str]) -> Transform:
    """The plain terms under one penalty, each pooled column under its own, and any years."""
    schema = applicants.schema
    terms = [
        replace(term, group=LINES)
        for term, _ in plain.rescaled(applicants.standard).spans
        if term.columns[0] not in schema.categories.keys() & pooled
    ]
    terms = [_pooled_flag(applicants, t) if t.columns[0] in pooled else t for t in terms]
    terms += [
        Term((Levels(name, tuple(range(len(column.levels)))),), pooled_group(name))
        for name, column in schema.categories.items()
        if name in pooled or (plain.lead and plain.lead.column == name)
    ]
    if steps := year_steps(schema):
        terms.insert(0, Term((steps,), YEARS))  # First, to be shared.
    indexed = [t for t in terms if isinstance(t.factors[0], Levels) and t.width > DENSE_LEVELS]
    return Transform(tuple(term for term in terms if term not in indexed), tuple(indexed))


def _pooled_flag(applicants: Applicants, term: Term) -> Term:
    """A number's gaps, or the step between its two values. Any other number stays a line."""
    (basis,), column = term.factors, applicants.schema.numbers[term.columns[0]]
    if isinstance(basis, Linear):
        if GIVEN in applicants.tallies[column.name].labels:
            return term
        basis = replace(basis, centre=column.typical, scale=column.high - column.low)
    return Term((basis,), pooled_group(column.name))


def year_steps(schema: Schema) -> Steps | None:
    if not schema.year or len(years := schema.year.years) < 2:
        return None
    older = years[:-YEAR_STEPS]
    return Steps(schema.year.name, (*older[:: len(older) // 8 + 1], *years[-YEAR_STEPS:]))
