"""Score a file block by block. `predict`, `evaluate`, `forecast` and `boundary` share this."""

from collections import Counter
from collections.abc import Callable, Collection, Iterator
from contextlib import contextmanager
from typing import NamedTuple, TypeVar

import numpy as np

from admit_cli.arrays import Array, Floats, Mask
from admit_cli.errors import Refusal
from admit_cli.jobs.applicant import model_caveats, seen_range
from admit_cli.jobs.matching import expectations, match
from admit_cli.model.rows import Rows
from admit_cli.model.trained import Model
from admit_cli.model.transform import Column, NumberColumn, Unusable
from admit_cli.model.values import Notation
from admit_cli.phrases import counted
from admit_cli.progress import Progress
from admit_cli.tables.cells import Cells, Words, read_cells
from admit_cli.tables.options import Reading
from admit_cli.tables.records import Records
from admit_cli.tables.table import Table, open_table

Result = TypeVar("Result")

LISTED_FAULTS = 100


class Faults:
    """The rows of one block that cannot be scored, with the causes of the first."""

    def __init__(self, records: Records) -> None:
        self.unscored: Mask = np.zeros(len(records.starts), bool)
        self._lines = records.lines
        self.causes: list[tuple[int, str]] = []

    def add(self, rows: Array, cause: Callable[[int], str]) -> None:
        rows = rows[~self.unscored[rows]]
        self.unscored[rows] = True
        self.causes += [(int(self._lines[row]), cause(row)) for row in rows[:LISTED_FAULTS]]

    def read(self, words: Words, read: Callable[[str], float]) -> Floats:
        """Read each distinct text once. Rows whose text is unusable get a fault, and 0."""
        values, causes = [], {}
        for code, text in enumerate(words.texts):
            try:
                values.append(read(text))
            except Unusable as cause:
                values.append(0)
                causes[code] = str(cause)
        if causes:
            unusable = np.zeros(len(values), bool)
            unusable[list(causes)] = True
            self.add(np.flatnonzero(unusable[words.codes]), lambda row: causes[words.codes[row]])
        return words.spread(values)


class Batch(NamedTuple):
    records: Records
    cells: dict[int, Cells]
    values: dict[str, Array]
    rows: Rows
    log_odds: Floats  # Meaningless in rows that have a fault.
    faults: Faults


class Scorer:
    def __init__(self, model: Model, table: Table, progress: Progress) -> None:
        self.model, self.table, self._progress = model, table, progress
        self.match = match(model, table)
        self.rows = self.unscored = 0
        self._causes: list[tuple[int, str]] = []
        self._outside: Counter[str] = Counter()

    @property
    def notation(self) -> Notation:
        return self.table.layout.notation

    def map(
        self,
        work: Callable[[Batch], Result],
        numbers: Collection[int] = (),
        words: Collection[int] = (),
    ) -> Iterator[Result]:
        """`numbers` and `words` are further columns for the work, which may add faults."""
        transform, places = self.model.transform, self.match.features
        as_words = {places[name] for name in transform.categories}.union(words)
        as_numbers = {places[name] for name in transform.numbers}.union(numbers) - as_words

        def score(records: Records) -> tuple[Result, Faults, dict[str, int]]:
            batch = self._batch(
                records, read_cells(records, self.table.layout, as_numbers, as_words)
            )
            result, scored = work(batch), ~batch.faults.unscored
            outside = {
                name: int(np.count_nonzero(column.is_outside(batch.values[name]) & scored))
                for name, column in transform.numbers.items()
            }
            return result, batch.faults, outside

        for result, faults, outside in self.table.map(score, "Scoring", self._progress):
            self.rows += len(faults.unscored)
            self.unscored += int(np.count_nonzero(faults.unscored))
            self._causes += sorted(faults.causes)[: LISTED_FAULTS - len(self._causes)]
            self._outside.update(outside)
            yield result

    def _batch(self, records: Records, cells: dict[int, Cells]) -> Batch:
        faults, width = Faults(records), self.table.layout.width
        faults.add(records.misshapen(width), lambda row: records.complaint(row, width))
        values = {
            name: self._values(column, cells[self.match.features[name]], faults)
            for name, column in self.model.transform.columns.items()
        }
        rows = self.model.transform.encode(values)
        log_odds = rows.times(self.model.theta)
        if not np.isfinite(log_odds.sum()):
            faults.add(np.flatnonzero(~np.isfinite(log_odds)), lambda _: "its values are too large")
        return Batch(records, cells, values, rows, log_odds, faults)

    def _values(self, column: Column, cells: Cells, faults: Faults) -> Array:
        if isinstance(cells, Words) and isinstance(column, NumberColumn):
            alike = self.notation.amounts(cells.texts)
            cells = alike[0].take(cells.codes) if alike and alike[1] in ("", column.unit) else cells
        if isinstance(cells, Words):
            return faults.read(cells, lambda text: column.read(text, self.notation))
        assert isinstance(column, NumberColumn)
        cells = self.notation.with_gaps(cells)
        if column.fill is None and np.isnan(cells.sum()):
            gaps = np.isnan(cells)
            faults.add(np.flatnonzero(gaps), lambda _: column.gap_complaint)
            return np.where(gaps, column.typical, cells)
        return cells

    def notices(self) -> list[str]:
        """What to tell the user once the file is done."""
        label, numbers = self.table.label, self.model.transform.numbers
        notices = [*self.table.notices, *model_caveats(self.model)]
        notices += [
            f"{name} is outside what the model was trained on ({seen_range(numbers[name])}) "
            f"in {counted(count, 'row')}."
            for name, count in self._outside.items()
            if count
        ]
        notices += [f"{label}, line {line}: not scored: {cause}." for line, cause in self._causes]
        if self.unscored:
            cut = f" The first {LISTED_FAULTS} are listed." * (self.unscored > LISTED_FAULTS)
            notices.append(f"Not scored: {self.unscored:,} of {counted(self.rows, 'row')}.{cut}")
        return notices

    def require_rows(self) -> None:
        if self.rows == self.unscored:
            why = "".join(f" Line {line}: {cause}." for line, cause in self._causes[:1])
            raise Refusal(f"{self.table.label} has no row that can be scored.{why}")


@contextmanager
def open_scorer(
    model: Model, reading: Reading, progress: Progress, eager: bool = False
) -> Iterator[Scorer]:
    reading = reading._replace(extra_gaps=reading.extra_gaps + model.origin.extra_gaps)
    with open_table(reading, expectations(model), eager) as table:
        yield Scorer(model, table, progress)
