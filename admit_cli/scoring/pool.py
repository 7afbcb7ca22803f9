"""The admissions to expect from groups of applicants, from sums that can be added."""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from typing import NamedTuple

import numpy as np

from admit_cli.model.arrowhead import Covariance
from admit_cli.model.logistic import Z_95, sigmoid
from admit_cli.model.rows import Rows
from admit_cli.model.trained import Model
from admit_cli.preparing.observations import Observations
from admit_cli.support.arrays import Array, Floats, Indices
from admit_cli.support.record import whole

# The log-odds are binned, so that the chances can be summed again under any shift.
BIN_WIDTH, BINS = 0.05, 480


class Estimate(NamedTuple):
    applicants: float
    expected: float
    low: float | None
    high: float | None

    def document(self) -> dict[str, float | None]:
        return {
            "rows": whole(self.applicants),
            "expected": self.expected,
            "low": self.low,
            "high": self.high,
        }


@dataclass(eq=False)
class Pool:
    """Sums by group. Below, s is an applicant's p(1 - p), and σ the root of an unknown variance."""

    sums: Floats  # Applicants, Σp, Σsσ for what all share, Σsx over the border, then the bins.
    cells: Indices  # Each pair of a group and a level of the lead that occurs, as one number.
    own: Floats  # By cell: Σsσ for what the level alone has, then Σsx over its own terms.

    @classmethod
    def of(
        cls, model: Model, seen: Observations, rows: Rows, log_odds: Floats, groups: Indices | None
    ) -> Pool:
        count = 1 if groups is None else int(groups.max(initial=0)) + 1

        def total(values: Array) -> Array:
            return (
                values.sum(keepdims=True) if groups is None else np.bincount(groups, values, count)
            )

        copies, chances = seen.weigh(np.ones(len(log_odds))), sigmoid(log_odds)
        expected = copies * chances
        curvature = expected * (1 - chances)
        border = rows.border_only()
        gradient = (
            border.totals(curvature)[None]
            if groups is None
            else border.totals_by(groups, count, curvature)
        )
        if not model.spreads and not rows.own:
            sums = np.column_stack([total(copies), total(expected), np.zeros(count), gradient])
            return cls(sums, np.empty(0, np.intp), np.empty((0, 1)))
        codes = np.zeros(len(log_odds), np.intp) if groups is None else groups
        shared, own = np.sqrt(model.unknowns(seen.values, rows)) * curvature
        places = np.clip(log_odds / BIN_WIDTH + BINS / 2, 0, BINS - 1).astype(np.intp)
        bins = np.bincount(codes * BINS + places, copies, count * BINS).reshape(count, BINS)
        sums = np.column_stack([total(copies), total(expected), total(shared), gradient, bins])
        if not rows.own:
            return cls(sums, np.empty(0, np.intp), np.empty((0, 1)))
        return cls(
            sums,
            *_by_cell(
                rows.own.codes * _STRIDE + codes, [own, *(rows.own.all_numbers() * curvature)]
            ),
        )

    @property
    def applicants(self) -> Floats:
        return self.sums[:, 0]

    @property
    def sensitivity(self) -> float:
        """The admissions that one more unit of everyone's log-odds would add."""
        return float(self.sums[:, 3].sum())

    def __iadd__(self, other: Pool) -> Pool:
        self.sums = np.pad(self.sums, ((0, max(0, len(other.sums) - len(self.sums))), (0, 0)))
        self.sums[: len(other.sums)] += other.sums
        self.cells, self.own = _by_cell(
            np.append(self.cells, other.cells), np.vstack([self.own, other.own]).T
        )
        return self

    def regrouped(self, group_by_code: Sequence[int]) -> Pool:
        groups = np.array(group_by_code, np.intp)
        sums = np.zeros((groups.max() + 1, self.sums.shape[1]))
        np.add.at(sums, groups[: len(self.sums)], self.sums)
        levels, codes = np.divmod(self.cells, _STRIDE)
        return Pool(sums, *_by_cell(levels * _STRIDE + groups[codes], self.own.T))

    def estimates(self, model: Model, lumpiness: float = 1) -> list[Estimate]:
        """`lumpiness` is how many applicants share one draw of luck, under relative weights."""
        applicants, expected, shared = self.sums[:, :3].T
        if model.covariance is None:
            return [Estimate(size, mean, None, None) for size, mean in self.sums[:, :2].tolist()]
        gradient, bins = np.split(self.sums[:, 3:].copy(), [model.transform.border], axis=1)
        luck = gradient[:, 0].copy()
        variance = luck * lumpiness + self._fitted_variance(model, model.covariance, gradient)
        margins = np.tile(Z_95**2 * variance, (2, 1))
        if bins.size:
            # An unknown step moves applicants together, so it is taken on the log-odds.
            own = np.bincount(self.cells % _STRIDE, self.own[:, 0] ** 2, len(luck))
            shift = Z_95 * np.sqrt(shared**2 + own) / np.maximum(luck, 1e-300)
            centres = (np.arange(BINS) + 0.5 - BINS / 2) * BIN_WIDTH
            moved = sigmoid(centres + np.multiply.outer([-1, 1], shift)[..., None]) - sigmoid(
                centres
            )
            margins += (bins * moved).sum(axis=-1) ** 2
        low = np.maximum(expected - np.sqrt(margins[0]), 0)
        high = np.minimum(expected + np.sqrt(margins[1]), applicants)
        return [
            Estimate(*row) for row in np.column_stack([applicants, expected, low, high]).tolist()
        ]

    def _fitted_variance(self, model: Model, covariance: Covariance, gradient: Floats) -> Floats:
        """g'Cg for each group, where g = Σsx."""
        variance, (levels, groups) = np.zeros(len(gradient)), np.divmod(self.cells, _STRIDE)
        if len(levels):
            for run in model.transform.places.runs(levels):
                sums = self.own[run.rows, 1 : 1 + run.width]
                link, block = (part[run.rank] for part in covariance.arms[run.arm])
                gradient[groups[run.rows]] -= sums @ link
                variance[groups[run.rows]] += np.vecdot(sums @ block, sums)
        return np.asarray(
            np.maximum(variance + np.vecdot(gradient @ covariance.border, gradient), 0)
        )


_STRIDE = 1 << 20  # More than there can be groups.


def _by_cell(keys: Array, columns: Iterable[Array]) -> tuple[Indices, Floats]:
    cells, index = np.unique(keys, return_inverse=True)
    return cells, np.column_stack([np.bincount(index, column, len(cells)) for column in columns])
