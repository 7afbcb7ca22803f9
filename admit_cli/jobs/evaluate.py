"""Measure a model against applicants whose outcomes are known."""

import math
from typing import NamedTuple

import numpy as np

from admit_cli import limits
from admit_cli.arrays import Array, Floats
from admit_cli.errors import Refusal
from admit_cli.fitting.assessment import baseline
from admit_cli.jobs.groups import Groups
from admit_cli.jobs.labelled import Known, map_labelled
from admit_cli.jobs.plotted import Sample
from admit_cli.jobs.ranking import Ranking, rank
from admit_cli.jobs.scoring import open_scorer
from admit_cli.model.logistic import Losses, reaches, sigmoid
from admit_cli.model.trained import Model, Scores
from admit_cli.progress import Progress
from admit_cli.tables.options import Choices, Reading

BINS = 10
LISTED_LINES = 1000


class Tally(NamedTuple):
    """Sums over some applicants: all of them, one group, or one band of chances."""

    applicants: float
    admitted: float
    expected: float
    predicted: float
    true_positives: float
    log_loss: float
    squared_error: float
    absolute_error: float

    @property
    def actual_rate(self) -> float:
        return self.admitted / self.applicants

    @property
    def predicted_rate(self) -> float:
        return self.expected / self.applicants

    @property
    def confusion(self) -> dict[str, float]:
        hits = self.true_positives
        false_alarms, misses = self.predicted - hits, self.admitted - hits
        return {
            "tp": hits,
            "fp": false_alarms,
            "tn": self.applicants - self.admitted - false_alarms,
            "fn": misses,
        }

    @property
    def misclassified(self) -> float:
        return self.predicted + self.admitted - 2 * self.true_positives

    @property
    def accuracy(self) -> float:
        return (self.applicants - self.misclassified) / self.applicants

    @property
    def precision(self) -> float | None:
        return self.true_positives / self.predicted if self.predicted else None

    @property
    def recall(self) -> float | None:
        return self.true_positives / self.admitted if self.admitted else None

    @property
    def mean_log_loss(self) -> float:
        return self.log_loss / self.applicants

    @property
    def brier(self) -> float:
        return self.squared_error / self.applicants

    @property
    def mean_absolute_error(self) -> float:
        return self.absolute_error / self.applicants


class Evaluation(NamedTuple):
    file: str
    rows: int
    threshold: float
    fractional: bool
    overall: Tally
    baseline: Scores
    ranking: Ranking | None  # None without both classes.
    calibration: dict[tuple[float, float], Tally]
    group_column: str | None
    groups: dict[str, Tally]
    misclassified_lines: list[int]  # The first of them.
    misclassified_rows: int
    is_training_data: bool
    unscored: int
    left_out: int  # Unscored, or with no outcome.
    notices: list[str]


class _Part(NamedTuple):
    by_bin: Floats
    by_group: Floats
    wrong_lines: list[int]
    wrong_count: int
    log_odds: Floats
    outcomes: Array
    weights: Floats | None


def evaluate(
    model: Model,
    reading: Reading,
    choices: Choices,
    threshold: float,
    by: str | None,
    progress: Progress,
    sample: Sample | None = None,
) -> Evaluation:
    """`sample` is filled on the way, since a pipe can be read only once."""
    fractional = model.outcome.is_chance
    notices: list[str] = []
    wrong_lines: list[int] = []
    by_bin, by_group = (np.zeros((n, len(Tally._fields))) for n in (BINS, limits.LEVELS))

    def measure(known: Known) -> _Part:
        if sample is not None:
            sample.add_known(known)
        chances, outcomes = sigmoid(known.log_odds), known.outcomes
        predicted, errors = reaches(chances, threshold), chances - outcomes
        terms = [
            np.ones(len(chances)),
            outcomes,
            chances,
            predicted,
            predicted * outcomes,
            Losses.of(known.log_odds, outcomes).loss,
            errors**2,
            np.abs(errors),
        ]

        def sums(keys: Array, count: int) -> Floats:
            return np.column_stack([np.bincount(keys, known.weigh(term), count) for term in terms])

        wrong = known.weigh(predicted != outcomes) > 0
        return _Part(
            sums(np.minimum(chances * BINS, BINS - 1).astype(np.intp), BINS),
            np.zeros(1) if known.groups is None else sums(known.groups, limits.LEVELS),
            known.lines(wrong, LISTED_LINES) if len(wrong_lines) < LISTED_LINES else [],
            int(np.count_nonzero(wrong)),
            known.log_odds,
            outcomes if fractional else outcomes.astype(bool),
            known.weights,
        )

    parts = []
    with open_scorer(model, reading, progress) as scorer:
        groups = None if by is None else Groups(scorer, by)
        for part in map_labelled(scorer, choices, groups, measure, notices):
            by_bin += part.by_bin
            by_group += part.by_group
            wrong_lines += part.wrong_lines[: LISTED_LINES - len(wrong_lines)]
            parts.append(part._replace(by_group=np.zeros(1)))

    overall = Tally(*by_bin.sum(axis=0).tolist())
    if not overall.applicants:
        raise Refusal(f"Every weight in {reading.label} is 0. Check --weight.")
    outcomes = np.concatenate([part.outcomes for part in parts])
    weighted = [part.weights for part in parts if part.weights is not None]
    weights = np.concatenate(weighted) if weighted else None
    ranking = None
    if not fractional and 0 < overall.admitted < overall.applicants:
        ranking = rank([part.log_odds for part in parts], outcomes, weights)
    # The loss is a fingerprint that survives sorting the rows and saving the file anew.
    is_training_data = math.isclose(overall.applicants, model.summary.applicants) and math.isclose(
        overall.mean_log_loss, model.summary.fitted.log_loss
    )
    if is_training_data:
        notices.append(
            "This is the training file, so these figures flatter the model. "
            "admit show gives the held-out ones."
        )
    return Evaluation(
        file=reading.label,
        rows=len(outcomes),
        threshold=threshold,
        fractional=fractional,
        overall=overall,
        baseline=baseline(outcomes, weights, fractional),
        ranking=ranking,
        calibration={
            (place / BINS, (place + 1) / BINS): Tally(*sums)
            for place, sums in enumerate(by_bin.tolist())
            if sums[0]
        },
        group_column=groups.name if groups else None,
        groups={n: Tally(*s.tolist()) for n, s in groups.merged(by_group).items()}
        if groups
        else {},
        misclassified_lines=[] if fractional else wrong_lines,
        misclassified_rows=sum(part.wrong_count for part in parts),
        is_training_data=is_training_data,
        unscored=scorer.unscored,
        left_out=scorer.rows - len(outcomes),
        notices=scorer.notices() + notices,
    )
