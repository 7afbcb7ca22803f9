"""The terms of a smooth model: curves, each level's own slopes and curves, and a few pairs."""

from collections.abc import Sequence
from dataclasses import replace
from typing import cast

import numpy as np

from admit_cli.fitting.evidence import Priors
from admit_cli.learning.learnt import learnt
from admit_cli.learning.pairs import best_pairs
from admit_cli.learning.pooling import year_steps
from admit_cli.learning.signs import Signs
from admit_cli.learning.solution import Solution
from admit_cli.model.own import Tier
from admit_cli.model.terms import (
    CURVES,
    OWN_CURVE,
    OWN_SLOPE,
    OWN_YEARS,
    RAMPS,
    Curve,
    Term,
    pooled_group,
)
from admit_cli.model.transform import Lead, Transform
from admit_cli.preparing.applicants import Applicants
from admit_cli.preparing.bases import Spread
from admit_cli.preparing.terms import LEAD_LEVELS

MOST_CURVES, APPLICANTS_PER_CURVE = 40, 20
MOST_OWN = 8  # Numbers for which each level has a slope.
MOST_OWN_CURVES = 3
SHARED_RAMPS, OWN_RAMPS = 12, 6
IDLE = 0.5  # Ramps with fewer effective coefficients than this are dropped.
OWN_SLOPES_FROM, OWN_CURVES_FROM = 10, 500  # Applicants in a level.


def smooth(trial: Applicants, straight: Transform, line: Solution, signs: Signs) -> Solution:
    """`straight` has every category pooled, and `line` shows what matters most."""
    linears = straight.linears
    spreads = {
        name: Spread.of(linears[name], trial.seen) for name in signs.strongest if name in linears
    }
    room = min(MOST_CURVES, 2 + int(trial.seen.count() / APPLICANTS_PER_CURVE))
    bending = sorted(
        (n for n in spreads if len(spreads[n].values) > 2), key=lambda n: -signs.bends.get(n, 0)
    )
    # Hinges suit a gentle bend, and ramps a cliff or a long tail.
    curves = [Term((spreads[name].bends(),), CURVES) for name in bending[:room]]
    curves += [Term((spreads[name].ramps(SHARED_RAMPS),), RAMPS) for name in bending[:room]]
    transform = replace(straight, dense=(*straight.dense, *curves))

    own = [Term((linears[name],), f"{OWN_SLOPE} {name}") for name in list(spreads)[:MOST_OWN]]
    scores = [name for name in spreads if len(spreads[name].values) > OWN_RAMPS][:MOST_OWN_CURVES]
    own += [Term((spreads[name].ramps(OWN_RAMPS),), f"{OWN_CURVE} {name}") for name in scores]
    groups = {term.group for term in straight.terms}
    leads = (
        n for n in signs.strongest if n in trial.schema.categories and pooled_group(n) in groups
    )
    found = learnt(trial, led_by(trial, transform, next(leads, None), own), line, to_prune=True)

    freedom = dict(
        zip(
            found.transform.terms,
            cast(Priors, found.priors).freedom(found.fit.covariance)[1:],
            strict=True,
        )
    )
    busy = [term for term in found.transform.dense if term.group != RAMPS or freedom[term] > IDLE]
    terms = (*busy, *best_pairs(found, spreads))
    return (
        found
        if terms == found.transform.dense
        else learnt(trial, replace(found.transform, dense=terms), found)
    )


def led_by(
    applicants: Applicants, transform: Transform, name: str | None, own: Sequence[Term]
) -> Transform:
    """With that pooled category as the lead. Each level gets the terms that its size supports."""
    if name is None:
        return transform.led(LEAD_LEVELS)
    steps = year_steps(applicants.schema)
    curves = [term for term in own if isinstance(term.factors[0], Curve)]
    slopes = [term for term in own if term not in curves]
    years = [Term((steps,), OWN_YEARS)] if steps else []  # First, to be shared.
    terms = (Term((), pooled_group(name)), *years, *slopes, *curves)
    dense, indexed = (
        tuple(term for term in part if term.group != terms[0].group)
        for part in (transform.dense, transform.indexed)
    )
    return retiered(applicants, Transform(dense, indexed, Lead(name, terms, ())))


def retiered(applicants: Applicants, transform: Transform) -> Transform:
    """The same terms, for these applicants' levels."""
    if not (lead := transform.lead):
        return transform
    seen, levels = applicants.seen, applicants.schema.categories[lead.column].levels
    sizes = np.bincount(seen.values[lead.column], seen.weights, len(levels))
    straight = sum(t.width for t in lead.terms if not any(isinstance(b, Curve) for b in t.factors))
    widths = np.select(
        [sizes >= OWN_CURVES_FROM, sizes >= OWN_SLOPES_FROM],
        [sum(t.width for t in lead.terms), straight],
        1,
    )
    tiers = (
        Tier(tuple(np.flatnonzero(widths == w).tolist()), w) for w in np.unique(widths).tolist()
    )
    return replace(transform, lead=replace(lead, tiers=tuple(tiers)))
