"""The sigmoid, and what follows from it."""

import math
from typing import NamedTuple

import numpy as np

from admit_cli.support.arrays import Array, Floats, Mask

Z_95 = 1.959963984540054
SURE = math.log(99)  # The log-odds of 99%.
# Equal applicants can differ in the last bit, by their place in a block.
ROUNDING = 1e-12


def sigmoid(log_odds: Floats) -> Floats:
    with np.errstate(over="ignore"):  # 1 / inf is the right answer.
        chances: Floats = 1 / (1 + np.exp(-log_odds))
    return chances


def logit(probability: float) -> float:
    return float(np.log(probability) - np.log1p(-probability))


def is_sure_yet_spans_even(log_odds: Floats, margins: Floats) -> Mask:
    """An all but certain chance whose interval still reaches past 50%."""
    distance = np.abs(log_odds)
    return (distance > SURE) & (margins > distance)


def reaches(probability: Floats, threshold: float) -> Mask:
    return probability >= threshold - ROUNDING * min(threshold, 1 - threshold)


class Losses(NamedTuple):
    """Each row's log loss, and its first two derivatives by the log-odds."""

    log_odds: Floats
    tail: Floats  # exp(-|z|), which cannot overflow
    miss: Floats  # the likelier class minus the outcome
    lesser: Floats  # the chance of the less likely class

    @classmethod
    def of(cls, log_odds: Floats, outcomes: Array) -> Losses:
        tail = np.abs(log_odds)
        np.exp(np.negative(tail, out=tail), out=tail)
        lesser = tail + 1
        np.divide(tail, lesser, out=lesser)
        miss = ((~np.signbit(log_odds)).view(np.int8) - outcomes).astype(np.float64, copy=False)
        return cls(log_odds, tail, miss, lesser)

    @property
    def loss(self) -> Floats:
        loss = np.log1p(self.tail)
        loss += self.miss * self.log_odds
        return loss

    def total(self, weights: Array | None) -> float:
        """The sum of the losses. Logarithms are slow, so rows that count alike share one."""
        if weights is not None:
            return float(np.dot(self.loss, weights))
        halvings = 5 if len(self.tail) > 4096 else 0
        spare, tails = np.split(self.tail, [len(self.tail) % 2**halvings])
        for _ in range(halvings):
            first, second = tails.reshape(2, -1)
            tails = first * second  # (1 + a)(1 + b) - 1, with the digits of small ones kept.
            tails += first
            tails += second
        return float(np.dot(self.miss, self.log_odds) + np.log1p(np.append(tails, spare)).sum())

    @property
    def residual(self) -> Floats:
        """p - y, with its digits kept even where p rounds to y."""
        signed = np.copysign(self.lesser, self.log_odds)
        return np.subtract(self.miss, signed, out=signed)

    @property
    def curvature(self) -> Floats:
        """p(1 - p)."""
        greater = 1 - self.lesser
        return np.multiply(greater, self.lesser, out=greater)
