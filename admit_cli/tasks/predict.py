"""A chance for every row of a table."""

from collections.abc import Callable, Iterator
from contextlib import contextmanager
from functools import partial
from itertools import chain, islice

import numpy as np
import pandas as pd

from admit_cli.model.logistic import reaches, sigmoid
from admit_cli.model.trained import Model
from admit_cli.scoring.matching import open_for
from admit_cli.scoring.options import Asked
from admit_cli.scoring.scorer import Scored, Scorer
from admit_cli.sinks.added import Added, Field
from admit_cli.sinks.formats import Columns, OutputKind, refuse_twins, written
from admit_cli.sinks.text import Delimited, Written, as_json_lines, in_the_inputs_encoding
from admit_cli.sinks.typed import as_arrays, as_cells
from admit_cli.sources.frame import FrameSource
from admit_cli.sources.jsonl import JsonChunk, JsonSource
from admit_cli.sources.options import Input
from admit_cli.sources.source import Chunk, Source
from admit_cli.support.notices import Notice, Refusal, option
from admit_cli.tasks.answer import WITHHELD


class Predictions:
    """The rows of an open table with their new fields, as they arrive."""

    def __init__(self, model: Model, source: Source, asked: Asked) -> None:
        if asked.each:
            raise Refusal(
                f"{option('each')} is for one applicant. Give values in place of a table."
            )
        if asked.interval and model.covariance is None:
            raise Refusal(
                f"A fit that did not converge has no intervals. Leave out {option('interval')}."
            )
        if asked.interval and model.summary.nearly_separated:
            source.notices.append(f"Where a scored row has no interval: {WITHHELD}")
        self.model, self.source, self.asked = model, source, asked
        self.scorer, self._pushes = Scorer(model, source), asked.push_names(model.schema)
        self.added_names = [*asked.chance_names, *self._pushes.values()]

    def map[Result](self, work: Callable[[Chunk, Added], Result]) -> Iterator[Result]:
        return self.scorer.map_all(lambda chunk, scored: work(chunk, self._added(scored)))

    def _added(self, scored: Scored) -> Added:
        chances = sigmoid(scored.log_odds)
        fields: list[Field] = [chances, reaches(chances, self.asked.threshold)]
        if self.asked.interval:
            margins = self.model.margins(scored.seen.values, scored.rows)
            fields += [sigmoid(scored.log_odds - margins), sigmoid(scored.log_odds + margins)]
        pushes = self.model.pushes(scored.rows) if self._pushes else {}
        return Added(
            dict(zip(self.asked.chance_names, fields, strict=True)),
            {
                new: np.where(np.isnan(chances), np.nan, pushes[n])
                for n, new in self._pushes.items()
            },
        )

    @property
    def own_kind(self) -> OutputKind:
        """The format that answers the input's."""
        return "json" if isinstance(self.source.parts[0], JsonSource) else "text"

    def written(self, kind: OutputKind, to_file: bool = False) -> Iterator[Written]:
        """The input with the new fields appended."""
        source = self.source
        refuse_twins(source.label, source.names, self.added_names)
        if kind in ("xlsx", "parquet"):
            typed = partial(
                as_cells if kind == "xlsx" else as_arrays,
                names=source.names,
                scores=self.model.schema.numbers,
            )
            empty: Columns = {name: [] for name in [*source.names, *self.added_names]}
            blocks = self.map(typed)
            yield written(kind, chain([next(blocks, empty)], blocks))
        elif kind == "json":
            yield from self.map(self._json_lines)
        else:
            text = Delimited(source, kind)
            rows = (piece.data for piece in self.map(text.rows))
            # The header waits for the first rows, so that a refusal leaves nothing written.
            first = list(islice(rows, 1))
            pieces: Iterator[Written] = chain([text.header(self.added_names)], first, rows)
            yield from in_the_inputs_encoding(source, pieces) if to_file else pieces

    def _json_lines(self, chunk: Chunk, added: Added) -> Written:
        if isinstance(chunk, JsonChunk):
            refuse_twins(chunk.source.label, chunk.keys, self.added_names)
        return as_json_lines(chunk, added).data

    def frame(self) -> pd.DataFrame:
        """The new fields alone, under the input's index. `attrs` has the notices."""
        names, source = self.added_names, self.source
        found = list(self.map(lambda chunk, added: (chunk.lines, [*added.columns.values()])))
        values = np.hstack([np.empty((len(names), 0)), *(fields for _, fields in found)])
        values[1, np.isnan(values[0])] = np.nan
        index = None
        if source.file is None and isinstance(source, FrameSource):
            index = source.frame.index
            if len(index) > values.shape[1]:
                index = index[np.concatenate([lines for lines, _ in found])]
        frame = pd.DataFrame(values.T, index, names, copy=False)
        frame.attrs["notices"] = [str(Notice(message)) for message in self.scorer.notices()]
        return frame


@contextmanager
def predictions(model: Model, given: Input, asked: Asked) -> Iterator[Predictions]:
    with open_for(model.schema, given, eager=True) as source:
        yield Predictions(model, source, asked)
