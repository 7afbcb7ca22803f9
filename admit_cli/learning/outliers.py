"""Stop for values that stand apart and decide the fit: most likely typos, or codes for a gap."""

import math
import re
from dataclasses import replace
from itertools import chain
from typing import NamedTuple

import numpy as np

from admit_cli.fitting.design import Block, Design
from admit_cli.fitting.fit import fit
from admit_cli.learning.designs import design_of
from admit_cli.model.logistic import sigmoid
from admit_cli.model.schema import SMALLEST_GROUP, NumberColumn
from admit_cli.model.terms import Linear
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
CODE_GAP, MOST_CODES = 0.4, 6
REMOTE = 3  # From this many spreads away, a repeated value other than 0 needs no test of the trend.
_CODE = re.compile(r"[01]|-\d+|[789]+")  # Within one spread, others are real: 15 after 7, 10.
UNDONE = 0.8  # The share of the trend, past the edge of the rest, that it must fail to follow.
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
    _refuse_a_stray_year(applicants)
    ends = [
        end
        for name, column in applicants.schema.numbers.items()
        for end in _ends_apart(applicants.seen.values[name], applicants.samples[name], column)
    ]
    if not ends:
        return
    transform = transform.rescaled(_scaled_by_the_rest(applicants, ends))
    sample = applicants.thinned(SAMPLE_ROWS)
    suspects = [end for end in ends if end.is_far or _is_off_trend(sample, end, ends)]
    if not suspects or (shift := _shift(applicants, transform, suspects)) <= DECISIVE:
        return
    causes, marks = zip(*(_described(applicants, end, suspects) for end in suspects), strict=True)
    raise Refusal(
        f"{applicants.source.label}: {' '.join(causes)} That moves the other applicants' chances "
        f"by {100 * shift:.0f} points on average. Correct any typo; add "
        f"{option('na', [*chain(*marks)])} for codes that mark a gap, or "
        f"{option('keep_outliers', True)} for real values."
    )


def _refuse_a_stray_year(applicants: Applicants) -> None:
    """Answers are for the year after the last, so a typo there would move them all."""
    if not (year := applicants.schema.year) or len(year.years) < 2:
        return
    *steps, last_step = np.diff(year.years)
    seen = applicants.seen
    is_last = seen.values[year.name] == year.years[-1]
    if last_step > max(steps, default=1) and seen.count(is_last) < SMALLEST_GROUP:
        where = applicants.source.where(take_lines(seen.lines, np.flatnonzero(is_last)))
        raise Refusal(
            f"{applicants.source.label}: {year.name} is {year.years[-1]} on {where}, while the "
            f"rest end in {year.years[-2]}. Correct it, or add {option('keep_outliers', True)} if "
            f"it is real."
        )


def _scaled_by_the_rest(applicants: Applicants, ends: list[Apart]) -> dict[str, Linear]:
    """A code that most rows have would set even the median and the robust scale."""
    linears = dict(applicants.robust)
    for end in ends:
        rest = applicants.seen.values[end.column][_ordinary(applicants.seen, end.column, ends)]
        scale = float(np.ptp(rest.astype(np.float64))) / 4 or 1.0
        linears[end.column] = replace(linears[end.column], centre=end.edge, scale=scale)
    return linears


def _ordinary(seen: Observations, column: str, ends: list[Apart]) -> Mask:
    apart = [end.marks(seen) for end in ends if end.column == column]
    return np.asarray(~np.logical_or.reduce([np.isnan(seen.values[column]), *apart]))


def _described(applicants: Applicants, end: Apart, ends: list[Apart]) -> tuple[str, list[str]]:
    """The cause, and what would make gaps of these values."""
    seen, name = applicants.seen, end.column
    apart, values = end.marks(seen), seen.values[name]
    where = applicants.source.where(take_lines(seen.lines, np.flatnonzero(apart)), most=5)
    wild = [spelled(value) for value in np.unique(values[apart]).tolist()]
    rest = values[_ordinary(seen, name, ends)]
    usual = f"{number(rest.min())} and {number(rest.max())}"
    marks = [f"{name}={value}" for value in wild]
    if len(wild) > 3:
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


def _is_off_trend(applicants: Applicants, end: Apart, ends: list[Apart]) -> bool:
    """Its applicants fare like the rest, and clearly not as the column's trend would have them.

    A real zero lies on the trend, or beyond it.
    """
    seen = applicants.seen
    given = seen.take(np.flatnonzero(_ordinary(seen, end.column, ends) | end.marks(seen)))
    apart, beyond = end.marks(given), given.values[end.column] - end.edge
    codes = [spelled(value) for value in np.unique(given.values[end.column][apart]).tolist()]
    if apart.all() or not apart.any():
        return False
    if abs(beyond[apart].mean()) < np.ptp(beyond[~apart]) and not all(map(_CODE.fullmatch, codes)):
        return False
    beyond = beyond / (beyond[~apart].std() or 1)
    design = Design.from_matrix(
        np.column_stack([np.ones(len(apart)), beyond, apart]), given.outcomes, given.weights
    )
    found = fit(design, np.full(3, 0.01))
    _, slope, step = found.theta
    is_clear = abs(step) > 2 * math.sqrt(found.covariance.diagonal()[2])
    return bool(is_clear and -step / (slope * beyond[apart].mean()) > UNDONE)


def _edge_before_far_values(ordered: Floats) -> float | None:
    size = len(ordered)
    if size <= 5:
        return None
    base, least_gap = ordered[size // 10], min(times for times, _ in GAPS_AND_SHARES)
    most_beyond = max(math.ceil(share * size) for _, share in GAPS_AND_SHARES)
    # Only a value high in rank, yet low in the range, has room for such a gap after it.
    first = size - 1 - most_beyond
    some = ordered[first : ordered.searchsorted(base + (ordered[-1] - base) / least_gap) + 1]
    spreads, gaps = some[:-1] - base, np.diff(some)
    for cliff in np.flatnonzero((gaps > least_gap * spreads) & (spreads > 0)).tolist():
        beyond = size - 1 - first - cliff
        if any(
            gaps[cliff] > times * spreads[cliff] and beyond <= max(share * size, 1)
            for times, share in GAPS_AND_SHARES
        ):
            return float(some[cliff])
    return None


def _ends_apart(values: Array, sample: Floats, column: NumberColumn) -> list[Apart]:
    # The column's own extremes join in, since a sample will miss a lone value.
    rest, ends = np.concatenate([[column.low], sample[1:-1], [column.high]]), dict[int, Apart]()
    for side in 1, -1, 1:  # Codes at one end can hide those at the other.
        ordered = rest if side > 0 else -rest[::-1]
        far = _edge_before_far_values(ordered)
        edge, is_far = _edge_before_codes(ordered) if far is None else (far, True)
        if edge is not None:
            # A sample's last ordinary value need not be the column's.
            middle = (edge + ordered[ordered.searchsorted(edge, "right")]) / 2
            signed = values * float(side)
            last = side * float(signed[signed < middle].max())
            ends.setdefault(side, Apart(column.name, side, last, is_far))
            rest = rest[side * rest < middle]
        elif side < 0:
            break
    return list(ends.values())


def _edge_before_codes(ordered: Floats) -> tuple[float | None, bool]:
    """The last ordinary value, if repeated ones lie apart from it; and whether they are remote."""
    rest = ordered
    for _ in range(MOST_CODES):
        before = rest[: rest.searchsorted(rest[-1])]
        if len(rest) - len(before) < 2 or not len(before):
            break
        bulk = before[len(before) // 20 : len(before) - len(before) // 20]
        steps, gap, spread = np.diff(bulk), rest[-1] - before[-1], np.ptp(bulk)
        if spread and rest[-1] and gap > REMOTE * np.ptp(before):
            return float(before[-1]), True
        if np.count_nonzero(steps) > 1 and gap > max(CODE_GAP * spread, 1.5 * steps.max()):
            return float(before[-1]), False
        rest = before
    return None, False
