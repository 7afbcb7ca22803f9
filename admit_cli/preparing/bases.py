"""Learn the bases of a smooth model from a column's values."""

import math
from typing import NamedTuple

import numpy as np

from admit_cli.model.terms import Curve, Linear, hinges
from admit_cli.preparing.observations import Observations
from admit_cli.support.arrays import Floats

HINGES = 8


class Spread(NamedTuple):
    """A number's distinct values on its standard scale, and the share of applicants at each."""

    linear: Linear
    values: Floats
    shares: Floats

    @classmethod
    def of(cls, linear: Linear, seen: Observations) -> Spread:
        given = seen.values[linear.column]
        values, codes = np.unique(given, return_inverse=True)
        counts, known = np.bincount(codes, seen.weights), values == values
        return cls(
            linear,
            (values[known] - linear.centre) / linear.scale,
            counts[known] / counts[known].sum(),
        )

    def quantiles(self, at: Floats) -> Floats:
        """A value that many share counts for at most an eighth, so that the rest get knots too."""
        shares = self.shares
        for _ in range(4):
            shares = np.minimum(shares, shares.sum() / HINGES)
        running = np.cumsum(shares)
        places = np.searchsorted(running, at * running[-1] - 1e-9)
        return np.unique(self.values.take(places, mode="clip"))

    def _curve(self, knots: Floats, mixes: Floats, removed: int) -> Curve:
        """Without the first `removed` of 1 and x, and scaled to a total variance of 1."""
        rows = hinges(self.values, knots) * np.sqrt(self.shares)
        mixes[:, :removed] -= np.linalg.lstsq(rows[:removed].T, (mixes @ rows).T)[0].T
        mixes /= np.linalg.norm(mixes @ rows, axis=1, keepdims=True) * math.sqrt(len(mixes))
        return Curve(self.linear, tuple(knots.tolist()), tuple(map(tuple, mixes.tolist())))

    def bends(self) -> Curve:
        """Hinges at the quantiles, with the straight part taken out. Needs three values."""
        knots = self.quantiles(np.arange(1, HINGES + 1) / (HINGES + 1))
        knots = np.unique(np.clip(knots, self.values[1], self.values[-2]))
        return self._curve(knots, np.eye(len(knots), len(knots) + 2, 2), 2)

    def ramps(self, count: int) -> Curve:
        """Each climbs from one quantile to the next, and is flat elsewhere. Needs two values."""
        knots = self.quantiles(np.linspace(0.02, 0.98, count + 1))
        knots = knots if len(knots) > 1 else self.values[[0, -1]]
        shape = len(knots) - 1, len(knots) + 2
        return self._curve(knots, np.eye(*shape, 2) - np.eye(*shape, 3), 1)
