"""Hessians and covariances in which one category's levels do not touch each other.

Such a matrix has a dense border, and for each level a small block and its link to the border.
Eliminating the blocks keeps time and memory in step with the number of levels.
"""

import math
from collections.abc import Sequence
from dataclasses import dataclass, replace
from itertools import accumulate
from typing import NamedTuple

import numpy as np

from admit_cli.support.arrays import Floats


class Arm(NamedTuple):
    """The levels that have equally many terms of their own."""

    link: Floats  # Levels by own terms by border terms.
    block: Floats  # Levels by own terms by own terms.


def invert(matrix: Floats) -> Floats:
    """The inverse of one dense Hessian or a stack of them, whatever the units of the terms."""
    scale = np.maximum(np.diagonal(matrix, 0, -2, -1), 1e-200) ** -0.5
    scales = scale[..., None] * scale[..., None, :]
    # A diagonal a few roundings above 1 lets a singular matrix give a huge step, not an error.
    identity = np.eye(matrix.shape[-1], dtype=bool)
    inverse: Floats = np.linalg.inv(np.where(identity, 1 + 2e-15, matrix * scales)) * scales
    return inverse


def _by_halves(stack: Floats) -> Floats:
    """For many small positive definite matrices, products are quicker than LAPACK's inverse."""
    if (half := stack.shape[-1] // 2) < 5 or len(stack) < 20:
        return invert(stack)
    first, between, inverse = (
        _by_halves(stack[:, :half, :half]),
        stack[:, :half, half:],
        np.empty_like(stack),
    )
    link = first @ between
    inverse[:, half:, half:] = second = _by_halves(stack[:, half:, half:] - between.mT @ link)
    inverse[:, :half, half:] = corner = -link @ second
    inverse[:, half:, :half] = corner.mT
    inverse[:, :half, :half] = first - corner @ link.mT
    return inverse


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
        rest = (
            block.diagonal(0, 1, 2).ravel() + np.vecdot(_flat(link) @ self.border, _flat(link))
            for link, block in self.arms
        )
        return np.concatenate([self.border.diagonal(), *rest])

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
            inverse = _by_halves(block)
            arms.append(Arm(inverse @ link, inverse))
            border -= _flat(link).T @ _flat(arms[-1].link)
        return border, tuple(arms)

    def inverse(self) -> Covariance:
        border, arms = self.eliminated()
        return Covariance(invert(border), arms)
