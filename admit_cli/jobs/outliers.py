"""Stop for a value that is both far out and decisive: most likely a typo, or a code for a gap."""

from dataclasses import replace
from typing import Any

import numpy as np

from admit_cli.arrays import Array
from admit_cli.errors import Refusal
from admit_cli.fitting.design import Block
from admit_cli.fitting.fit import fit
from admit_cli.jobs.terms import Features
from admit_cli.model.logistic import sigmoid
from admit_cli.model.transform import NumberColumn, Transform
from admit_cli.model.values import spelled
from admit_cli.phrases import listing, number, option
from admit_cli.progress import Progress

# A value is far out when the gap before it is this many times the spread of the rest,
# and no more than this share of the rows lie beyond that gap.
GAPS_AND_SHARES = ((2, 0.05), (8, 0.3))
# Or it is 0 or less, and this many standard deviations below the rest.
ZERO_DEVIATIONS = 4.5
# The mean change in the other applicants' chances that makes it decisive.
DECISIVE = 0.02


def refuse_decisive_outliers(features: Features, transform: Transform, progress: Progress) -> None:
    far = {}
    for name, column in transform.numbers.items():
        low, high = _fences(features.samples[name], column)
        if column.low < low or column.high > high:
            far[name] = (features.values[name] < low) | (features.values[name] > high)
    if not far:
        return
    ordinary = ~np.logical_or.reduce(list(far.values()))
    scaled = features.robust(transform.terms)
    whole = features.design(scaled, progress).during("Checking far-out values")
    rest = replace(whole, weights=ordinary if whole.weights is None else ordinary * whole.weights)
    # A slight ridge keeps both fits finite and comparable, separated or not.
    ridge = np.full(whole.width, 0.01 if transform.degree == 1 else 1)
    with_them, without = fit(whole, ridge).theta, fit(rest, ridge).theta

    def change(block: Block) -> tuple[Any, ...]:
        chances = [sigmoid(block.rows.times(theta)) for theta in (with_them, without)]
        return (block.sum(np.abs(chances[0] - chances[1])),)

    shift = rest.total(change)[0] / max(rest.applicants, 1)
    if shift <= DECISIVE:
        return
    moved = dict(zip(scaled.term_names, np.abs(with_them - without), strict=True))
    name = max(far, key=lambda name: moved.get(name, 0))
    values, applicants = features.values[name], features.applicants
    wild = [spelled(value) for value in np.unique(values[far[name]]).tolist()]
    usual = values[~far[name]]
    raise Refusal(
        f"{applicants.label}, {applicants.lines.listed(far[name])}: {name} is {listing(wild)}, "
        f"while the rest lie between {number(np.nanmin(usual))} and {number(np.nanmax(usual))}. "
        f"That moves the other applicants' chances by {100 * shift:.0f} points on average. "
        f"Correct it, add {' '.join(option('--na', value) for value in wild[:5])} if it marks a "
        "gap, or add --keep-outliers if it is real."
    )


def _fences(sample: Array, column: NumberColumn) -> tuple[float, float]:
    # The column's own extremes join in, since a sample will miss a lone value.
    sample = np.concatenate([[column.low], sample[1:-1], [column.high]])
    return max(-_upper_fence(-sample[::-1]), _zero_fence(sample)), _upper_fence(sample)


def _zero_fence(ordered: Array) -> float:
    """0 and -1 often stand for "none" among scores that come nowhere near them."""
    if ordered[0] > 0:
        return -np.inf
    scores = ordered[np.searchsorted(ordered, 0, "right") :]
    if len(scores) < 0.7 * len(ordered) or len(np.unique(scores[:: len(scores) // 100 + 1])) < 10:
        return -np.inf
    is_apart = scores.mean() > ZERO_DEVIATIONS * scores.std() and scores[0] > scores.std()
    return float(scores[0] / 2) if is_apart else -np.inf


def _upper_fence(ordered: Array) -> float:
    size = len(ordered)
    spreads, gaps = ordered[:-1] - ordered[size // 10], np.diff(ordered)
    cliffs = np.flatnonzero((gaps > 2 * spreads) & (spreads > 0) & (size > 5))
    for cliff in cliffs.tolist():
        beyond = size - 1 - cliff
        if any(
            gaps[cliff] > times * spreads[cliff] and beyond <= max(share * size, 1)
            for times, share in GAPS_AND_SHARES
        ):
            return float(ordered[cliff] + 2 * spreads[cliff])
    return np.inf
