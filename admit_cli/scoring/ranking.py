"""How well the chances rank admitted applicants above rejected ones."""

from collections.abc import Sequence
from typing import Literal, NamedTuple

import numpy as np

from admit_cli.fitting.design import BLOCK_ROWS
from admit_cli.support.arrays import Array, Floats, Mask
from admit_cli.support.threads import ordered_map

CURVE_POINTS = 500


class Ranking(NamedTuple):
    auc: float
    false_positive_rates: Floats
    true_positive_rates: Floats


class _Class(NamedTuple):
    scores: Floats  # Ascending.
    running: Floats | None  # The weight below each place, if there are weights.

    def share_below(self, cuts: Floats, side: Literal["left", "right"] = "left") -> Array:
        # Searching a narrow window keeps sorted cuts within the cache.
        start, stop = np.searchsorted(self.scores, [cuts[0], np.nextafter(cuts[-1], np.inf)])
        window = self.scores[start:stop]
        places = start + window.searchsorted(cuts, side)
        if self.running is None:
            return np.asarray(places / len(self.scores))
        return np.asarray(self.running[places] / self.running[-1])


def rank(log_odds: Sequence[Floats], admitted: Mask, weights: Floats | None) -> Ranking:
    # Rounded, so that equal applicants tie even if they differ in the last bit.
    scores = np.concatenate(log_odds)
    scores.round(10, out=scores)

    def sort(chosen: Mask) -> _Class:
        picked = scores.compress(chosen)
        if weights is None:
            picked.sort()
            return _Class(picked, None)
        order = np.argsort(picked)
        return _Class(picked[order], np.concatenate([[0], np.cumsum(weights[chosen][order])]))

    yes, no = ordered_map(sort, [admitted, ~admitted])

    def wins(start: int) -> float:
        cuts = yes.scores[start : start + BLOCK_ROWS]
        beaten = (no.share_below(cuts) + no.share_below(cuts, "right")) / 2
        if yes.running is None:
            return float(beaten.sum() / len(yes.scores))
        return float(
            beaten @ np.diff(yes.running[start : start + BLOCK_ROWS + 1]) / yes.running[-1]
        )

    auc = sum(ordered_map(wins, range(0, len(yes.scores), BLOCK_ROWS)))
    sampled = [side.scores[:: max(1, len(side.scores) // CURVE_POINTS)] for side in (yes, no)]
    cuts = np.unique(np.concatenate([*sampled, [np.inf]]))
    return Ranking(auc, 1 - no.share_below(cuts)[::-1], 1 - yes.share_below(cuts)[::-1])
