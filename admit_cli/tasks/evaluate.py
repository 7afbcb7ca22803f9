"""Measure a model against applicants whose outcomes are known."""

import math
from collections.abc import Callable, Iterable
from dataclasses import dataclass
from functools import partial, reduce
from typing import Any, NamedTuple

import numpy as np
import pandas as pd

from admit_cli.fitting.assessment import baseline
from admit_cli.model.logistic import Z_95
from admit_cli.model.summary import Scores
from admit_cli.model.trained import Model
from admit_cli.preparing.options import Labels
from admit_cli.preparing.weights import weight_column
from admit_cli.scoring.matching import open_for, outcome_in
from admit_cli.scoring.overlap import Overlap, overlap
from admit_cli.scoring.ranking import Ranking, rank
from admit_cli.scoring.scorer import Scored, Scorer
from admit_cli.scoring.tally import Tally
from admit_cli.sources.options import Input
from admit_cli.sources.source import PART_LINES
from admit_cli.support import limits
from admit_cli.support.arrays import Array, Floats, take_lines
from admit_cli.support.keywords import require_chance
from admit_cli.support.notices import Refusal, option
from admit_cli.support.phrases import listing, quoted
from admit_cli.support.record import Record, whole
from admit_cli.support.sums import add

BINS = 10
BAND_MISS = 0.1  # A band whose rate is this far off, and three deviations, is worth a mention.
SLIGHT = 0.02  # A miss by this share of the rarer outcome is too small to matter.
LISTED_LINES = 1000


@dataclass(frozen=True, repr=False, eq=False)
class Evaluation(Record):
    """How well a model did on a table."""

    model: Model
    file_names: str
    rows: int
    threshold: float
    overall: Tally
    baseline: Scores
    ranking: Ranking | None  # None without both classes.
    calibration: dict[tuple[float, float], Tally]
    group_column: str | None
    groups: dict[str, Tally]
    misclassified_lines: list[int]  # The first of them.
    misclassified_where: str
    luck: float  # How far the count could stray from the expected by chance, at 95%.
    overlap: Overlap
    unscored: int
    left_out: int  # Unscored, or with no outcome.
    heaviest_row: float  # Under relative weights, the most that one applicant counts for; else 1.
    worst_band: Tally | None  # Of those whose chances were clearly wrong.
    notices: tuple[str, ...]
    is_blurred: bool = False  # The bands and groups are rounded, for a report.

    @property
    def fractional(self) -> bool:
        return self.model.schema.outcome.is_chance

    @property
    def calibrated(self) -> bool:
        """Whether the chances add up to what happened, as nearly as luck allows or matters."""
        overall = self.overall
        slight = SLIGHT * min(overall.admitted, overall.applicants - overall.admitted)
        return abs(overall.expected - overall.admitted) <= max(self.luck, slight)

    def _rates(self, tally: Tally) -> dict[str, float | None]:
        return {
            "rows": whole(tally.applicants),
            "actual_rate": tally.mean(tally.admitted),
            "predicted_rate": tally.mean(tally.expected),
            "accuracy": None if self.fractional else tally.accuracy,
            "mean_absolute_error": tally.mean(tally.absolute_error) if self.fractional else None,
        }

    def _document(self) -> dict[str, Any]:
        overall = self.overall
        two_class = {
            "baseline_accuracy": self.baseline.accuracy,
            "misclassified": whole(overall.misclassified),
            "confusion": {key: whole(value) for key, value in overall.confusion.items()},
            "precision": overall.precision,
            "recall": overall.recall,
            "auc": self.ranking and self.ranking.auc,
            "misclassified_lines": self.misclassified_lines,
        }
        return {
            **self._rates(overall),
            "rows": self.rows,
            "applicants": whole(overall.applicants),
            "unscored": self.unscored,
            "expected": overall.expected,
            "actual": whole(overall.admitted),
            "calibrated": self.calibrated,
            "threshold": self.threshold,
            "training_data": self.overlap.is_training_data,
            "log_loss": overall.mean(overall.log_loss),
            "brier": overall.mean(overall.squared_error),
            **(dict.fromkeys(two_class) if self.fractional else two_class),
            "calibration": [
                {"low": low, "high": high, **self._rates(tally)}
                for (low, high), tally in self.calibration.items()
            ],
            "groups": {name: self._rates(tally) for name, tally in self.groups.items()},
        }


class _Sums(NamedTuple):
    """The rows' own figures come as lists, so that adding joins them."""

    by_bin: Floats
    by_group: Floats
    gradient: Floats  # Σp(1 - p)x, whose first entry is the variance that luck gives the count.
    wrong_rows: int
    wrong_lines: list[int]
    years: list[int]
    log_odds: list[Floats]
    outcomes: list[Array]
    weights: list[Floats]


def evaluate(
    model: Model,
    given: Input,
    labels: Labels,
    threshold: float,
    by: str | None,
    also: Callable[[Scored], None] = lambda _: None,
) -> Evaluation:
    """`also` sees the rows on the way, since a pipe can be read only once."""
    require_chance("threshold", threshold)
    schema, fractional = model.schema, model.schema.outcome.is_chance

    year = schema.year.name if schema.year else ""

    def measure(scored: Scored) -> _Sums:
        also(scored)
        seen, terms = scored.seen, Tally.terms(scored.log_odds, scored.seen.outcomes, threshold)

        sums = partial(Tally.sums, terms, seen)
        wrong = np.flatnonzero(seen.weigh(terms["predicted"] != seen.outcomes))
        return _Sums(
            by_bin=sums(np.minimum(terms["expected"] * BINS, BINS - 1).astype(np.intp), BINS),
            by_group=np.zeros(1) if scored.groups is None else sums(scored.groups, limits.LEVELS),
            gradient=scored.rows.totals(seen.weigh(terms["expected"] * (1 - terms["expected"]))),
            wrong_rows=len(wrong),
            wrong_lines=take_lines(seen.lines, wrong[:LISTED_LINES]).tolist(),
            years=pd.unique(seen.values.get(year, np.empty(0))).tolist(),
            log_odds=[scored.log_odds],
            outcomes=[seen.outcomes if fractional else seen.outcomes.astype(bool)],
            weights=[] if seen.weights is None else [seen.weights],
        )

    with open_for(schema, given) as source:
        if not outcome_in(schema, source, labels):
            raise Refusal(
                f"{source.label} has no outcome column {quoted(schema.outcome.column)}; it has "
                f"{listing(source.names)}. Name it with {option('target')}."
            )
        scorer = Scorer(model, source, labels, weight_column(schema, source, labels.weight), by)
        sums = reduce(add, scorer.map(measure))

    for weighted in sums.by_bin, sums.by_group, sums.gradient:
        weighted *= scorer.weights.scale
    overall = Tally(*sums.by_bin.sum(axis=0).tolist())
    if not overall.applicants:
        raise Refusal(" ".join([f"{source.label} has no decision to measure.", *scorer.notices()]))
    outcomes = np.concatenate(sums.outcomes)
    weights = np.concatenate(sums.weights) if sums.weights else None
    has_ranking = not fractional and 0 < overall.admitted < overall.applicants
    shared = overlap(model, source, overall, sums.years)
    variance = overall.squared_error if fractional and weights is None else sums.gradient[0]
    if model.covariance:
        variance += sums.gradient @ (model.covariance @ sums.gradient)
    by_group = scorer.groups.merged(sums.by_group) if scorer.groups else {}
    bands = {
        (place / BINS, (place + 1) / BINS): Tally(*row)
        for place, row in enumerate(sums.by_bin.tolist())
        if row[0]
    }
    return Evaluation(
        model=model,
        file_names=source.short_label,
        rows=len(outcomes),
        threshold=threshold,
        overall=overall,
        baseline=baseline(outcomes, weights, fractional),
        ranking=rank(sums.log_odds, outcomes, weights) if has_ranking else None,
        calibration=bands,
        group_column=scorer.groups.name if scorer.groups else None,
        groups={name: Tally(*row.tolist()) for name, row in by_group.items()},
        misclassified_lines=[]
        if fractional
        else [line % PART_LINES for line in sums.wrong_lines[:LISTED_LINES]],
        misclassified_where=source.where(sums.wrong_lines, sums.wrong_rows, most=30),
        luck=Z_95 * math.sqrt(max(variance, 0)),
        overlap=shared,
        unscored=scorer.unscored,
        left_out=scorer.rows - len(outcomes),
        heaviest_row=float(weights.max()) * scorer.weights.scale
        if weights is not None and scorer.weights.fractions
        else 1,
        worst_band=_worst_band(bands.values()),
        notices=(*scorer.notices(), *filter(None, [shared.caution])),
    )


def _worst_band(bands: Iterable[Tally]) -> Tally | None:
    def deviations(band: Tally) -> float:
        luck = band.expected * (1 - band.mean(band.expected))
        return abs(band.expected - band.admitted) / math.sqrt(luck + 1)

    off = [b for b in bands if abs(b.expected - b.admitted) > BAND_MISS * b.applicants]
    return max((band for band in off if deviations(band) > 3), key=deviations, default=None)
