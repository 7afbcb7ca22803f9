"""X'WX for a block of rows."""

from itertools import combinations
from typing import NamedTuple

import numpy as np

from admit_cli.model.arrowhead import Arm, Hessian
from admit_cli.model.own import Own
from admit_cli.model.rows import Rows
from admit_cli.support.arrays import Floats, Indices


def gram(rows: Rows, weights: Floats, is_part: bool = False) -> Hessian:
    """The products are as precise as the weights: single precision is twice as quick.

    A part, which is only to be added to a whole, spans just the levels that these rows have.
    """
    numeric, own = rows.numeric, rows.own
    # Beside many numbers, a few levels are quicker as numbers too than by counting.
    if 0 < rows.border - numeric.stop <= len(rows.written) // 2:
        return gram(_with_levels_as_numbers(rows), weights, is_part)
    roots, count = np.sqrt(weights), len(rows.written)
    with_ones = np.empty((1 + count + (len(own.numbers) if own else 0), rows.height), roots.dtype)
    with_ones[0], rooted = roots, with_ones[1:]
    rows.write_weighted(roots, rooted)
    border = _counted(rows, weights, rooted[:count], roots)
    if not own:
        square = np.dot(with_ones, with_ones.T)  # Half the work of other products.
        border[numeric, numeric] = square[1:, 1:]
        border[0, numeric] = border[numeric, 0] = square[0, 1:]
        return Hessian(border)

    border[numeric, numeric] = np.dot(rooted[:count], rooted[:count].T)
    np.multiply(own.numbers, roots, rooted[count:], dtype=roots.dtype)
    spans = _touched(own) if is_part else tuple(slice(0, len(t.codes)) for t in own.places.tiers)
    products = _by_level(own, spans, rooted)
    cells = _Cells.of(rows, own, weights, np.multiply(rooted, roots, rooted))
    shared = cells.products(np.zeros_like(cells.codes), 1, len(own.shared))[0, :, : rows.border]
    border[: numeric.start], border[:, : numeric.start] = shared, shared.T
    arms = (_arm(cells, arm, span, products[arm]) for arm, span in enumerate(spans))
    return Hessian(border, tuple(arms), spans)


def _with_levels_as_numbers(rows: Rows) -> Rows:
    is_level = rows.slots[:, None] == np.arange(rows.numeric.stop, rows.border)[:, None]
    numbers = np.concatenate([rows.numbers, is_level.any(axis=0)])
    return Rows(numbers, rows.slots[:0], rows.border, rows.own)


def _counted(rows: Rows, weights: Floats, rooted: Floats, roots: Floats) -> Floats:
    """The border's X'WX, where it involves an indexed level or only the intercept."""
    width = rows.border
    cross, totals = np.zeros((width, width)), np.zeros(width)
    for term, row in enumerate(rooted if len(rows.slots) else (), rows.numeric.start):
        weighted = row * roots
        for slots in rows.slots:
            cross[term] += np.bincount(slots, weighted, width)
    for first, second in combinations(rows.slots, 2):
        cross += np.bincount(first * width + second, weights, width**2).reshape(width, width)
    for slots in rows.slots:
        totals += np.bincount(slots, weights, width)
    counted, totals[0] = cross + cross.T, weights.sum(dtype=np.float64)
    np.fill_diagonal(counted, totals)
    counted[0] = counted[:, 0] = totals
    return counted


def _touched(own: Own) -> tuple[slice, ...]:
    places, codes = own.places, own.codes[own.cell_edges[:-1]]
    codes = codes[places.widths[codes] > 0]
    arms = (places.ranks[codes[places.arms[codes] == arm]] for arm in range(len(places.tiers)))
    return tuple(
        slice(ranks.min(), ranks.max() + 1) if len(ranks) else slice(0, 0) for ranks in arms
    )


def _by_level(own: Own, spans: tuple[slice, ...], rooted: Floats) -> list[Floats]:
    """For each arm: levels, by own numbers, by the border's numbers and then the own ones."""
    count = len(rooted) - len(own.numbers)
    widths = (max(tier.width - len(own.shared), 0) for tier in own.places.tiers)
    arms = [np.zeros((s.stop - s.start, w, count + w)) for s, w in zip(spans, widths, strict=True)]
    for rows, width, _, arm, rank in own.runs:
        both = rooted[: count + width, rows]
        arms[arm][rank - spans[arm].start] += both[count:] @ both.T
    return arms


class _Cells(NamedTuple):
    """Neighbouring rows of one level and period. To the shared terms, they are a single row."""

    rows: Rows
    own: Own
    weights: Floats
    weighted: Floats  # The border's numbers and then the own ones, by rows.
    codes: Indices
    periods: Indices
    heights: Indices
    sums: Floats  # Cells by the shared terms and then those in `weighted`.

    @classmethod
    def of(cls, rows: Rows, own: Own, weights: Floats, weighted: Floats) -> _Cells:
        starts = own.cell_edges[:-1]
        periods = own.periods[starts]
        shared = own.shared.take(periods, 1) * np.add.reduceat(weights, starts)
        # Flat, since along an axis NumPy would keep the GIL.
        places = np.add.outer(np.arange(len(weighted)) * rows.height, starts)
        by_cell = np.add.reduceat(weighted.ravel(), places.ravel()).reshape(places.shape)
        sums = np.concatenate([shared, by_cell]).T
        return cls(
            rows, own, weights, weighted, own.codes[starts], periods, np.diff(own.cell_edges), sums
        )

    def products(self, groups: Indices, count: int, terms: int) -> Floats:
        """Groups, by the first shared terms, by the border and then the own numbers.

        The cells of group `count` are left out.
        """
        rows, table = self.rows, self.own.shared[:terms]
        if terms > 1:
            groups = groups * table.shape[1] + self.periods
        else:
            table = table[:, :1]
        size, width = count * table.shape[1], rows.border + len(self.own.numbers)
        columns = np.r_[: rows.numeric.stop, rows.border : width]
        places = (groups[:, None] * width + columns).ravel()
        sums = np.bincount(places, self.sums.ravel(), size * width)[: size * width]
        sums = sums.reshape(size, width)
        if len(rows.slots):
            sums[:, rows.numeric.stop : rows.border] = self.by_slot(groups, size, self.weights)
        return np.asarray(table @ sums.reshape(count, table.shape[1], width))

    def by_slot(self, groups: Indices, count: int, weights: Floats) -> Floats:
        """The weight in each of the first groups, for each indexed level."""
        rows, size = self.rows, count * self.rows.border
        starts = np.repeat(groups * rows.border, self.heights)
        sums = sum(np.bincount(starts + slots, weights, size)[:size] for slots in rows.slots)
        return np.reshape(sums, (count, rows.border))[:, rows.numeric.stop :]


def _arm(cells: _Cells, arm: int, span: slice, by_level: Floats) -> Arm:
    rows, places, count = cells.rows, cells.own.places, span.stop - span.start
    width, numeric = places.tiers[arm].width, rows.numeric
    link, block = np.zeros((count, width, rows.border)), np.zeros((count, width, width))
    if not count:
        return Arm(link, block)
    is_here = (places.arms == arm) & (places.widths > 0)
    groups = np.where(is_here, places.ranks - span.start, count)[cells.codes]
    shared = min(width, numeric.start)
    products = cells.products(groups, count, shared)
    across = products[..., rows.border : rows.border + width - shared]
    link[:, :shared], block[:, :shared, :shared] = (
        products[..., : rows.border],
        products[..., :shared],
    )
    block[:, :shared, shared:] = across
    link[:, shared:, :shared] = block[:, shared:, :shared] = across.mT
    link[:, shared:, numeric], block[:, shared:, shared:] = np.split(
        by_level, [len(rows.written)], 2
    )
    if len(rows.slots):
        for term, weighted in zip(
            range(shared, width), cells.weighted[len(rows.written) :], strict=False
        ):
            link[:, term, numeric.stop :] = cells.by_slot(groups, count, weighted)
    return Arm(link, block)
