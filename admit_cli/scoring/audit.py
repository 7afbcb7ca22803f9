"""What scoring met on its way through a table, and whether that makes the table unusable."""

from collections import Counter
from typing import NamedTuple

from admit_cli.model.labels import Outcome
from admit_cli.model.trained import Model
from admit_cli.preparing.faults import LISTED_FAULTS
from admit_cli.preparing.options import Labels
from admit_cli.preparing.outcomes import TOLERATED_LOSS, Blanks, about_labels, require_labels
from admit_cli.preparing.weights import WeightSums
from admit_cli.sources.source import Source
from admit_cli.support.notices import Refusal, option
from admit_cli.support.phrases import counted, listing, quoted
from admit_cli.support.sums import add

FEW_ROWS = 4  # Too few to tell that a column is on another scale, unless they are all there is.


class Counts(NamedTuple):
    """Sums that can be added."""

    unscored: int
    by_part: Counter[Source]  # Rows.
    outside: Counter[tuple[Source, str]]  # Rows beyond the training range, by table and column.
    blanks: Blanks
    labels: Counter[str]
    unknown_labels: int
    weights: WeightSums

    @property
    def rows(self) -> int:
        return self.by_part.total()


class Audit:
    def __init__(self, model: Model, source: Source) -> None:
        self._model, self._source = model, source
        self.counts = Counts(
            0, Counter(), Counter(), Blanks(0, 0, 0, []), Counter(), 0, WeightSums()
        )
        self._faults: list[str] = []
        self._about_outcomes: list[str] = []

    def add(self, counts: Counts, causes: list[tuple[int, str]]) -> None:
        self.counts = add(self.counts, counts)
        for line, cause in sorted(causes)[: LISTED_FAULTS - len(self._faults)]:
            self._faults.append(f"{self._source.at(line)}: not scored: {cause}.")

    def _outside(self, name: str) -> str:
        seen = self._model.schema.numbers[name].seen_range
        return f"{name} is outside what the model was trained on ({seen})"

    def refuse_another_scale(self) -> None:
        for (part, name), count in self.counts.outside.items():
            rows = self.counts.by_part[part]
            is_most = count > max(rows / 2, FEW_ROWS) or count == rows > 1
            if is_most and not self._source.notation.extrapolate:
                raise Refusal(
                    f"{part.label}: {self._outside(name)} in {count:,} of {rows:,} rows. "
                    f"Is it on another scale? If it is right, add {option('extrapolate', True)}."
                )

    def require_usable_rows(self, outcome: Outcome | None, labels: Labels | None) -> None:
        counts, source, first = self.counts, self._source, self._faults[:1]
        if outcome and counts.unknown_labels > max(1, TOLERATED_LOSS * counts.rows):
            unknown = counted(counts.unknown_labels, "outcome")
            said = f"{source.label} has {unknown} that the model does not know."
            mend = f"Say which labels mean admitted with {option('positive')}."
            raise Refusal(" ".join([said, *first, mend]))
        if counts.rows == counts.unscored:
            raise Refusal(
                " ".join(
                    [f"{source.label} has no row that can be scored.", *first, *source.notices]
                )
            )
        if outcome and labels:
            self._about_outcomes = counts.blanks.judge(outcome, source)
            self._about_outcomes += about_labels(outcome, counts.labels, source.notation)
            trained = self._model.schema.outcome
            held = [quoted(text) for text, _ in counts.labels.most_common()]
            known = {*counts.labels, *trained.positive, *trained.negative}
            require_labels(labels, outcome.column, known, lambda: listing(held))

    def notices(self) -> tuple[str, ...]:
        """What to tell the user once the table is done."""
        rows, unscored, outside = self.counts.rows, self.counts.unscored, Counter[str]()
        for (_, name), count in self.counts.outside.items():
            outside[name] += count
        notices = [*self._source.notices, *self._model.caveats({})]
        notices += [
            f"{self._outside(n)} in {counted(count, 'row')}." for n, count in outside.items()
        ]
        notices += self._faults
        if unscored:
            cut = f" The first {LISTED_FAULTS} are listed." if unscored > LISTED_FAULTS else ""
            notices.append(f"Not scored: {unscored:,} of {counted(rows, 'row')}.{cut}")
        return (*notices, *self._about_outcomes, *self.counts.weights.notices())
