"""Stop for values that stand apart and decide the fit: most likely typos, or codes for a gap."""

import math
import re
from collections.abc import Iterator
from itertools import chain
from typing import NamedTuple

import numpy as np

from admit_cli.fitting.design import Block, Design
from admit_cli.fitting.fit import fit
from admit_cli.learning.designs import design_of
from admit_cli.model.logistic import sigmoid
from admit_cli.model.schema import NumberColumn
from admit_cli.model.transform import Transform
from admit_cli.model.values import spelled
from admit_cli.preparing.applicants import Applicants
from admit_cli.preparing.observations import Observations
from admit_cli.support.arrays import Array, Floats, Mask, take_lines
from admit_cli.support.notices import Refusal, option
from admit_cli.support.phrases import listing, number
from admit_cli.support.sampling import SAMPLE_ROWS

# A value is far out when the gap before it is this many times the spread of the rest,
# and no more than this share of the rows lie beyond that gap.
GAPS_AND_SHARES = ((2, 0.05), (8, 0.3))
# A repeated value needs only this gap, at any share, but must also be off the column's trend.
CODE_GAP, MOST_CODES = 0.4, 3
UNDONE = 0.8  # The share of the trend, past the edge of the rest, that it must fail to follow.
_CODE = re.compile(r"0|-\d+|[789]+|10+")  # Others, such as 15 years after 7 and 10, are real.
DECISIVE = 0.02  # The mean change in the other applicants' chances.


class Apart(NamedTuple):
    """The values at one end of a column that stand apart from the rest."""

    column: str
    side: int  # 1 for the top, -1 for the bottom.
    edge: float  # The last of the rest.
    is_far: bool

    def marks(self, seen: Observations) -> Mask:
        values = seen.values[self.column]
        return np.asarray(values > self.edge if self.side > 0 else values < self.edge)


def refuse_decisive_outliers(applicants: Applicants, transform: Transform) -> None:
    ends = [
        end
        for name, column in applicants.schema.numbers.items()
        for end in _ends_apart(applicants.seen.values[name], applicants.samples[name], column)
    ]
    transform = transform.rescaled(applicants.robust)
    sample = applicants.thinned(SAMPLE_ROWS) if ends else applicants
    suspects = [end for end in ends if end.is_far or _is_off_trend(sample, end)]
    if not suspects or (shift := _shift(applicants, transform, suspects)) <= DECISIVE:
        return
    causes, marks = zip(*(_described(applicants, end) for end in suspects), strict=True)
    raise Refusal(
        f"{applicants.source.label}: {' '.join(causes)} That moves the other applicants' chances "
        f"by {100 * shift:.0f} points on average. Correct any typo; add "
        f"{option('na', [*chain(*marks)])} for codes that mark a gap, or "
        f"{option('keep_outliers', True)} for real values."
    )


def _described(applicants: Applicants, end: Apart) -> tuple[str, list[str]]:
    """The cause, and what would make gaps of these values."""
    seen, name = applicants.seen, end.column
    apart, values = end.marks(seen), seen.values[name]
    where = applicants.source.where(take_lines(seen.lines, np.flatnonzero(apart)), most=5)
    wild = [spelled(value) for value in np.unique(values[apart]).tolist()]
    usual = f"{number(np.nanmin(values[~apart]))} and {number(np.nanmax(values[~apart]))}"
    marks = [f"{name}={value}" for value in wild]
    if len(wild) > MOST_CODES:
        marks = [f"{name}{'>' if end.side > 0 else '<'}{spelled(end.edge)}"]
    cause = f"{name} is {listing(wild, joiner='or', most=5)} on {where}"
    return f"{cause}, while the rest lie between {usual}.", marks


def _slight_ridge(transform: Transform) -> Floats:
    """Keeps two fits finite and comparable, separated or not."""
    return np.full(transform.width, 0.01 if transform.degree == 1 else 1)


def _shift(applicants: Applicants, transform: Transform, ends: list[Apart]) -> float:
    ordinary = ~np.logical_or.reduce([end.marks(applicants.seen) for end in ends])
    whole = design_of(applicants, transform).during("Checking far-out values")
    rest = whole.reweighted(ordinary if whole.order is None else ordinary[whole.order])
    thetas = [fit(rows, _slight_ridge(transform), "newton").theta for rows in (whole, rest)]

    def change(block: Block) -> float:
        with_them, without = (sigmoid(block.rows.times(theta)) for theta in thetas)
        return block.sum(np.abs(with_them - without))

    return rest.total(change) / max(rest.applicants, 1)


def _is_off_trend(applicants: Applicants, end: Apart) -> bool:
    """Its applicants fare like the rest, and clearly not as the column's trend would have them.

    A real zero lies on the trend, or beyond it.
    """
    seen, linear = applicants.seen, applicants.robust[end.column]
    given = seen.take(np.flatnonzero(~np.isnan(seen.values[end.column])))
    apart, beyond = end.marks(given), (given.values[end.column] - end.edge) / linear.scale
    codes = [spelled(value) for value in np.unique(given.values[end.column][apart]).tolist()]
    if not all(map(_CODE.fullmatch, codes)):
        return False
    design = Design.from_matrix(
        np.column_stack([np.ones(len(apart)), beyond, apart]), given.outcomes, given.weights
    )
    found = fit(design, np.full(3, 0.01))
    _, slope, step = found.theta
    # From further off than the rest is wide, such rows would set the slope whatever it is.
    is_remote = abs(beyond[apart].mean()) > np.ptp(beyond[~apart])
    is_clear = is_remote or abs(step) > 2 * math.sqrt(found.covariance.diagonal()[2])
    return bool(is_clear and -step / (slope * beyond[apart].mean()) > UNDONE)


def _ends_apart(values: Array, sample: Floats, column: NumberColumn) -> Iterator[Apart]:
    # The column's own extremes join in, since a sample will miss a lone value.
    sample = np.concatenate([[column.low], sample[1:-1], [column.high]])
    for side, ordered in (1, sample), (-1, -sample[::-1]):
        for find in _edge_before_far_values, _edge_before_codes:
            if (edge := find(ordered)) is not None:
                # A sample's last ordinary value need not be the column's.
                middle = (edge + ordered[ordered.searchsorted(edge, "right")]) / 2
                signed = values * float(side)
                last = side * signed[signed < middle].max()
                yield Apart(column.name, side, float(last), find is _edge_before_far_values)
                break


def _edge_before_far_values(ordered: Floats) -> float | None:
    size = len(ordered)
    spreads, gaps = ordered[:-1] - ordered[size // 10], np.diff(ordered)
    for cliff in np.flatnonzero((gaps > 2 * spreads) & (spreads > 0) & (size > 5)).tolist():
        beyond = size - 1 - cliff
        if any(
            gaps[cliff] > times * spreads[cliff] and beyond <= max(share * size, 1)
            for times, share in GAPS_AND_SHARES
        ):
            return float(ordered[cliff])
    return None


def _edge_before_codes(ordered: Floats) -> float | None:
    rest, edge = ordered, None
    for _ in range(MOST_CODES):
        before = rest[: rest.searchsorted(rest[-1])]
        if len(rest) - len(before) < 2 or not len(before):
            break
        bulk = before[len(before) // 20 : len(before) - len(before) // 20]
        steps, gap = np.diff(bulk), rest[-1] - before[-1]
        if np.count_nonzero(steps) > 1 and gap > max(CODE_GAP * np.ptp(bulk), 1.5 * steps.max()):
            edge = float(before[-1])
        rest = before
    return edge
