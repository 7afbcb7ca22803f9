"""Score a source chunk by chunk. `predict`, `evaluate`, `forecast` and `boundary` share this."""

from collections import Counter
from collections.abc import Callable, Iterator
from typing import NamedTuple, TypeVar

import numpy as np

from admit_cli.model.labels import Outcome
from admit_cli.model.rows import Rows
from admit_cli.model.trained import Model
from admit_cli.model.values import Notation
from admit_cli.preparing.faults import LISTED_FAULTS, Faults
from admit_cli.preparing.observations import Observations, read_features
from admit_cli.preparing.outcomes import TOLERATED_LOSS, Blanks, read_outcomes, require_labels
from admit_cli.preparing.weights import read_weights
from admit_cli.scoring.groups import Groups
from admit_cli.sources.cells import Cells, as_words
from admit_cli.sources.source import Chunk, Source
from admit_cli.support import limits
from admit_cli.support.arrays import Array, Floats, Indices, Mask
from admit_cli.support.notices import Refusal, option
from admit_cli.support.phrases import counted, listing, quoted
from admit_cli.support.sums import add

Result = TypeVar("Result")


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


class Scorer:
    """With an `outcome`, rows that lack one are left out, and the labels are checked."""

    def __init__(
        self,
        model: Model,
        source: Source,
        outcome: Outcome | None = None,
        weight: str | None = None,
        by: str | None = None,
    ) -> None:
        self.model, self.source, self._outcome, self._weight = model, source, outcome, weight
        self.groups = None if by is None else Groups(source, by)
        self._counts = _Counts(0, 0, Counter(), Blanks(0, 0, 0, []), Counter(), 0)
        self._causes: list[tuple[int, str]] = []
        self._blank_notices: list[str] = []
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

    def map_all(self, work: Callable[[Chunk, Scored], Result]) -> Iterator[Result]:
        """Do the work on every row, scored or not."""

        def run(chunk: Chunk) -> tuple[Result, _Counts, list[tuple[int, str]]]:
            faults = Faults(chunk.lines)
            scored, counts = self._score(chunk, faults)
            return work(chunk, scored), counts, faults.causes

        for result, counts, causes in self.source.map(run, "Scoring"):
            self._counts = add(self._counts, counts)
            self._causes += sorted(causes)[: LISTED_FAULTS - len(self._causes)]
            yield result

    def map(self, work: Callable[[Scored], Result]) -> Iterator[Result]:
        """Do the work on the usable rows. Refuses, at the end, a table with too few of them."""

        def usable(_: Chunk, scored: Scored) -> Result:
            needed = (
                scored.log_odds if self._outcome is None else scored.log_odds + scored.seen.outcomes
            )
            return work(scored.take(needed == needed))

        yield from self.map_all(usable)
        self._judge()

    def _score(self, chunk: Chunk, faults: Faults) -> tuple[Scored, _Counts]:
        schema, notation, outcome = self.model.schema, chunk.source.notation, self._read_as
        year = schema.year.name if schema.year and chunk.source.find(schema.year.name) else None
        extra = [
            year,
            outcome and outcome.column,
            self._weight,
            self.groups.name if self.groups else None,
        ]
        as_text = {*schema.categories, *self.source.text_columns.intersection(extra), extra[-1]}
        cells = chunk.cells({*schema.columns, *filter(None, extra)}, set(filter(None, as_text)))
        misshapen = chunk.misshapen()
        faults.add(np.array(list(misshapen), np.intp), misshapen.__getitem__)
        values = read_features(schema, cells, notation, faults)
        weights = (
            read_weights(cells[self._weight], self._weight, notation, faults)
            if self._weight
            else None
        )
        rows = self.model.encode(values)
        log_odds = rows.times(self.model.theta)
        if not np.isfinite(log_odds.sum()):
            faults.add(np.flatnonzero(~np.isfinite(log_odds)), lambda _: "its values are too large")

        outcomes, labels, earlier = (
            np.broadcast_to(np.nan, rows.height),
            Counter[str](),
            faults.count,
        )
        if outcome:
            outcomes = self._outcomes(cells[outcome.column], outcome, notation, faults)
        if outcome and outcome.others:
            words = as_words(cells[outcome.column])
            labels.update(
                dict(zip(words.texts[: limits.LEVELS], words.counts().tolist(), strict=False))
            )
        seen = Observations(values, outcomes, weights, chunk.lines)
        log_odds[faults.unusable] = np.nan
        outside = {
            name: int(np.count_nonzero(column.is_outside(values[name]) & ~faults.unusable))
            for name, column in schema.numbers.items()
        }
        blanks = Blanks.of(seen) if self._outcome else Blanks(0, 0, 0, [])
        counts = _Counts(
            rows.height, faults.count, Counter(outside), blanks, labels, faults.count - earlier
        )
        groups = self.groups.read(cells[self.groups.name]) if self.groups else None
        return Scored(seen, rows, log_odds, groups), counts

    def _outcomes(
        self, cells: Cells, outcome: Outcome, notation: Notation, faults: Faults
    ) -> Array:
        earlier = len(faults.causes)
        outcomes = read_outcomes(cells, outcome, notation, faults)
        # The first chunk runs before any row is written, so it can still be refused whole.
        if self._outcome is None and not self.rows:
            for line, cause in faults.causes[earlier:]:
                raise Refusal(
                    f"{self.source.at(line)}: with no header, the fields are taken as "
                    f"{listing(self.source.names)}, but {cause}. Name the columns with "
                    f"{option('names')}."
                )
        return outcomes

    def _judge(self) -> None:
        counts, label, outcome = self._counts, self.source.label, self._outcome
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
            self._blank_notices = counts.blanks.judge(outcome, self.source)
        if outcome and outcome.others:
            held = [quoted(text) for text, _ in counts.labels.most_common()]
            known = {*counts.labels, *self.model.schema.outcome.positive}
            require_labels(outcome, known, lambda: listing(held))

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
        return (*notices, *self._blank_notices)
