"""Learn the penalties from the data.

Each group of coefficients has the prior N(0, τ²), and each τ is moved towards the value that
makes the outcomes likeliest, by MacKay's update on Laplace's approximation.
"""

import math
from typing import NamedTuple

import numpy as np

from admit_cli.fitting.design import Design
from admit_cli.fitting.objective import log_loss
from admit_cli.fitting.optimum import Fit
from admit_cli.fitting.solvers import Stop
from admit_cli.model.arrowhead import Covariance
from admit_cli.support.arrays import Array, Floats, Indices

FIRST_SPREAD, LEAST_SPREAD, MOST_SPREAD = 0.3, 0.001, 30.0
UPDATES_PER_STEP = 3
FAMILY_WEIGHT = 1  # A group's family counts as this many coefficients of its own.
MOST_STEPS = 40
# τ is frozen once a step moves the chances by less than this, as a root mean square.
SETTLED_CHANCES = 0.001
SETTLED_MANY = 0.005  # With many rows the next step would be far smaller, and τ matters less.
SETTLED_EVIDENCE = 1  # With many rows, an update of τ that gains less is the last before a step.
# With many rows, a move this small leaves the Hessian good for one more update, or a trial's step.
SAME_CURVATURE = 0.07


class Priors(NamedTuple):
    groups: Indices  # Of each coefficient. Group 0 is free.
    spreads: Floats  # τ, by group.
    families: Indices  # By group. Each τ is drawn towards its family's.
    # By group: the size of one imaginary coefficient that steadies τ, or 0.
    imagined: Floats
    dispersion: float = 1.0  # Of outcomes that are chances, which vary less than decisions.

    @property
    def ridge(self) -> Floats:
        return np.asarray(np.append(0, self.dispersion / self.spreads[1:] ** 2)[self.groups])

    def _by_group(self, values: Floats) -> Floats:
        return np.asarray(np.bincount(self.groups, values, len(self.spreads)), np.float64)

    def _determined(self, inverse: Covariance) -> Floats:
        """The share of each coefficient that the data decide, and not the prior."""
        return np.clip(1 - inverse.diagonal() * self.ridge, 0, 1)

    def freedom(self, inverse: Covariance) -> Floats:
        """Each group's effective number of coefficients."""
        return self._by_group(self._determined(inverse))

    def updated(self, theta: Floats, inverse: Covariance) -> tuple[Priors, float]:
        """With better spreads, and about how much they raise the log evidence."""
        squares = self._by_group(theta**2) + self.imagined**2
        freedom = self.freedom(inverse) + (self.imagined > 0) + 1e-12
        trust = self.spreads**-2  # So that one large group does not loosen the rest.
        usual = (
            np.bincount(self.families, squares * trust)
            / np.bincount(self.families, freedom * trust)
        )[self.families]
        spreads = np.sqrt((squares + FAMILY_WEIGHT * usual) / (freedom + FAMILY_WEIGHT))
        spreads = np.clip(spreads, self.spreads / 3, self.spreads * 3)
        spreads = np.clip(spreads, LEAST_SPREAD, MOST_SPREAD)
        rise = freedom[1:] @ np.log(spreads / self.spreads)[1:] ** 2
        return self._replace(spreads=spreads), float(rise)

    def widened(self, inverse: Covariance) -> Priors:
        """Each τ² raised by its standard error, so that intervals allow for not knowing it."""
        squares = np.bincount(
            self.families[self.groups], self._determined(inverse) ** 2, len(self.spreads)
        )
        information = squares[self.families] / 2 / self.spreads**4
        errors = np.minimum((information + 1e-12) ** -0.5, np.maximum(3 * self.spreads**2, 1))
        return self._replace(spreads=np.sqrt(self.spreads**2 + np.where(self.imagined, 0, errors)))


class Learnt(NamedTuple):
    priors: Priors
    fit: Fit  # Near the optimum under those priors.


def learn(
    design: Design, priors: Priors, theta: Floats, is_trial: bool = False, to_prune: bool = False
) -> Learnt:
    """Newton steps on θ, between which τ is updated on the quadratic, at no cost in passes.

    A trial is only to be compared with another, so it stops sooner. An idle group's τ collapses
    slowly and for almost no evidence, so a fit that is to be pruned gets every update.
    """
    has_many = design.height >= 10_000
    settled = (SETTLED_MANY if has_many else SETTLED_CHANCES) * (2.5 if is_trial else 1)
    is_hasty = has_many and not to_prune
    loss = log_loss(design, is_rough=True)
    point, is_fresh, is_near = loss(theta, True), True, False
    for _ in range(MOST_STEPS):
        here = point.penalised(priors.ridge)
        if not is_near:
            inverse = here.hessian.inverse
        for _ in range(UPDATES_PER_STEP if is_fresh else 1):
            priors, rise = priors.updated(point.theta - inverse @ here.gradient, inverse)
            here = point.penalised(priors.ridge)
            inverse = here.hessian.inverse
            if is_hasty and rise < SETTLED_EVIDENCE:
                break
        step = inverse @ -here.gradient
        # Σp(1 - p)·Δz² is about the fall in cost, and p(1 - p) is about 0.15.
        move = math.sqrt(abs(0.15 * (here.gradient @ step)) / design.applicants)
        if move < settled:
            break
        is_near = is_hasty and move < SAME_CURVATURE
        is_fresh = not (is_fresh and is_near and is_trial and design.is_large)
        for _ in range(20):
            trial = loss(point.theta + step, is_fresh)
            if trial.cost + priors.ridge @ trial.theta**2 / 2 <= here.cost:
                break
            step = step / 2
        point = trial if is_fresh else trial._replace(hessian=point.hessian)
    return Learnt(
        priors, Fit(here.theta + step, [], Stop.CONVERGED, here.hessian, inverse, inverse)
    )


def gain(scores: Floats, information: Floats) -> Array:
    """How much a new group would raise the log evidence at its best τ, by the score test.

    Takes one group, or a stack of them.
    """
    sizes, axes = np.linalg.eigh(information)
    return independent_gain(np.vecmat(scores, axes), np.maximum(sizes, 0))


def independent_gain(scores: Floats, information: Floats) -> Array:
    """The same, for coefficients that do not overlap."""
    variances = np.geomspace(0.003, 10, 15).reshape(-1, *[1] * scores.ndim) ** 2
    shrunk = variances * scores**2 / (1 + variances * information)
    return np.asarray((shrunk - np.log1p(variances * information)).sum(axis=-1).max(axis=0) / 2)
