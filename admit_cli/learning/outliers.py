"""Stop for a value that is both far out and decisive: most likely a typo, or a code for a gap."""

import numpy as np

from admit_cli.fitting.design import Block
from admit_cli.fitting.fit import fit
from admit_cli.learning.designs import design_of
from admit_cli.model.logistic import sigmoid
from admit_cli.model.schema import NumberColumn
from admit_cli.model.transform import Transform
from admit_cli.model.values import spelled
from admit_cli.preparing.applicants import Applicants
from admit_cli.support.arrays import Array, take_lines
from admit_cli.support.notices import Refusal, option
from admit_cli.support.phrases import listing, number

# A value is far out when the gap before it is this many times the spread of the rest,
# and no more than this share of the rows lie beyond that gap.
GAPS_AND_SHARES = ((2, 0.05), (8, 0.3))
# Or it is 0 or less, and this many standard deviations below the rest.
ZERO_DEVIATIONS = 4.5
# The mean change in the other applicants' chances that makes it decisive.
DECISIVE = 0.02


def refuse_decisive_outliers(applicants: Applicants, transform: Transform) -> None:
    far, seen = {}, applicants.seen
    for name, column in applicants.schema.numbers.items():
        low, high = _fences(applicants.samples[name], column)
        if column.low < low or column.high > high:
            far[name] = (seen.values[name] < low) | (seen.values[name] > high)
    if not far:
        return
    ordinary = ~np.logical_or.reduce(list(far.values()))
    whole = design_of(applicants, transform.rescaled(applicants.robust))
    whole = whole.during("Checking far-out values")
    rest = whole.reweighted(ordinary if whole.order is None else ordinary[whole.order])
    # A slight ridge keeps both fits finite and comparable, separated or not.
    ridge = np.full(whole.width, 0.01 if transform.degree == 1 else 1)
    with_them, without = fit(whole, ridge).theta, fit(rest, ridge).theta

    def change(block: Block) -> float:
        chances = [sigmoid(block.rows.times(theta)) for theta in (with_them, without)]
        return block.sum(np.abs(chances[0] - chances[1]))

    shift = rest.total(change) / max(rest.applicants, 1)
    if shift <= DECISIVE:
        return
    moved = {
        name: abs(with_them[i] - without[i])
        for i, name in transform.names(applicants.schema).items()
    }
    name = max(far, key=lambda name: moved.get(name, 0))
    values, source = seen.values[name], applicants.source
    where = source.where(take_lines(seen.lines, np.flatnonzero(far[name])))
    wild = [spelled(value) for value in np.unique(values[far[name]]).tolist()]
    usual = values[~far[name]]
    raise Refusal(
        f"{source.label}, {where}: {name} is {listing(wild)}, while the rest lie between "
        f"{number(np.nanmin(usual))} and {number(np.nanmax(usual))}. That moves the other "
        f"applicants' chances by {100 * shift:.0f} points on average. Correct it, add "
        f"{option('na', wild[:5])} if it marks a gap, or add {option('keep_outliers', True)} if "
        "it is real."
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
