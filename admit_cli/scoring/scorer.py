"""Score a source chunk by chunk. `predict`, `evaluate`, `forecast` and `boundary` share this."""

from collections import Counter
from collections.abc import Callable, Iterator
from dataclasses import replace
from typing import NamedTuple

import numpy as np

from admit_cli.model.rows import Rows
from admit_cli.model.trained import Model
from admit_cli.model.values import Notation
from admit_cli.preparing.faults import Faults
from admit_cli.preparing.ids import has_id
from admit_cli.preparing.observations import Observations, read_features
from admit_cli.preparing.options import Labels
from admit_cli.preparing.outcomes import Blanks, read_decisions
from admit_cli.preparing.weights import WeightSums
from admit_cli.scoring.audit import Audit, Counts
from admit_cli.scoring.groups import Groups
from admit_cli.scoring.matching import outcome_in
from admit_cli.sources.cells import Cells, as_words
from admit_cli.sources.source import Chunk, Source
from admit_cli.support import limits
from admit_cli.support.arrays import Floats, Indices, Mask
from admit_cli.support.notices import Refusal, option
from admit_cli.support.phrases import listing


class Scored(NamedTuple):
    """The rows of a chunk, with their log-odds."""

    seen: Observations
    rows: Rows
    log_odds: Floats  # NaN for a row that has a fault.
    groups: Indices | None

    def take(self, kept: Mask) -> Scored:
        if kept.all():
            return self
        index = np.flatnonzero(kept)
        groups = None if self.groups is None else self.groups[index]
        return Scored(self.seen.take(index), self.rows.take(index), self.log_odds[index], groups)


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
        self._audit = Audit(model, source)
        # With no header, `7,45,85` could be an id and two scores, or two scores and an outcome.
        trained = model.schema.outcome
        is_presumed = not source.has_names and source.find(trained.column)
        self._read_as = outcome or (trained if is_presumed else None)

    @property
    def rows(self) -> int:
        return self._audit.counts.rows

    @property
    def unscored(self) -> int:
        return self._audit.counts.unscored

    @property
    def weights(self) -> WeightSums:
        return self._audit.counts.weights

    def map_all[Result](
        self, work: Callable[[Chunk, Scored], Result], with_repeats: bool = True
    ) -> Iterator[Result]:
        """Do the work on every row, scored or not."""

        def run(chunk: Chunk) -> tuple[Result, Counts, list[tuple[int, str]]]:
            faults = Faults(chunk.lines)
            scored, counts = self._score(chunk, faults)
            return work(chunk, scored), counts, faults.causes

        # A file's last result waits for the verdict on the whole. A pipe's reader cannot wait.
        held: list[Result] = []
        for result, counts, causes in self.source.map(
            run, "Scoring", None if with_repeats else has_id
        ):
            self._audit.add(counts, causes)
            held.append(result)
            if len(held) > 1 or self.source.done() is None:
                yield held.pop(0)
        self._audit.refuse_another_scale()
        yield from held

    def map[Result](self, work: Callable[[Scored], Result]) -> Iterator[Result]:
        """Do the work on the usable rows. Refuses, at the end, a table with too few of them."""

        def usable(_: Chunk, scored: Scored) -> Result:
            is_scored = scored.log_odds == scored.log_odds
            return work(
                scored.take(is_scored & (scored.seen.outcomes >= 0) if self.outcome else is_scored)
            )

        yield from self.map_all(usable, with_repeats=False)
        self._audit.require_usable_rows(self.outcome, self._labels)
        if self._weight and not self.weights.total:
            raise Refusal(f"Every weight in {self.source.label} is 0. Check {option('weight')}.")

    def notices(self) -> tuple[str, ...]:
        return self._audit.notices()

    def _score(self, chunk: Chunk, faults: Faults) -> tuple[Scored, Counts]:
        schema, notation, outcome = self.model.schema, chunk.source.notation, self._read_as
        year = schema.year.name if schema.year and chunk.source.find(schema.year.name) else None
        by = self.groups.name if self.groups else None
        extra = [year, *((outcome.column, *outcome.out_of) if outcome else ()), self._weight, by]
        as_text = {*schema.categories, *self.source.text_columns.intersection(extra), by}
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
            (chunk.source, name): int(np.count_nonzero(column.is_outside(values[name])))
            for name, column in schema.numbers.items()
            if not column.holds(values[name])
        }
        counts = Counts(
            unscored=faults.count,
            by_part=Counter({chunk.source: rows.height}),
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
