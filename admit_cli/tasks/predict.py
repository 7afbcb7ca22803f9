"""A chance for every row of a table."""

from collections.abc import Callable, Iterator
from contextlib import contextmanager
from typing import TypeVar

import numpy as np
import pandas as pd

from admit_cli.model.logistic import reaches, sigmoid
from admit_cli.model.trained import Model
from admit_cli.scoring.matching import open_for
from admit_cli.scoring.options import Asked
from admit_cli.scoring.scorer import Scored, Scorer
from admit_cli.sinks.text import Field, as_csv, as_json_lines, csv_header
from admit_cli.sources.frame import FrameSource
from admit_cli.sources.options import Input
from admit_cli.sources.source import Chunk, Source
from admit_cli.support.notices import Notice, Refusal, option
from admit_cli.support.phrases import listing
from admit_cli.tasks.answer import WITHHELD

Result = TypeVar("Result")


class Predictions:
    """The rows of an open table with their new fields, as they arrive."""

    def __init__(self, model: Model, source: Source, asked: Asked) -> None:
        if asked.explain:
            raise Refusal(
                f"{option('explain')} is for one applicant. Give the values in place of a table."
            )
        if asked.interval and model.covariance is None:
            raise Refusal(
                f"A fit that did not converge has no intervals. Leave out {option('interval')}."
            )
        if asked.interval and model.summary.nearly_separated:
            source.notices.append(f"Where a scored row has no interval: {WITHHELD}")
        self.model, self.source, self.asked = model, source, asked
        self.scorer = Scorer(model, source)

    def map(self, work: Callable[[Chunk, dict[str, Field]], Result]) -> Iterator[Result]:
        return self.scorer.map_all(lambda chunk, scored: work(chunk, self._fields(scored)))

    def _fields(self, scored: Scored) -> dict[str, Field]:
        chances = sigmoid(scored.log_odds)
        fields: list[Field] = [chances, reaches(chances, self.asked.threshold)]
        if self.asked.interval:
            margins = self.model.margins(scored.seen.values, scored.rows)
            fields += [sigmoid(scored.log_odds - margins), sigmoid(scored.log_odds + margins)]
        return dict(zip(self.asked.added_names, fields, strict=True))

    def written(self, as_json: bool) -> Iterator[bytes | memoryview]:
        """The input with the new fields appended, as CSV or JSON Lines."""
        source, added = self.source, self.asked.added_names
        if taken := list(filter(source.find, added)):
            raise Refusal(
                f"{source.label} already has {listing(taken)}. Add {option('prefix', 'new_')} or "
                "the like."
            )
        if not as_json:
            yield csv_header(source, added)
        yield from (piece.data for piece in self.map(as_json_lines if as_json else as_csv))

    def frame(self) -> pd.DataFrame:
        """The new fields alone, under the input's index. `attrs` has the notices."""
        names, source = self.asked.added_names, self.source
        pieces = self.map(lambda _, fields: np.array(list(fields.values()), np.float64))
        values = np.hstack([np.empty((len(names), 0)), *pieces])
        values[1, np.isnan(values[0])] = np.nan
        index = source.frame.index if isinstance(source, FrameSource) else None
        frame = pd.DataFrame(values.T, index, names, copy=False)
        frame.attrs["notices"] = [str(Notice(message)) for message in self.scorer.notices()]
        return frame


@contextmanager
def predictions(model: Model, given: Input, asked: Asked) -> Iterator[Predictions]:
    with open_for(model.schema, given, eager=True) as source:
        yield Predictions(model, source, asked)
