"""Find the few pairs of columns that act together."""

import math
from collections.abc import Mapping
from dataclasses import replace
from itertools import combinations
from typing import cast

import numpy as np

from admit_cli.fitting.evidence import Priors, gain, independent_gain
from admit_cli.fitting.objective import log_loss
from admit_cli.learning.designs import design_of
from admit_cli.learning.learnt import starting_point
from admit_cli.learning.solution import Solution
from admit_cli.model.arrowhead import invert
from admit_cli.model.logistic import Losses
from admit_cli.model.terms import PAIRS, Basis, Gap, Levels, Term
from admit_cli.model.transform import Transform
from admit_cli.preparing.applicants import Applicants
from admit_cli.preparing.bases import Spread
from admit_cli.support.arrays import Indices

MOST_PAIRS, SHORTLIST = 10, 20
MOST_COLUMNS = 40
PAIR_LEVELS = 8
FINE_FROM = 2_000  # Applicants. From here a number gives a pair six ramps, not four.


def best_pairs(found: Solution, spreads: Mapping[str, Spread]) -> list[Term]:
    """Those whose gain in log evidence, by the score test, exceeds log(number of pairs) + 1."""
    applicants, transform = found.applicants, found.transform
    count = 6 if applicants.seen.count() >= FINE_FROM else 4
    bases: list[Basis] = [s.ramps(count) for s in spreads.values() if len(s.values) > 1]
    bases += [
        basis
        for term in transform.dense
        if isinstance(basis := term.factors[0], Gap | Levels) and basis.width <= PAIR_LEVELS
    ]
    bases = bases[:MOST_COLUMNS]
    candidates = [(a, b) for a, b in combinations(bases, 2) if a.column != b.column]
    if not candidates:
        return []
    bar = math.log(len(candidates)) + 1
    rough = _rough_gains(found, bases)
    shortlist = sorted(candidates, key=lambda pair: -rough[pair])[:SHORTLIST]
    terms = [Term(pair, PAIRS) for pair in shortlist if rough[pair] > bar / 4]
    return _greedy(found, applicants, terms, bar) if terms else []


def _rough_gains(found: Solution, bases: list[Basis]) -> dict[tuple[Basis, Basis], float]:
    """As if no pair overlapped the model, nor any of its terms another."""
    seen, transform = found.applicants.seen, Transform(tuple(Term((basis,)) for basis in bases))
    losses = Losses.of(found.transform.encode(seen.values).times(found.fit.theta), seen.outcomes)
    scale = 1 / cast(Priors, found.priors).dispersion
    residual, curvature = seen.weigh(losses.residual) * scale, seen.weigh(losses.curvature) * scale
    numbers = transform.encode(seen.values).numbers
    numbers -= (numbers @ curvature / curvature.sum())[:, None]
    scores, squares = (numbers * residual) @ numbers.T, numbers**2
    information = (squares * curvature) @ squares.T
    spans = {
        term.factors[0]: slice(span.start - 1, span.stop - 1) for term, span in transform.spans
    }
    return {
        (a, b): float(
            independent_gain(*(m[spans[a], spans[b]].ravel() for m in (scores, information)))
        )
        for a, b in combinations(bases, 2)
    }


def _greedy(found: Solution, applicants: Applicants, terms: list[Term], bar: float) -> list[Term]:
    """Take the best, let it explain what it can of the others, and go on."""
    wider = replace(found.transform, dense=(*found.transform.dense, *terms))
    priors, theta = starting_point(wider, found)
    spans = {term: span for term, span in wider.spans if term in terms}
    is_new = wider.per_coefficient(lambda term: term in spans, 0) > 0
    ridge = np.zeros(wider.width)
    ridge[~is_new] = found.ridge
    point = log_loss(design_of(applicants, wider), ridge)(theta, True)
    information = point.hessian.eliminated()[0] / priors.dispersion
    scores = point.gradient[: wider.border] / priors.dispersion * is_new[: wider.border]

    def eliminate(part: slice | Indices, ridge: float) -> None:
        nonlocal information, scores
        block = information[part][:, part]
        share = information[:, part] @ invert(block + ridge * np.eye(len(block)))
        information, scores = information - share @ information[part], scores - share @ scores[part]

    eliminate(np.flatnonzero(~is_new[: wider.border]), 0)
    chosen: list[Term] = []
    while spans and len(chosen) < MOST_PAIRS:
        gains = {term: gain(scores[span], information[span, span]) for term, span in spans.items()}
        best = max(gains, key=lambda term: float(gains[term]))
        if gains[best] <= bar:
            break
        chosen.append(best)
        eliminate(spans.pop(best), 1)
    return chosen
