"""Scored rows as values, for the formats that tell numbers from text."""

import re
from collections.abc import Callable, Collection, Sequence
from functools import partial
from typing import Any

import numpy as np
import pandas as pd

from admit_cli.model.spelling import find_name, fold, is_padded
from admit_cli.model.values import EXACT_DIGITS, GAP_WORDS
from admit_cli.sinks.added import Added
from admit_cli.sinks.formats import Columns
from admit_cli.sources.cells import Numbers
from admit_cli.sources.frame import FrameChunk
from admit_cli.sources.source import Chunk
from admit_cli.sources.workbook.sheet import Percent
from admit_cli.support.arrays import Floats

_PLAIN = re.compile(r"-?(?!0\d)[\d.,]+([eE][+-]\d+)? ?%?")  # Not 007, nor +44 20 7946.


def as_cells(chunk: Chunk, added: Added, names: Sequence[str], scores: Collection[str]) -> Columns:
    """For a workbook, in which each cell has its own type."""
    columns = {
        name: _values(chunk, name, scores, partial(np.array, dtype=object)).tolist()
        for name in names
    }
    for name, field in _with_blanks(added).items():
        kind = Percent if name in added.chances and added.chances[name].dtype != bool else float
        columns[name] = [None if value != value else kind(value) for value in field.tolist()]
    return columns


def as_arrays(chunk: Chunk, added: Added, names: Sequence[str], scores: Collection[str]) -> Columns:
    """For Parquet. A table that has types keeps them."""
    columns: dict[str, Any] = {}
    for name in names:
        if isinstance(chunk, FrameChunk) and chunk.source.find(name):
            columns[name] = chunk.frame.iloc[:, chunk.source.place(name)].array
        else:
            columns[name] = _values(chunk, name, scores, pd.array)
    new: dict[str, Any] = _with_blanks(added)
    flags: dict[str, Any] = {
        name: pd.array(new[name], "Int8") for name, f in added.chances.items() if f.dtype == bool
    }
    columns.update(new | flags)
    return columns


def _with_blanks(added: Added) -> dict[str, Floats]:
    missing = np.isnan(next(iter(added.chances.values())))
    return {name: np.where(missing, np.nan, field) for name, field in added.columns.items()}


def _values(
    chunk: Chunk, name: str, scores: Collection[str], as_array: Callable[[Any], Any]
) -> Any:
    if not chunk.source.find(name):
        return np.full(len(chunk.lines), None)
    if find_name(name, scores):
        cells = chunk.cells([name])[name]
        if isinstance(cells, Numbers) and not cells.unit and cells.gaps is None:
            return as_array(cells.values)
    (words,), notation = chunk.words([name]), chunk.source.notation._replace(extra_gaps=())

    def value(text: str) -> object:
        if text.isdecimal() and not is_padded(text):
            return int(text) if len(text) <= EXACT_DIGITS else text
        if not (_PLAIN.fullmatch(text) and (amount := notation.amount(text))):
            return text or None
        return Percent(amount.value / 100) if amount.unit else amount.value

    values = list(map(value, words.texts))
    numbers = [number for number in values if isinstance(number, int | float)]
    # Among words, or beside 6.10, a 6.1 is a code and no amount.
    has_words = any(isinstance(one, str) and fold(one) not in GAP_WORDS for one in values)
    if (has_words or len(set(numbers)) < len(numbers)) and not find_name(name, scores):
        values = [text or None for text in words.texts]
    return as_array(values).take(words.values)
