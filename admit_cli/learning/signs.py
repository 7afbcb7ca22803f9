"""What a straight fit's residuals say, at a glance, about curves, pairs and own slopes."""

import math
from typing import NamedTuple

import numpy as np

from admit_cli.learning.solution import Solution
from admit_cli.model.logistic import Losses
from admit_cli.preparing.applicants import Applicants
from admit_cli.support.arrays import Array

BINS = 12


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

    def by_level(codes: Array, factor: Array | float = 1) -> tuple[float, int]:
        scores, information = (
            np.bincount(codes, v) for v in (residual * factor, curvature * factor**2)
        )
        return _chi_squared(scores, information)

    bends, numbers = {}, np.clip(rows.numbers, -4, 4)
    numbers -= (numbers @ curvature / curvature.sum())[:, None]
    for name in transform.linears:
        sample = trial.samples[name]
        cuts = sample[np.arange(1, BINS) * len(sample) // BINS]
        bends[name] = by_level(cuts.searchsorted(seen.values[name]))
    families = [tuple(np.sum([*bends.values(), (0, 0)], axis=0))]
    for lead in [name for name in strongest if name in trial.schema.categories][:1]:
        codes = seen.values[lead].astype(np.intp)
        weights = np.maximum(np.bincount(codes, curvature), 1e-12)
        within = (
            row - (np.bincount(codes, curvature * row) / weights)[codes]
            for row in numbers[:MOST_SLOPES]
        )
        families.append(tuple(np.sum([(0, 0), *(by_level(codes, row) for row in within)], axis=0)))
    pairs = np.triu_indices(len(numbers), 1)
    squares = numbers**2
    products = ((numbers * residual) @ numbers.T)[pairs], ((squares * curvature) @ squares.T)[pairs]
    excess = sum(max(0, chi - freedom - 2 * math.sqrt(2 * freedom)) for chi, freedom in families)
    # Products of correlated columns rise and fall together, so their sum strays further by luck.
    chi, freedom = _chi_squared(*products)
    overlaps = (numbers * curvature) @ numbers.T
    lengths = np.sqrt(np.maximum(overlaps.diagonal(), 1e-300))
    tangle = ((overlaps / np.outer(lengths, lengths)) ** 2).sum() / max(len(numbers), 1)
    excess += max(0, chi - freedom - 2 * tangle * math.sqrt(2 * freedom))
    gain = excess / 2 / float(seen.weigh(losses.loss).sum() + 1e-300)
    return Signs(strongest, {name: chi - freedom for name, (chi, freedom) in bends.items()}, gain)


MOST_SLOPES = 12


def _chi_squared(scores: Array, information: Array) -> tuple[float, int]:
    known = information > 1e-9
    return float((scores[known] ** 2 / information[known]).sum()), int(known.sum())
