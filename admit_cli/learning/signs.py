"""What a straight fit's residuals say, at a glance, about curves, pairs and own slopes."""

import math
from itertools import compress
from typing import NamedTuple

import numpy as np

from admit_cli.learning.solution import Solution
from admit_cli.model.logistic import Losses
from admit_cli.model.terms import YEARS
from admit_cli.preparing.applicants import Applicants
from admit_cli.support.arrays import Array, Floats, Indices
from admit_cli.support.threads import ordered_map

BINS, MOST_SLOPES = 12, 12
BLOCK_ROWS = 5_000


class Signs(NamedTuple):
    strongest: list[str]  # The columns, by how much they move the log-odds.
    bends: dict[str, float]  # For each number, χ² beyond its degrees of freedom.
    gain: float  # About the share of the log loss that a smooth model could remove.


def signs_of(line: Solution, trial: Applicants) -> Signs:
    seen, transform = trial.seen, line.transform
    rows = transform.encode(seen.values)
    sizes = dict.fromkeys(transform.columns, 0.0)
    for term, share in zip(transform.terms, transform.by_term(rows, line.fit.theta), strict=True):
        centred = share - np.average(share, weights=seen.weights)
        sizes[transform.columns_of(term)[0]] += float(seen.weigh(centred) @ centred)
    strongest = sorted(sizes, key=lambda name: (-sizes[name], name))
    losses = Losses.of(rows.times(line.fit.theta), seen.outcomes)
    residual, curvature = seen.weigh(losses.residual), seen.weigh(losses.curvature)
    if trial.schema.outcome.is_chance:
        curvature = curvature * (residual @ losses.residual) / curvature.sum()

    # No curve, pair or own slope is made of the years' steps.
    may_bend = transform.per_coefficient(lambda term: term.group != YEARS, 0)[rows.numeric] > 0
    numbers = np.empty((may_bend.sum(), rows.height), np.float32)  # Enough for a glance.
    for row, out in zip(compress(rows.numbers, may_bend), numbers, strict=True):
        row.clip(-4, 4, out)
    unit = curvature.sum()  # Large weights would overflow in single precision.
    pulls, portions = ((by_row / unit).astype(np.float32) for by_row in (residual, curvature))
    numbers -= (numbers @ portions)[:, None]
    bends = {}
    for name in transform.linears:
        sample = trial.samples[name]
        cuts = sample[np.arange(1, BINS) * len(sample) // BINS]
        above = (seen.values[name] <= cuts[:, None]).view(np.uint8).sum(axis=0, dtype=np.uint8)
        bends[name] = _by_level(above.astype(np.intp), residual, curvature)
    families = [np.concatenate([[], *bends.values()])]
    for lead in [name for name in strongest if name in trial.schema.categories][:1]:
        codes = seen.values[lead].astype(np.intp)
        weights = np.maximum(np.bincount(codes, curvature), 1e-12)
        within = (
            row - (np.bincount(codes, curvature * row) / weights)[codes]
            for row in numbers[:MOST_SLOPES]
        )
        slopes = (_by_level(codes, residual * row, curvature * row**2) for row in within)
        families.append(np.concatenate([[], *slopes]))
    singly, together = _by_pair(numbers, pulls, portions, unit)
    best_pair = singly.max(initial=0) - 2 * math.log(len(singly) + 1) - 4
    excess = sum(map(_beyond_luck, families)) + max(_beyond_luck(together), best_pair)
    gain = excess / 2 / float(seen.weigh(losses.loss).sum() + 1e-300)
    return Signs(strongest, {name: float((chi - 1).sum()) for name, chi in bends.items()}, gain)


def _by_level(codes: Indices, residual: Floats, curvature: Floats) -> Floats:
    return _chi_squared(np.bincount(codes, residual), np.bincount(codes, curvature))


def _by_pair(numbers: Array, residual: Array, curvature: Array, unit: float) -> list[Floats]:
    """χ² for each product of two numbers, and again with the numbers decorrelated.

    Products of correlated columns rise and fall together, so only the second may be summed.
    `residual` and `curvature` come divided by `unit`.
    """
    blocks = [slice(start, start + BLOCK_ROWS) for start in range(0, len(residual), BLOCK_ROWS)]

    def square(values: Array, rows: slice) -> Array:
        rooted = values * np.sqrt(curvature[rows])
        return np.asarray(rooted @ rooted.T)

    sizes, axes = np.linalg.eigh(sum(ordered_map(lambda r: square(numbers[:, r], r), blocks)))
    decorrelating = (axes / np.sqrt(sizes + 0.01)) @ axes.T

    def sums(rows: slice) -> Floats:
        both = numbers[:, rows], decorrelating @ numbers[:, rows]
        return np.array([[(x * residual[rows]) @ x.T, square(x * x, rows)] for x in both], float)

    first, second = np.triu_indices(len(numbers), 1)
    totals = unit * np.asarray(sum(ordered_map(sums, blocks)))[..., first, second]
    return [_chi_squared(scores, information) for scores, information in totals]


def _chi_squared(scores: Array, information: Array) -> Floats:
    """One for each degree of freedom."""
    known = information > 1e-9
    return np.asarray(scores[known] ** 2 / information[known])


def _beyond_luck(chi: Floats) -> float:
    return max(0, float(chi.sum()) - len(chi) - 2 * math.sqrt(2 * len(chi)))
