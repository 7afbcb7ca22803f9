"""The applicants to mark on a picture: all of a small file, a fair sample of a large one."""

from threading import Lock

import numpy as np

from admit_cli.arrays import Array, Floats, Indices, Mask
from admit_cli.fitting.design import GOLDEN
from admit_cli.jobs.boundary import Plane, Plotted
from admit_cli.jobs.labelled import Known, map_labelled, outcome_place
from admit_cli.jobs.scoring import Batch, open_scorer
from admit_cli.model.logistic import sigmoid
from admit_cli.model.trained import Model
from admit_cli.progress import Progress
from admit_cli.tables.options import Choices, Reading

MOST_POINTS = 2_000


class Sample:
    """Each row draws a lot and the lowest lots are kept, so threads may add in any order."""

    def __init__(self, plane: Plane) -> None:
        self._axes = plane.axes[0].name, plane.axes[-1].name
        self._points = np.empty((5, 0))
        self._rows = 0
        self._lock = Lock()

    def add_known(self, known: Known) -> None:
        self._add(known.batch, known.kept, known.outcomes)

    def add_unlabelled(self, batch: Batch) -> None:
        scored = ~batch.faults.unscored
        self._add(batch, scored, np.full(np.count_nonzero(scored), np.nan))

    def _add(self, batch: Batch, kept: slice | Mask, outcomes: Floats) -> None:
        # By line, so that the lots do not depend on where the blocks are cut.
        lots = (batch.records.lines[0] + np.arange(len(outcomes))) * GOLDEN % 1
        chosen = _lowest(lots)
        rows = np.arange(len(batch.log_odds))[kept][chosen]
        x, y = (batch.values[name][rows] for name in self._axes)
        drawn = np.array([lots[chosen], x, y, batch.log_odds[rows], outcomes[chosen]])
        with self._lock:
            points = np.hstack([self._points, drawn])
            self._points, self._rows = points[:, _lowest(points[0])], self._rows + len(lots)

    def plotted(self) -> Plotted:
        notices = []
        if self._rows > MOST_POINTS:
            notices.append(f"The picture shows a sample of {MOST_POINTS:,} of {self._rows:,} rows.")
        points = self._points[:, np.argsort(self._points[0])]
        placed = ~np.isnan(points[1] + points[2])
        if not placed.all():
            notices.append("Applicants with no value on an axis are not drawn.")
        _, x, y, log_odds, outcomes = points[:, placed]
        return Plotted(x, y, sigmoid(log_odds), outcomes, notices)


def _lowest(lots: Array) -> slice | Indices:
    if len(lots) <= MOST_POINTS:
        return slice(None)
    return np.argpartition(lots, MOST_POINTS)[:MOST_POINTS]


def read_plotted(
    model: Model, reading: Reading, choices: Choices, plane: Plane, progress: Progress
) -> Plotted:
    sample = Sample(plane)
    notices: list[str] = []
    with open_scorer(model, reading, progress) as scorer:
        if outcome_place(scorer, choices) is None:
            list(scorer.map(sample.add_unlabelled))
        else:
            list(
                map_labelled(
                    scorer, choices._replace(weight="none"), None, sample.add_known, notices
                )
            )
    scorer.require_rows()
    plotted = sample.plotted()
    return plotted._replace(
        notices=scorer.notices() + notices + plotted.notices, unscored=scorer.unscored
    )
