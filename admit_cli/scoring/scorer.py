"""Score a source chunk by chunk. `predict`, `evaluate`, `forecast` and `boundary` share this."""

from collections import Counter
from collections.abc import Callable, Iterator
from dataclasses import replace
from typing import NamedTuple, TypeVar

import numpy as np

from admit_cli.model.rows import Rows
from admit_cli.model.trained import Model
from admit_cli.model.values import Notation
from admit_cli.preparing.faults import LISTED_FAULTS, Faults
from admit_cli.preparing.ids import has_id
from admit_cli.preparing.observations import Observations, read_features
from admit_cli.preparing.options import Labels
from admit_cli.preparing.outcomes import (
    TOLERATED_LOSS,
    Blanks,
    about_labels,
    read_decisions,
    require_labels,
)
from admit_cli.preparing.weights import WeightSums
from admit_cli.scoring.groups import Groups
from admit_cli.scoring.matching import outcome_in
from admit_cli.sources.cells import Cells, as_words
from admit_cli.sources.source import Chunk, Source
from admit_cli.support import limits
from admit_cli.support.arrays import Floats, Indices, Mask
from admit_cli.support.notices import Refusal, option
from admit_cli.support.phrases import counted, listing, quoted
from admit_cli.support.sums import add

Result = TypeVar("Result")
FEW_ROWS = 5  # Too few to tell that a column is on another scale.


class Scored(NamedTuple):
    """The rows of a chunk, with their log-odds."""

    seen: Observations
    rows: Rows
    log_odds: Floats  # NaN for a row that has a fault.
    groups: Indices | None

    def take(self, kept: Mask) -> "Scored":
        if kept.all():
            return self
        index = np.flatnonzero(kept)
        groups = None if self.groups is None else self.groups[index]
        return Scored(self.seen.take(index), self.rows.take(index), self.log_odds[index], groups)


class _Counts(NamedTuple):
    """What the notices need, as sums that can be added."""

    rows: int
    unscored: int
    outside: Counter[str]  # Rows beyond the training range, by column.
    blanks: Blanks
    labels: Counter[str]
    unknown_labels: int
    weights: WeightSums


class Scorer:
    """With `labels`, any outcome column is read and checked, and rows without one are left out."""

    def __init__(
        self,
        model: Model,
        source: Source,
        labels: Labels | None = None,
        weight: str | None = None,
        by: str | None = None,
    ) -> None:
        self.model, self.source, self._labels, self._weight = model, source, labels, weight
        self.outcome = outcome = labels and outcome_in(model.schema, source, labels)
        self.groups = None if by is None else Groups(source, by)
        self._counts = _Counts(0, 0, Counter(), Blanks(0, 0, 0, []), Counter(), 0, WeightSums())
        self._causes: list[tuple[int, str]] = []
        self._outcome_notices: list[str] = []
        # With no header, `7,45,85` could be an id and two scores, or two scores and an outcome.
        trained = model.schema.outcome
        is_presumed = not source.has_names and source.find(trained.column)
        self._read_as = outcome or (trained if is_presumed else None)

    @property
    def rows(self) -> int:
        return self._counts.rows

    @property
    def unscored(self) -> int:
        return self._counts.unscored

    @property
    def weights(self) -> WeightSums:
        return self._counts.weights

    def map_all(
        self, work: Callable[[Chunk, Scored], Result], repeats: bool = True
    ) -> Iterator[Result]:
        """Do the work on every row, scored or not."""

        def run(chunk: Chunk) -> tuple[Result, _Counts, list[tuple[int, str]]]:
            faults = Faults(chunk.lines)
            scored, counts = self._score(chunk, faults)
            return work(chunk, scored), counts, faults.causes

        # A file's last result waits for the verdict on the whole. A pipe's reader cannot wait.
        held: list[Result] = []
        for result, counts, causes in self.source.map(run, "Scoring", None if repeats else has_id):
            self._counts = add(self._counts, counts)
            self._causes += sorted(causes)[: LISTED_FAULTS - len(self._causes)]
            held.append(result)
            if len(held) > 1 or self.source.done() is None:
                yield held.pop(0)
        self._refuse_another_scale()
        yield from held

    def _refuse_another_scale(self) -> None:
        for name, count in self._counts.outside.items():
            if count > max(self.rows / 2, FEW_ROWS - 1) and not self.source.notation.extrapolate:
                raise Refusal(
                    f"{self.source.label}: {name} is outside what the model was trained on "
                    f"({self.model.schema.numbers[name].seen_range}) in {count:,} of {self.rows:,} "
                    f"rows. Is it on another scale? If it is right, add "
                    f"{option('extrapolate', True)}."
                )

    def map(self, work: Callable[[Scored], Result]) -> Iterator[Result]:
        """Do the work on the usable rows. Refuses, at the end, a table with too few of them."""

        def usable(_: Chunk, scored: Scored) -> Result:
            is_scored = scored.log_odds == scored.log_odds
            return work(
                scored.take(is_scored & (scored.seen.outcomes >= 0) if self.outcome else is_scored)
            )

        yield from self.map_all(usable, repeats=False)
        self._judge()

    def _score(self, chunk: Chunk, faults: Faults) -> tuple[Scored, _Counts]:
        schema, notation, outcome = self.model.schema, chunk.source.notation, self._read_as
        year = schema.year.name if schema.year and chunk.source.find(schema.year.name) else None
        extra = [
            year,
            *((outcome.column, *outcome.out_of) if outcome else ()),
            self._weight,
            self.groups.name if self.groups else None,
        ]
        as_text = {*schema.categories, *self.source.text_columns.intersection(extra), extra[-1]}
        cells = chunk.cells({*schema.columns, *filter(None, extra)}, set(filter(None, as_text)))
        misshapen = chunk.misshapen()
        faults.add(np.array(list(misshapen), np.intp), misshapen.__getitem__)
        values = read_features(schema, cells, notation, faults)
        rows = self.model.encode(values)
        log_odds = rows.times(self.model.theta)
        if not np.isfinite(log_odds.sum()):
            faults.add(np.flatnonzero(~np.isfinite(log_odds)), lambda _: "its values are too large")

        labels, earlier = Counter[str](), faults.count
        seen = replace(self._decisions(cells, notation, faults), values=values)
        if outcome and not outcome.is_chance and (outcome.others or (seen.outcomes < 0).any()):
            words = as_words(cells[outcome.column])
            labels.update(
                dict(zip(words.texts[: limits.LEVELS], words.counts().tolist(), strict=False))
            )
        log_odds[faults.unusable] = np.nan
        outside = {
            name: int(np.count_nonzero(column.is_outside(values[name])))
            for name, column in schema.numbers.items()
            if not column.holds(values[name])
        }
        counts = _Counts(
            rows=rows.height,
            unscored=faults.count,
            outside=Counter(outside),
            blanks=Blanks.of(seen) if self.outcome else Blanks(0, 0, 0, []),
            labels=labels,
            unknown_labels=faults.count - earlier if outcome and not outcome.out_of else 0,
            weights=WeightSums.of(seen.weights),
        )
        groups = self.groups.read(cells[self.groups.name]) if self.groups else None
        return Scored(seen, rows, log_odds, groups), counts

    def _decisions(
        self, cells: dict[str, Cells], notation: Notation, faults: Faults
    ) -> Observations:
        earlier = len(faults.causes)
        seen = read_decisions(cells, self._read_as, self._weight, notation, faults)
        # The first chunk runs before any row is written, so it can still be refused whole.
        if self._read_as and not self.outcome and not self.rows:
            for line, cause in faults.causes[earlier:]:
                raise Refusal(
                    f"{self.source.at(line)}: with no header, the fields are taken as "
                    f"{listing(self.source.names)}, but {cause}. Name the columns with "
                    f"{option('names')}."
                )
        return seen

    def _judge(self) -> None:
        counts, label, outcome = self._counts, self.source.label, self.outcome
        first = self.fault_notices()[:1]
        if outcome and counts.unknown_labels > max(1, TOLERATED_LOSS * counts.rows):
            unknown = (
                f"{label} has {counted(counts.unknown_labels, 'outcome')} that the model does not "
                "know."
            )
            mend = f"Say which labels mean admitted with {option('positive')}."
            raise Refusal(" ".join([unknown, *first, mend]))
        if counts.rows == counts.unscored:
            raise Refusal(" ".join([f"{label} has no row that can be scored.", *first]))
        if outcome:
            self._outcome_notices = counts.blanks.judge(outcome, self.source)
            self._outcome_notices += about_labels(outcome, counts.labels, self.source.notation)
        if outcome and self._labels:
            held, trained = (
                [quoted(t) for t, _ in counts.labels.most_common()],
                self.model.schema.outcome,
            )
            known = {*counts.labels, *trained.positive, *trained.negative}
            require_labels(self._labels, outcome.column, known, lambda: listing(held))

    def fault_notices(self) -> list[str]:
        return [f"{self.source.at(line)}: not scored: {cause}." for line, cause in self._causes]

    def notices(self) -> tuple[str, ...]:
        """What to tell the user once the table is done."""
        numbers = self.model.schema.numbers
        notices = [*self.source.notices, *self.model.caveats({})]
        notices += [
            f"{name} is outside what the model was trained on ({numbers[name].seen_range}) "
            f"in {counted(count, 'row')}."
            for name, count in self._counts.outside.items()
        ]
        notices += self.fault_notices()
        if self.unscored:
            cut = f" The first {LISTED_FAULTS} are listed." if self.unscored > LISTED_FAULTS else ""
            notices.append(f"Not scored: {self.unscored:,} of {counted(self.rows, 'row')}.{cut}")
        return (*notices, *self._outcome_notices, *self.weights.notices())
