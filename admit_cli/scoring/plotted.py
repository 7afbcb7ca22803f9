"""The applicants to mark on a picture: all of a small table, a fair sample of a large one."""

from threading import Lock
from typing import NamedTuple

import numpy as np

from admit_cli.model.logistic import sigmoid
from admit_cli.model.plane import Plane
from admit_cli.support.arrays import Array, Floats, Indices, take_lines
from admit_cli.support.sampling import GOLDEN
lazy from admit_cli.scoring.scorer import Scored

MOST_POINTS = 2_000


class Plotted(NamedTuple):
    x: Floats
    y: Floats
    chances: Floats
    outcomes: Floats  # NaN if the table has none.
    notices: tuple[str, ...]
    rows: int  # Of which these may be a sample.
    unscored: int = 0


class Sample:
    """Each row draws a lot and the lowest lots are kept, so threads may add in any order."""

    def __init__(self, plane: Plane) -> None:
        self._axes = plane.axes[0].name, plane.axes[-1].name
        self._levels, self._points = plane.levels, np.empty((5, 0))
        self._rows = 0
        self._lock = Lock()

    def add(self, scored: Scored) -> None:
        for name in self._levels:
            scored = scored.take(scored.seen.values[name] == self._levels[name])
        seen = scored.seen
        # By line, so that the lots do not depend on where the chunks are cut.
        lots = take_lines(seen.lines, np.arange(len(seen.lines))) * GOLDEN % 1
        columns = [
            lots,
            *(seen.values[name] for name in self._axes),
            scored.log_odds,
            seen.outcomes,
        ]
        chosen = _lowest(lots)
        with self._lock:
            points = np.hstack([self._points, [column[chosen] for column in columns]])
            self._points, self._rows = points[:, _lowest(points[0])], self._rows + len(lots)

    def plotted(self) -> Plotted:
        notices = [] if self._rows else ["The table has no applicant at the levels named."]
        if self._rows > MOST_POINTS:
            notices.append(f"The picture shows a sample of {MOST_POINTS:,} of {self._rows:,} rows.")
        points = self._points[:, np.argsort(self._points[0])]
        placed = ~np.isnan(points[1] + points[2])
        if not placed.all():
            notices.append("Applicants with no value on an axis are not drawn.")
        _, x, y, log_odds, outcomes = points[:, placed]
        return Plotted(x, y, sigmoid(log_odds), outcomes, tuple(notices), self._rows)


def _lowest(lots: Array) -> slice | Indices:
    if len(lots) <= MOST_POINTS:
        return slice(None)
    return np.argpartition(lots, MOST_POINTS)[:MOST_POINTS]
