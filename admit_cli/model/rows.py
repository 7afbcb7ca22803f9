"""A block of the design matrix X, and the products that need it."""

from collections.abc import Callable
from dataclasses import dataclass, replace
from functools import cached_property
from itertools import combinations

import numpy as np

from admit_cli.model.arrowhead import Covariance
from admit_cli.model.own import Own
from admit_cli.model.stack import Stretch
from admit_cli.support.arrays import Floats, Indices, look_up

CACHED_ROWS = 12_000  # Of a smooth model: about what the cache holds.


@dataclass(frozen=True, eq=False)
class Rows:
    """Term 0 is the intercept, then come the numeric terms, the indexed levels, and the own terms.

    An indexed category is stored as the place of each row's term, with 0 for none, so that its
    share of any product is a count or a look-up. All but the own terms form the border.
    """

    written: Floats  # `numbers`, with room left for the stretches that are still raw.
    slots: Indices  # Indexed categories by rows.
    border: int
    own: Own | None = None
    raw: tuple[Stretch, ...] = ()  # Xθ and X'w fold their centring in, and need no copy of them.

    @classmethod
    def from_matrix(cls, matrix: Floats) -> Rows:
        """From rows by terms, with the intercept first."""
        return cls(matrix[:, 1:].T.copy(), np.empty((0, len(matrix)), np.intp), matrix.shape[1])

    @cached_property
    def numbers(self) -> Floats:
        """Numeric terms by rows, less any that are shared with the own terms."""
        for stretch in self.raw:
            stretch.write(self.written)
        return self.written

    @property
    def _written_spans(self) -> list[slice]:
        """What lies between the raw stretches."""
        starts = [0, *(stretch.span.stop for stretch in self.raw)]
        stops = [*(stretch.span.start for stretch in self.raw), len(self.written)]
        return [slice(a, b) for a, b in zip(starts, stops, strict=True) if a < b or not self.raw]

    @property
    def height(self) -> int:
        return int(self.written.shape[1])

    @property
    def width(self) -> int:
        return self.border + (int(self.own.places.widths.sum()) if self.own else 0)

    @property
    def numeric(self) -> slice:
        """Where `numbers` lie in θ."""
        start = len(self.own.shared) if self.own else 1
        return slice(start, start + len(self.written))

    def border_only(self) -> Rows:
        if not self.own or self.numeric.start == 1:
            return replace(self, own=None)
        steps = look_up(self.own.shared[1:], self.own.periods)
        return Rows(np.concatenate([steps, self.numbers]), self.slots, self.border)

    def write_weighted(self, weights: Floats, out: Floats) -> None:
        """`numbers * weights`, without the copy that `numbers` would be."""
        for span in self._written_spans:
            np.multiply(self.written[span], weights, out[span], dtype=out.dtype)
        for stretch in self.raw:
            stretch.write(out)
            out[stretch.span] *= weights

    def squared_lengths(self) -> Floats:
        """Of each row, over the intercept and the numeric terms."""
        squares: Floats = np.einsum("ij,ij->j", self.numbers, self.numbers)
        return 1 + squares

    def take(self, index: Indices) -> Rows:
        own = self.own and self.own.take(index)
        return Rows(look_up(self.numbers, index), look_up(self.slots, index), self.border, own)

    def matrix(self) -> Floats:
        """X itself, rows by terms."""
        matrix, border = np.zeros((self.height, self.width)), self.border_only()
        matrix[:, 0] = 1
        matrix[:, border.numeric] = border.numbers.T
        matrix[np.arange(self.height), self.slots] = 1
        if own := self.own:
            numbers = own.all_numbers()
            for run in own.places.runs(own.codes):
                matrix[run.rows, run.terms] = numbers[: run.width, run.rows].T
        return matrix

    def times(self, theta: Floats) -> Floats:
        """Xθ."""
        slopes, shift = theta[self.numeric], self.own.times(theta) if self.own else theta[0]
        parts = [np.dot(slopes[span], self.written[span]) for span in self._written_spans]
        for stretch in self.raw:
            part, constant = stretch.times(slopes)
            parts.append(part)
            shift += constant
        product: Floats = parts.pop()
        for part in *parts, shift:
            product += part
        by_slot = np.concatenate([[0.0], theta[1 : self.border]])
        for slots in self.slots:
            product += look_up(by_slot, slots)
        return product

    def totals(self, weights: Floats) -> Floats:
        """X'w."""
        totals = np.zeros(self.width)
        for slots in self.slots:
            totals[: self.border] += np.bincount(slots, weights, self.border)
        totals[0] = weights.sum()
        for span in self._written_spans:
            totals[self.numeric][span] = np.dot(self.written[span], weights)
        for stretch in self.raw:
            totals[self.numeric][stretch.span] = stretch.totals(weights, totals[0])
        if self.own:
            self.own.fill_totals(weights, totals)
        return totals

    def totals_by(self, groups: Indices, count: int, weights: Floats) -> Floats:
        """The border's X'w within each group: groups by terms."""
        totals = np.zeros((count, self.border))
        for slots in self.slots:
            cells = groups * self.border + slots
            totals += np.bincount(cells, weights, totals.size).reshape(totals.shape)
        for term, row in enumerate([weights, *(self.border_only().numbers * weights)]):
            totals[:, term] = np.bincount(groups, row, count)
        return totals

    def variances(self, covariance: Covariance) -> Floats:
        """x'Cx for each row."""
        if not (own := self.own):
            return np.maximum(self._border_variances(covariance.border), 0)
        if (order := own.order) is not None:
            unsorted = np.empty(self.height)
            for part in np.array_split(order, self.height // CACHED_ROWS + 1):
                unsorted[part] = self.take(part).variances(covariance)
            return unsorted
        border, own_numbers = self.border_only(), own.all_numbers()
        variances = border._border_variances(covariance.border)
        for rows, width, _, arm, rank in own.places.runs(own.codes):
            numbers = own_numbers[:width, rows]
            link, block = covariance.arms[arm].link[rank], covariance.arms[arm].block[rank]
            shared = link @ covariance.border
            partial = (shared @ link.T + block) @ numbers
            shared *= -2
            partial += shared[:, border.numeric] @ border.numbers[:, rows] + shared[:, :1]
            shared[:, 0] = 0
            for slots in self.slots:
                partial += look_up(shared, slots[rows])
            variances[rows] += np.einsum("ij,ij->j", partial, numbers)
        return np.maximum(variances, 0, out=variances)

    def _border_variances(self, covariance: Floats) -> Floats:
        numeric = self.numeric
        partial = np.dot(covariance[numeric, numeric], self.numbers)
        partial += 2 * covariance[numeric, :1]
        if len(self.slots):
            doubled, alone = 2 * covariance[numeric], 2 * covariance[0] + covariance.diagonal()
            doubled[:, 0] = alone[0] = 0
            for row, by_slot in zip(partial, doubled, strict=True):  # It stays in the cache.
                for slots in self.slots:
                    row += look_up(by_slot, slots)
        variances: Floats = np.einsum("ij,ij->j", partial, self.numbers)
        variances += covariance[0, 0]
        for slots in self.slots:
            variances += look_up(alone, slots)
        for first, second in combinations(self.slots, 2):
            between = look_up(covariance.ravel(), first * self.border + second)
            variances += 2 * between * (first * second > 0)
        return variances


Encoder = Callable[[slice | Indices], Rows]  # From where the rows lie in their table.
