"""Hessians and covariances in which one category's levels do not touch each other.

Such a matrix has a dense border, and for each level a small block and its link to the border.
Eliminating the blocks keeps time and memory in step with the number of levels.
"""

import math
from collections.abc import Callable, Iterable, Sequence
from dataclasses import dataclass, replace
from functools import cached_property, reduce
from itertools import accumulate
from typing import NamedTuple

import numpy as np

from admit_cli.support.arrays import Floats
lazy from admit_cli.support.threads import ordered_map

STRIP_TERMS = 200


class Arm(NamedTuple):
    """The levels that have equally many terms of their own."""

    link: Floats  # Levels by own terms by border terms.
    block: Floats  # Levels by own terms by own terms.


def invert(matrix: Floats) -> Floats:
    """The inverse of one dense Hessian or a stack of them, whatever the units of the terms."""
    scale = np.maximum(np.diagonal(matrix, 0, -2, -1), 1e-200) ** -0.5
    scales = scale[..., None] * scale[..., None, :]
    scaled = matrix * scales
    # A diagonal a few roundings above 1 lets a singular matrix give a huge step, not an error.
    np.einsum("...ii->...i", scaled)[:] = 1 + 2e-15
    return np.multiply(np.linalg.inv(scaled), scales, out=scaled)


def _plus_diagonal(matrix: Floats, diagonal: Floats) -> Floats:
    total = matrix.copy()
    np.einsum("...ii->...i", total)[:] += diagonal
    return total


def _split(vector: Floats, border: Floats, arms: Sequence[Arm]) -> tuple[Floats, list[Floats]]:
    """The border's part, and each arm's as levels by own terms."""
    shapes = [arm.block.shape[:2] for arm in arms]
    head, *rest = np.split(vector, list(accumulate([len(border), *map(math.prod, shapes)]))[:-1])
    return head, [part.reshape(shape) for part, shape in zip(rest, shapes, strict=True)]


def _flat(link: Floats) -> Floats:
    return link.reshape(-1, link.shape[-1])


def _by_strips[Result](work: Callable[[slice], Result], terms: int) -> Iterable[Result]:
    """A wide border is symmetric, so each strip of its terms needs only those up to its own end."""
    count = max(terms // STRIP_TERMS, 1)
    strips = [slice(n * terms // count, (n + 1) * terms // count) for n in reversed(range(count))]
    return ordered_map(work, strips) if strips[1:] else map(work, strips)


@dataclass(frozen=True, eq=False)
class Covariance:
    """The inverse of a Hessian. With no arms, `border` is the whole matrix.

    Each level's terms are -link × the border's, plus an error of covariance `block`.
    """

    border: Floats
    arms: tuple[Arm, ...] = ()

    def __matmul__(self, vector: Floats) -> Floats:
        if not self.arms:
            return np.asarray(self.border @ vector)
        head, parts = _split(vector, self.border, self.arms)
        pairs = list(zip(self.arms, parts, strict=True))
        head = self.border @ (head - sum(part.ravel() @ _flat(arm.link) for arm, part in pairs))
        rest = (np.matvec(arm.block, part).ravel() - _flat(arm.link) @ head for arm, part in pairs)
        return np.concatenate([head, *rest])

    def __mul__(self, factor: float) -> Covariance:
        arms = tuple(arm._replace(block=arm.block * factor) for arm in self.arms)
        return Covariance(self.border * factor, arms)

    def diagonal(self) -> Floats:
        rest = (arm.block.diagonal(0, 1, 2).ravel() + self._spread(arm) for arm in self.arms)
        return np.concatenate([self.border.diagonal(), *rest])

    def _spread(self, arm: Arm) -> Floats:
        """The variance that the border passes on to each of the arm's terms."""
        link = _flat(arm.link)

        def share(strip: slice) -> Floats:
            folded = self.border[: strip.stop, strip].copy()
            folded[: strip.start] *= 2
            return np.asarray(np.vecdot(link[:, : strip.stop] @ folded, link[:, strip]))

        return reduce(np.add, _by_strips(share, len(self.border)))

    def log_determinant(self) -> float:
        """Infinite where rounding has left it no covariance."""
        parts = [np.linalg.slogdet(m) for m in (self.border, *(arm.block for arm in self.arms))]
        if not all(np.all(sign > 0) for sign, _ in parts):
            return math.inf
        return float(sum(size.sum() for _, size in parts))


@dataclass(eq=False)
class Hessian:
    """X'WX. One that is only to be added to a whole one holds just the `touched` levels."""

    border: Floats
    arms: tuple[Arm, ...] = ()
    touched: tuple[slice, ...] = ()

    def __iadd__(self, other: Hessian) -> Hessian:
        self.border += other.border
        for ours, theirs, levels in zip(self.arms, other.arms, other.touched, strict=True):
            ours.link[levels] += theirs.link
            ours.block[levels] += theirs.block
        return self

    def plus(self, ridge: Floats) -> Hessian:
        """With this added to the diagonal."""
        head, parts = _split(ridge, self.border, self.arms)
        arms = (
            Arm(link, _plus_diagonal(block, part))
            for (link, block), part in zip(self.arms, parts, strict=True)
        )
        return replace(self, border=_plus_diagonal(self.border, head), arms=tuple(arms))

    def diagonal(self) -> Floats:
        blocks = (arm.block.diagonal(0, 1, 2).ravel() for arm in self.arms)
        return np.concatenate([self.border.diagonal(), *blocks])

    def eliminated(self) -> tuple[Floats, tuple[Arm, ...]]:
        """What the border is left with once each level has had its say, and the inverse's arms."""
        border, arms = self.border.copy(), []
        for link, block in self.arms:
            inverse = invert(block)
            arms.append(Arm(inverse @ link, inverse))

        def subtract(strip: slice) -> None:
            for arm, solved in zip(self.arms, arms, strict=True):
                border[strip, : strip.stop] -= (
                    _flat(arm.link)[:, strip].T @ _flat(solved.link)[:, : strip.stop]
                )
            border[: strip.start, strip] = border[strip, : strip.start].T

        if arms:
            list(_by_strips(subtract, len(border)))
        return border, tuple(arms)

    @cached_property
    def inverse(self) -> Covariance:
        border, arms = self.eliminated()
        return Covariance(invert(border), arms)
