"""A block of the design matrix X, and the products that need it."""

from itertools import combinations
from typing import NamedTuple

import numpy as np

from admit_cli.support.arrays import Array, Floats, Indices


class Rows(NamedTuple):
    """Term 0 is the intercept, then come the numeric terms, then the category levels.

    Only the numeric terms are stored as numbers. A category is stored as the index of each
    row's term, with 0 for the baseline, so that its share of any product is a count or a look-up.
    """

    numbers: Floats  # numeric terms by rows
    slots: Indices  # category columns by rows
    width: int  # all terms

    @classmethod
    def from_matrix(cls, matrix: Floats) -> "Rows":
        """From rows by terms, with the intercept first."""
        return cls(matrix[:, 1:].T.copy(), np.empty((0, len(matrix)), np.intp), matrix.shape[1])

    @property
    def height(self) -> int:
        return int(self.numbers.shape[1])

    @property
    def numeric(self) -> slice:
        return slice(1, 1 + len(self.numbers))

    def squared_lengths(self) -> Floats:
        """Of each row, over the intercept and the numeric terms."""
        squares: Floats = np.einsum("ij,ij->j", self.numbers, self.numbers)
        return 1 + squares

    def take(self, index: slice | Array) -> "Rows":
        return Rows(self.numbers[:, index], self.slots[:, index], self.width)

    def matrix(self) -> Floats:
        """X itself, rows by terms."""
        matrix = np.zeros((self.height, self.width))
        matrix[:, 0] = 1
        matrix[:, self.numeric] = self.numbers.T
        matrix[np.arange(self.height), self.slots] = 1
        return matrix

    def times(self, theta: Floats) -> Floats:
        """Xθ."""
        product: Floats = np.dot(theta[self.numeric], self.numbers)
        product += theta[0]
        by_slot = np.concatenate([[0.0], theta[1:]])
        for slots in self.slots:
            product += by_slot.take(slots)
        return product

    def totals(self, weights: Floats) -> Floats:
        """X'w."""
        totals = np.zeros(self.width)
        for slots in self.slots:
            totals += np.bincount(slots, weights, self.width)
        totals[0] = weights.sum()
        totals[self.numeric] = np.dot(self.numbers, weights)
        return totals

    def gram(self, weights: Floats) -> Floats:
        """X'WX."""
        width, numeric = self.width, self.numeric
        cross = np.zeros((width, width))
        for slots in self.slots:
            for term, row in enumerate(self.numbers, 1):
                cross[term] += np.bincount(slots, row * weights, width)
        for first, second in combinations(self.slots, 2):
            cross += np.bincount(first * width + second, weights, width**2).reshape(width, width)
        gram = cross + cross.T
        totals = self.totals(weights)
        np.fill_diagonal(gram, totals)
        gram[0] = gram[:, 0] = totals
        rooted = self.numbers * np.sqrt(
            weights
        )  # A matrix times its own transpose is half the work.
        gram[numeric, numeric] = rooted @ rooted.T
        return gram

    def variances(self, covariance: Floats) -> Floats:
        """x'Cx for each row."""
        numeric = self.numeric
        partial = np.dot(covariance[numeric, numeric], self.numbers)
        partial += 2 * covariance[numeric, :1]
        variances: Floats = np.einsum("ij,ij->j", partial, self.numbers)
        variances += covariance[0, 0]
        if len(self.slots):
            doubled = 2 * covariance
            doubled[0] += covariance.diagonal()
            doubled[:, 0] = 0
            for slots in self.slots:
                variances += doubled[0].take(slots)
                variances += np.einsum("ij,ij->j", doubled[numeric].take(slots, 1), self.numbers)
            doubled[0] = 0
            for first, second in combinations(self.slots, 2):
                variances += doubled.take(first * self.width + second)
        return np.maximum(variances, 0, out=variances)

    def totals_by(self, groups: Indices, count: int, weights: Floats) -> Floats:
        """X'w within each group: groups by terms."""
        totals = np.zeros((count, self.width))
        for slots in self.slots:
            cells = groups * self.width + slots
            totals += np.bincount(cells, weights, totals.size).reshape(totals.shape)
        for term, row in enumerate([weights, *(self.numbers * weights)]):
            totals[:, term] = np.bincount(groups, row, count)
        return totals
