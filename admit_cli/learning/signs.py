"""What a straight fit's residuals say, at a glance, about curves, pairs and own slopes."""

import math
from typing import NamedTuple

import numpy as np

from admit_cli.learning.solution import Solution
from admit_cli.model.logistic import Losses
from admit_cli.model.terms import YEARS
from admit_cli.preparing.applicants import Applicants
from admit_cli.support.arrays import Array, Floats
from admit_cli.support.threads import ordered_map

BINS, MOST_SLOPES = 12, 12


class Signs(NamedTuple):
    strongest: list[str]  # The columns, by how much they move the log-odds.
    bends: dict[str, float]  # For each number, χ² beyond its degrees of freedom.
    gain: float  # About the share of the log loss that a smooth model could remove.


def signs_of(line: Solution, trial: Applicants) -> Signs:
    seen, transform = trial.seen, line.transform
    rows = transform.encode(seen.values)
    sizes = dict.fromkeys(transform.columns, 0.0)
    shares = transform.by_term(rows, line.fit.theta)
    for term, share in zip(transform.terms, shares, strict=True):
        centred = share - np.average(share, weights=seen.weights)
        sizes[transform.columns_of(term)[0]] += float(seen.weigh(centred) @ centred)
    strongest = sorted(sizes, key=lambda name: (-sizes[name], name))
    losses = Losses.of(line.fit.theta[0] + sum(shares), seen.outcomes)
    residual, curvature = seen.weigh(losses.residual), seen.weigh(losses.curvature)
    if trial.schema.outcome.is_chance:
        curvature = curvature * (residual @ losses.residual) / curvature.sum()

    def by_level(codes: Array, factor: Array | float = 1) -> Floats:
        scores, information = (
            np.bincount(codes, v) for v in (residual * factor, curvature * factor**2)
        )
        return _chi_squared(scores, information)

    # No curve, pair or own slope is made of the years' steps.
    may_bend = transform.per_coefficient(lambda term: term.group != YEARS, 0)[rows.numeric] > 0
    bends, numbers = {}, rows.numbers.compress(may_bend, 0)
    numbers = numbers.clip(-4, 4, out=numbers).astype(np.float32)  # Enough for a glance.
    unit = curvature.sum()  # Large weights would overflow in single precision.
    pulls, portions = ((by_row / unit).astype(np.float32) for by_row in (residual, curvature))
    numbers -= (numbers @ portions)[:, None]
    for name in transform.linears:
        sample = trial.samples[name]
        cuts = sample[np.arange(1, BINS) * len(sample) // BINS]
        bends[name] = by_level((~(seen.values[name] <= cuts[:, None])).sum(axis=0, dtype=np.uint8))
    families = [np.concatenate([[], *bends.values()])]
    for lead in [name for name in strongest if name in trial.schema.categories][:1]:
        codes = seen.values[lead].astype(np.intp)
        weights = np.maximum(np.bincount(codes, curvature), 1e-12)
        within = (
            row - (np.bincount(codes, curvature * row) / weights)[codes]
            for row in numbers[:MOST_SLOPES]
        )
        families.append(np.concatenate([[], *(by_level(codes, row) for row in within)]))
    # Products of correlated columns rise and fall together, so they are summed only decorrelated.
    sizes_by_axis, axes = np.linalg.eigh((numbers * portions) @ numbers.T)
    apart = (axes / np.sqrt(sizes_by_axis + 0.01)) @ axes.T @ numbers
    singly, together = ordered_map(lambda x: _by_pair(x, pulls, portions, unit), [numbers, apart])
    best_pair = singly.max(initial=0) - 2 * math.log(len(singly) + 1) - 4
    excess = sum(map(_beyond_luck, families)) + max(_beyond_luck(together), best_pair)
    gain = excess / 2 / float(seen.weigh(losses.loss).sum() + 1e-300)
    return Signs(strongest, {name: float((chi - 1).sum()) for name, chi in bends.items()}, gain)


def _by_pair(numbers: Array, residual: Array, curvature: Array, unit: float) -> Floats:
    """`residual` and `curvature` come divided by `unit`."""
    pairs, rooted = np.triu_indices(len(numbers), 1), numbers * np.sqrt(curvature)
    rooted *= numbers
    scores, information = (numbers * residual) @ numbers.T, rooted @ rooted.T
    return _chi_squared(unit * scores[pairs].astype(float), unit * information[pairs].astype(float))


def _chi_squared(scores: Array, information: Array) -> Floats:
    """One for each degree of freedom."""
    known = information > 1e-9
    return np.asarray(scores[known] ** 2 / information[known])


def _beyond_luck(chi: Floats) -> float:
    return max(0, float(chi.sum()) - len(chi) - 2 * math.sqrt(2 * len(chi)))
