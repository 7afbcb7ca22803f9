"""A DataFrame as a source."""

from collections.abc import Callable, Collection, Iterator, Sequence
from dataclasses import dataclass
from functools import partial
from typing import Any

import numpy as np
import pandas as pd

from admit_cli.model.values import spelled
from admit_cli.sources.cells import Cells, Numbers, Words, are_sound, as_numbers
from admit_cli.sources.head import MOST_ROWS
from admit_cli.sources.options import Input
from admit_cli.sources.source import Chunk, Expected, Source
from admit_cli.sources.totals import SUMMARY_ROW, summary_words
from admit_cli.support.arrays import Indices, Lines, take_lines
from admit_cli.support.notices import Refusal

CHUNK_ROWS = 131_072


class FrameSource(Source):
    line_noun = "row"

    def __init__(
        self,
        frame: pd.DataFrame,
        header: Sequence[str] | None,
        label: str,
        given: Input,
        expected: Expected,
    ) -> None:
        self.frame, self.label, self.notation, self.notices = frame, label, given.notation, []
        self.name_columns(header, frame.shape[1], given, expected)
        self.text_columns = frozenset(
            name
            for name, kind in zip(self.names, frame.dtypes, strict=True)
            if isinstance(kind, pd.CategoricalDtype)
        )
        first = _as_words(frame.iloc[:MOST_ROWS, 0], ".")
        self.summary_words = summary_words([first.texts[code] for code in first.values], expected)
        self._sent = 0

    def chunks(self) -> Iterator[Callable[[], Chunk]]:
        for start in range(0, len(self.frame), CHUNK_ROWS):
            rows = self.frame.iloc[start : start + CHUNK_ROWS]
            self._sent += len(rows)
            yield partial(FrameChunk, self, rows, range(start, start + len(rows)))

    def done(self) -> float | None:
        return self._sent / len(self.frame)

    def line_name(self, line: int) -> str:
        return str(self.frame.index[line])


def open_frame(frame: object, given: Input, expected: Expected) -> FrameSource:
    if not isinstance(frame, pd.DataFrame):
        raise Refusal(f"Give a DataFrame or a path, not {type(frame).__name__}.")
    if not frame.shape[1]:
        raise Refusal("The DataFrame has no columns.")
    is_numbered = frame.columns.equals(pd.RangeIndex(frame.shape[1]))
    names = [" ".join(map(str, n)) if isinstance(n, tuple) else str(n) for n in frame.columns]
    return FrameSource(frame, None if is_numbered else names, given.label, given, expected)


@dataclass(frozen=True, eq=False)
class FrameChunk(Chunk):
    source: FrameSource
    frame: pd.DataFrame
    lines: Lines

    def cells(self, names: Collection[str], as_text: Collection[str] = ()) -> dict[str, Cells]:
        return {name: self._cells(name, name in as_text) for name in names}

    def _cells(self, name: str, as_text: bool) -> Cells:
        column, notation = self.frame.iloc[:, self.source.place(name)], self.source.notation
        if column.dtype.kind in "iuf" and not as_text:
            is_whole = column.dtype.kind == "i" and not column.hasnans
            values = (
                column.to_numpy(np.int64) if is_whole else column.to_numpy(float, na_value=np.nan)
            )
            if are_sound(values):
                return Numbers(values)
        words = _as_words(column, notation.decimal)
        return words if as_text else as_numbers(words, notation)

    def take(self, rows: Indices) -> "FrameChunk":
        return FrameChunk(self.source, self.frame.iloc[rows], take_lines(self.lines, rows))

    def misshapen(self) -> dict[int, str]:
        first = self.frame.iloc[:, 0]
        if first.dtype.kind != "O":
            return {}
        cases = str.lower, str.upper, str.title, str.capitalize
        words = [
            case(word) + end
            for word in self.source.summary_words
            for case in cases
            for end in ("", ":")
        ]
        return dict.fromkeys(np.flatnonzero(first.isin(words)).tolist(), SUMMARY_ROW)


def _as_words(column: "pd.Series[Any]", decimal: str) -> Words:
    def text(value: object) -> str:
        if isinstance(value, float):
            return spelled(value).replace(".", decimal)
        return str(value).removesuffix(" 00:00:00")

    try:
        codes, values = pd.factorize(column)
    except TypeError:  # Lists and the like cannot be hashed.
        codes, values = pd.factorize(column.map(str, na_action="ignore"))
    texts = [text(value) for value in values.tolist()] + ([""] if (codes < 0).any() else [])
    merged, distinct = pd.factorize(np.array(texts, object))  # 1 and "1" are one text.
    return Words(merged[codes], distinct.tolist())
