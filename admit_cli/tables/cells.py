"""The values in a block of records, read by pandas."""

import io
import math
from collections.abc import Collection
from typing import Any, NamedTuple

import numpy as np
import pandas as pd

from admit_cli import limits
from admit_cli.arrays import Array, Floats, Indices
from admit_cli.errors import Refusal
from admit_cli.model.values import GAP_WORDS, spelled
from admit_cli.tables.layout import SPACES, Layout
from admit_cli.tables.records import Records
from admit_cli.tables.splice import Spans, splice

_GAP_SPELLINGS = sorted({"NaN", *GAP_WORDS, *map(str.upper, GAP_WORDS)})


class Words(NamedTuple):
    """Text, held as its distinct values, so that Python looks at each only once."""

    codes: Indices
    texts: list[str]

    def spread(self, values: Collection[float]) -> Floats:
        """From one value for each text to one for each row."""
        return np.fromiter(values, np.float64, len(self.texts)).take(self.codes)


# Numbers, with NaN for gaps, where pandas could read every cell as one. Otherwise words.
Cells = Array | Words


def as_words(cells: Cells) -> Words:
    if isinstance(cells, Words):
        return cells
    codes, values = pd.factorize(cells, use_na_sentinel=False)
    return Words(codes, [spelled(value) for value in values.tolist()])


def read_cells(
    records: Records, layout: Layout, numbers: Collection[int], words: Collection[int]
) -> dict[int, Cells]:
    """The cells of the columns at these places. `numbers` is only a hope."""
    body = records.data
    if not records.is_whole:
        spans = Spans(body, records.starts, records.stops - records.starts)
        body = splice([spans, b"\n"], len(records.starts))
    # A header of our own fixes the width, whatever the first row looks like.
    header = layout.separator.join(f"c{place}" for place in range(layout.width)) + "\n"
    text = b"".join([header.encode(), body.data])
    cells = _parse(text, layout, numbers, words)
    if failed := [place for place in numbers if not _is_sound(cells[place])]:
        cells |= _parse(text, layout, (), failed)
    if any(len(column) != len(records.starts) for column in cells.values()):
        raise _unreadable(records.lines[0])
    return {
        place: _factorized(column) if column.dtype == object else column
        for place, column in cells.items()
    }


def _unreadable(line: int) -> Refusal:
    return Refusal(f"The rows from line {line} on cannot be told apart. Check their quotes.")


def _parse(
    text: bytes, layout: Layout, numbers: Collection[int], words: Collection[int]
) -> dict[int, Array]:
    places = sorted({*numbers, *words})
    gaps: Any = {f"c{place}": _GAP_SPELLINGS for place in numbers if place not in words}
    try:
        frame = pd.read_csv(
            io.BytesIO(text),
            engine="c",
            sep=r"\s+" if layout.separator == SPACES else layout.separator,
            decimal=layout.notation.decimal,
            usecols=places,
            dtype={f"c{place}": object for place in words} or None,
            na_values=gaps,
            keep_default_na=False,
            skipinitialspace=True,
            skip_blank_lines=False,
            index_col=False,
            low_memory=False,
        )
    except (pd.errors.ParserError, OverflowError) as error:
        raise Refusal(f"The table cannot be read: {error}") from error
    return {
        place: column.to_numpy() for place, (_, column) in zip(places, frame.items(), strict=True)
    }


def _is_sound(column: Array) -> bool:
    """Finite numbers, and at least one: a column of nothing but `NA` may be a category."""
    if column.dtype.kind != "f":
        return column.dtype.kind == "i"
    largest = max(np.fmax.reduce(column), -np.fmin.reduce(column))
    return not math.isnan(largest) and largest <= limits.MAGNITUDE


def _factorized(column: Array) -> Words:
    codes, texts = pd.factorize(column, use_na_sentinel=False)
    return Words(codes, [text if isinstance(text, str) else "" for text in texts])
