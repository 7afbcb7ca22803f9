"""A DataFrame as a source."""

import json
from collections.abc import Callable, Collection, Iterator, Sequence
from contextlib import suppress
from dataclasses import dataclass
from functools import partial
from typing import Any

import numpy as np
import pandas as pd
from pandas.api.types import infer_dtype
from pandas.util import hash_pandas_object

from admit_cli.model.spelling import is_padded
from admit_cli.model.values import spelled
from admit_cli.sources.cells import Cells, Numbers, Words, as_numbers
from admit_cli.sources.head import MOST_ROWS
from admit_cli.sources.options import Input
from admit_cli.sources.source import Chunk, Expected, Source
from admit_cli.sources.totals import SUMMARY_ROW, TOTALS, summary_words
from admit_cli.support.arrays import Array, Indices, Lines, take_lines
from admit_cli.support.notices import Refusal

CHUNK_ROWS = 131_072
_NUMBER_KINDS = {"integer", "floating", "mixed-integer-float", "decimal"}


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
        self.height, self._sent = len(frame), 0

    def frames(self) -> Iterator[pd.DataFrame]:
        return (self.frame.iloc[at : at + CHUNK_ROWS] for at in range(0, self.height, CHUNK_ROWS))

    def chunks(self) -> Iterator[Callable[[], Chunk]]:
        for rows in self.frames():
            start, self._sent = self.origin + self._sent, self._sent + len(rows)
            yield partial(FrameChunk, self, rows, range(start, start + len(rows)))

    def done(self) -> float | None:
        return self._sent / max(self.height, 1)

    def line_name(self, line: int) -> str:
        return str(self.frame.index[line - self.origin])


def open_frame(frame: object, given: Input, expected: Expected) -> FrameSource:
    if not isinstance(frame, pd.DataFrame):
        raise Refusal(f"Give a DataFrame or a path, not {type(frame).__name__}.")
    if not frame.shape[1]:
        raise Refusal("The DataFrame has no columns.")
    for place, kind in enumerate(frame.dtypes):
        if isinstance(kind, np.dtype) and not kind.isnative:  # pandas cannot work on these.
            frame = frame.copy(deep=False)
            frame.isetitem(place, frame.iloc[:, place].to_numpy().astype(kind.newbyteorder()))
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
        if column.dtype == object and not as_text and infer_dtype(column) in _NUMBER_KINDS:
            with suppress(OverflowError, TypeError):
                column = column.astype(float)
        if column.dtype.kind in "iuf" and not as_text:
            is_whole = column.dtype.kind == "i" and not column.hasnans
            values = (
                column.to_numpy(np.int64) if is_whole else column.to_numpy(float, na_value=np.nan)
            )
            if (numbers := Numbers(values)).are_sound:
                return numbers
        words = _as_words(column, notation.decimal)
        return words if as_text else as_numbers(words, notation)

    def take(self, rows: Indices) -> FrameChunk:
        return FrameChunk(self.source, self.frame.iloc[rows], take_lines(self.lines, rows))

    def fingerprints(self) -> Array:
        try:
            return hash_pandas_object(self.frame, index=False).to_numpy()
        except TypeError:  # Lists and the like cannot be hashed.
            return hash_pandas_object(self.frame.astype(str), index=False).to_numpy()

    def padded(self, names: Collection[str]) -> list[str]:
        columns = {name: self.frame.iloc[:, self.source.place(name)] for name in names}
        texts = (
            n for n, c in columns.items() if infer_dtype(c) in ("string", "mixed-integer", "mixed")
        )
        return [name for name in texts if any(map(is_padded, _as_words(columns[name], ".").texts))]

    def misshapen(self) -> dict[int, str]:
        cases, rows = (str.lower, str.upper, str.title, str.capitalize), list[int]()
        for place, (_, column) in enumerate(self.frame.items()):
            words = self.source.summary_words & TOTALS if place else self.source.summary_words
            if column.dtype.kind == "O" and infer_dtype(column) not in _NUMBER_KINDS:
                spellings = [
                    case(word) + end for word in words for case in cases for end in ("", ":")
                ]
                with suppress(TypeError):  # Lists and the like cannot be hashed.
                    rows += np.flatnonzero(column.isin(spellings)).tolist()
        return dict.fromkeys(rows, SUMMARY_ROW)


def as_text(value: object, decimal: str) -> str:
    if isinstance(value, float):
        return spelled(value).replace(".", decimal)
    if isinstance(value, list | dict):
        return json.dumps(value, ensure_ascii=False, default=str)
    return "" if value is None else str(value).removesuffix(" 00:00:00")


def _as_words(column: pd.Series[Any], decimal: str) -> Words:
    text = partial(as_text, decimal=decimal)
    try:
        codes, values = pd.factorize(column)
    except TypeError:  # Lists and the like cannot be hashed.
        codes, values = pd.factorize(column.map(text, na_action="ignore"))
    texts = [text(value) for value in values.tolist()] + ([""] if (codes < 0).any() else [])
    merged, distinct = pd.factorize(np.array(texts, object))  # 1 and "1" are one text.
    return Words(merged[codes], distinct.tolist())
