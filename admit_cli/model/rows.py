"""A block of the design matrix X, and the products that need it."""

from collections.abc import Callable
from itertools import combinations
from typing import NamedTuple

import numpy as np

from admit_cli.model.arrowhead import Arm, Covariance, Hessian
from admit_cli.model.own import Own
from admit_cli.support.arrays import Array, Floats, Indices


class Rows(NamedTuple):
    """Term 0 is the intercept, then come the numeric terms, the indexed levels, and the own terms.

    An indexed category is stored as the place of each row's term, with 0 for none, so that its
    share of any product is a count or a look-up. All but the own terms form the border.
    """

    numbers: Floats  # Numeric terms by rows.
    slots: Indices  # Indexed categories by rows.
    border: int
    own: Own | None = None

    @classmethod
    def from_matrix(cls, matrix: Floats) -> "Rows":
        """From rows by terms, with the intercept first."""
        return cls(matrix[:, 1:].T.copy(), np.empty((0, len(matrix)), np.intp), matrix.shape[1])

    @property
    def height(self) -> int:
        return int(self.numbers.shape[1])

    @property
    def width(self) -> int:
        return self.border + (int(self.own.places.widths.sum()) if self.own else 0)

    @property
    def numeric(self) -> slice:
        return slice(1, 1 + len(self.numbers))

    def squared_lengths(self) -> Floats:
        """Of each row, over the intercept and the numeric terms."""
        squares: Floats = np.einsum("ij,ij->j", self.numbers, self.numbers)
        return 1 + squares

    def take(self, index: slice | Array) -> "Rows":
        own = self.own and self.own.take(index)
        return Rows(self.numbers[:, index], self.slots[:, index], self.border, own)

    def matrix(self) -> Floats:
        """X itself, rows by terms."""
        matrix = np.zeros((self.height, self.width))
        matrix[:, 0] = 1
        matrix[:, self.numeric] = self.numbers.T
        matrix[np.arange(self.height), self.slots] = 1
        for run in self.own.runs if self.own else ():
            matrix[run.rows, run.terms] = run.numbers.T
        return matrix

    def times(self, theta: Floats) -> Floats:
        """Xθ."""
        product: Floats = np.dot(theta[self.numeric], self.numbers)
        product += theta[0]
        by_slot = np.concatenate([[0.0], theta[1 : self.border]])
        for slots in self.slots:
            product += by_slot.take(slots)
        if self.own:
            product += self.own.times(theta)
        return product

    def totals(self, weights: Floats) -> Floats:
        """X'w."""
        totals = np.zeros(self.width)
        totals[: self.border] = self._border_totals(weights)
        own = self.own
        if own and own.order is not None:
            own, weights = own.take(own.order), weights[own.order]
        for run in own.runs if own else ():
            totals[run.terms] = run.numbers @ weights[run.rows]
        return totals

    def _border_totals(self, weights: Floats) -> Floats:
        totals = np.zeros(self.border)
        for slots in self.slots:
            totals += np.bincount(slots, weights, self.border)
        totals[0] = weights.sum()
        totals[self.numeric] = np.dot(self.numbers, weights)
        return totals

    def totals_by(self, groups: Indices, count: int, weights: Floats) -> Floats:
        """The border's X'w within each group: groups by terms."""
        totals = np.zeros((count, self.border))
        for slots in self.slots:
            cells = groups * self.border + slots
            totals += np.bincount(cells, weights, totals.size).reshape(totals.shape)
        for term, row in enumerate([weights, *(self.numbers * weights)]):
            totals[:, term] = np.bincount(groups, row, count)
        return totals

    def gram(self, weights: Floats, is_part: bool = False) -> Hessian:
        """X'WX. The products are as precise as the weights: single precision is twice as quick."""
        # Beside many numbers, a few levels are quicker as numbers too than by counting.
        if 0 < self.border - self.numeric.stop <= len(self.numbers) // 2:
            return self._with_levels_as_numbers().gram(weights, is_part)
        gram, roots = self._counted_gram(weights), np.sqrt(weights)
        # Terms 0 to `shared` recur in each level, whose products are summed to give theirs.
        shared = self.own.shared if self.own else 1
        rest = slice(shared, self.numeric.stop)
        rooted = np.multiply(self.numbers[shared - 1 :], roots, dtype=roots.dtype)  # Of the rest.
        gram[rest, rest] = rooted @ rooted.T  # Times its own transpose is half the work.
        if not self.own:
            return Hessian(gram)
        touched = self.own.touched() if is_part else self.own.places.whole_arms
        arms, sums = self._arms(self.own, touched, roots, rooted)
        gram[1:shared], gram[:, 1:shared] = sums[1:], sums[1:].T
        return Hessian(gram, arms, touched)

    def _with_levels_as_numbers(self) -> "Rows":
        is_level = self.slots[:, None] == np.arange(self.numeric.stop, self.border)[:, None]
        numbers = np.concatenate([self.numbers, is_level.any(axis=0)])
        return self._replace(numbers=numbers, slots=self.slots[:0])

    def _counted_gram(self, weights: Floats) -> Floats:
        """The border's X'WX, where it involves the intercept or an indexed level."""
        width = self.border
        cross = np.zeros((width, width))
        for term, row in enumerate(self.numbers if len(self.slots) else (), 1):
            weighted = row * weights
            for slots in self.slots:
                cross[term] += np.bincount(slots, weighted, width)
        for first, second in combinations(self.slots, 2):
            cross += np.bincount(first * width + second, weights, width**2).reshape(width, width)
        gram, totals = cross + cross.T, self._border_totals(weights.astype(np.float64, copy=False))
        np.fill_diagonal(gram, totals)
        gram[0] = gram[:, 0] = totals
        return gram

    def _arms(
        self, own: Own, touched: tuple[slice, ...], roots: Floats, rooted: Floats
    ) -> tuple[tuple[Arm, ...], Floats]:
        """The arms, and the shared terms' links summed over the levels."""
        shapes = [
            (s.stop - s.start, t.width) for s, t in zip(touched, own.places.tiers, strict=True)
        ]
        arms = tuple(Arm(np.zeros((n, q, self.border)), np.zeros((n, q, q))) for n, q in shapes)
        shared, sums = own.shared, np.zeros((own.shared, self.border))
        for rows, numbers, _, arm, rank in own.runs:
            width, rank = len(numbers), rank - touched[arm].start
            needed = own.numbers[: max(width, shared), rows]
            weighted = np.multiply(needed, roots[rows], dtype=roots.dtype)
            block, link = weighted @ weighted.T, np.zeros((len(weighted), self.border))
            for slots in self.slots:
                for term, row in enumerate(weighted * roots[rows]):
                    link[term] += np.bincount(slots[rows], row, self.border)
            link[:, :shared] = block[:, :shared]
            link[:, shared : self.numeric.stop] = weighted @ rooted[:, rows].T
            sums += link[:shared]
            arms[arm].link[rank] += link[:width]
            arms[arm].block[rank] += block[:width, :width]
        return arms, sums

    def variances(self, covariance: Covariance) -> Floats:
        """x'Cx for each row."""
        if self.own and (order := self.own.order) is not None:
            unsorted = np.empty(self.height)
            unsorted[order] = self.take(order).variances(covariance)
            return unsorted
        variances = self._border_variances(covariance.border)
        for rows, numbers, _, arm, rank in self.own.runs if self.own else ():
            link, block = covariance.arms[arm].link[rank], covariance.arms[arm].block[rank]
            shared = link @ covariance.border
            partial = (shared @ link.T + block) @ numbers
            shared *= -2
            partial += shared[:, self.numeric] @ self.numbers[:, rows] + shared[:, :1]
            shared[:, 0] = 0
            for slots in self.slots:
                partial += shared.take(slots[rows], 1)
            variances[rows] += np.einsum("ij,ij->j", partial, numbers)
        return np.maximum(variances, 0, out=variances)

    def _border_variances(self, covariance: Floats) -> Floats:
        numeric = self.numeric
        partial = np.dot(covariance[numeric, numeric], self.numbers)
        partial += 2 * covariance[numeric, :1]
        if len(self.slots):
            doubled, alone = 2 * covariance[numeric], 2 * covariance[0] + covariance.diagonal()
            doubled[:, 0] = alone[0] = 0
            for slots in self.slots:
                partial += doubled.take(slots, 1)
        variances: Floats = np.einsum("ij,ij->j", partial, self.numbers)
        variances += covariance[0, 0]
        for slots in self.slots:
            variances += alone.take(slots)
        for first, second in combinations(self.slots, 2):
            variances += 2 * covariance.take(first * self.border + second) * (first * second > 0)
        return variances


Encoder = Callable[[slice | Indices], Rows]  # From where the rows lie in their table.
