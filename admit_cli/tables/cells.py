"""The values in a block of records, read by pandas."""

import io
from collections.abc import Collection
from typing import Any, NamedTuple

import numpy as np
import pandas as pd

from admit_cli import limits
from admit_cli.arrays import Array, Floats, Indices
from admit_cli.errors import Refusal
from admit_cli.model.values import GAP_WORDS, spelled
from admit_cli.tables.layout import Layout
from admit_cli.tables.records import Records
from admit_cli.tables.sample import SPACES
from admit_cli.tables.splice import splice

_GAP_SPELLINGS = sorted({"NaN", *GAP_WORDS, *map(str.upper, GAP_WORDS)})
_DECOY = "x"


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
        body = splice([records.spans, b"\n"], len(records.starts))

    # A header of our own fixes the width, whatever the first row looks like. A first row of our
    # own stops pandas from turning categories such as 007 and TRUE into numbers and booleans.
    def parse(numbers: Collection[int], words: Collection[int], kind: str) -> dict[int, Cells]:
        places, decoys = range(layout.width), 1 if words else 0
        lead = [map(str, places), *[(_DECOY if p in words else "0" for p in places)] * decoys]
        text = "".join(layout.separator.join(row) + "\n" for row in lead).encode() + body.data
        frame = _parse(text, layout, numbers, dict.fromkeys(words, kind))
        if len(frame) != len(records.starts) + decoys:
            line = records.lines[0]
            raise Refusal(f"The rows from line {line} on cannot be told apart. Check their quotes.")
        return {
            place: _without_decoy(column.array) if place in words else column.to_numpy()[decoys:]
            for place, (_, column) in zip(sorted({*numbers, *words}), frame.items(), strict=True)
        }

    cells = parse(numbers, words, "category")
    if failed := [place for place in numbers if not _is_sound(cells[place])]:
        cells |= parse((), failed, "object")  # Mostly distinct, and pandas sorts categories.
    return cells


def _parse(
    text: bytes, layout: Layout, numbers: Collection[int], words: dict[int, str]
) -> pd.DataFrame:
    gaps: Any = {str(place): _GAP_SPELLINGS for place in numbers} if words else _GAP_SPELLINGS
    try:
        return pd.read_csv(
            io.BytesIO(text),
            engine="c",
            sep=r"\s+" if layout.separator == SPACES else layout.separator,
            decimal=layout.notation.decimal,
            usecols=sorted({*numbers, *words}),
            dtype={str(place): kind for place, kind in words.items()} or None,
            na_values=gaps,
            keep_default_na=False,
            skipinitialspace=b" " in text,  # It costs a third more time.
            skip_blank_lines=False,
            index_col=False,
            low_memory=False,
        )
    except (pd.errors.ParserError, OverflowError) as error:
        raise Refusal(f"The table cannot be read: {error}") from error


def _without_decoy(column: Any) -> Words:
    if not isinstance(column, pd.Categorical):
        codes, distinct = pd.factorize(np.asarray(column)[1:])
        return Words(codes, distinct.tolist())
    codes, texts = column.codes[1:].astype(np.intp), column.categories.tolist()
    decoy = column.codes[0]
    if not (codes == decoy).any():
        codes -= codes > decoy
        del texts[decoy]
    return Words(codes, texts)


def _is_sound(cells: Any) -> bool:
    """Finite numbers, and at least one: a column of nothing but `NA` may be a category."""
    if cells.dtype.kind != "f":
        return bool(cells.dtype.kind == "i")
    # One product vouches for most columns, and is quicker than a minimum and a maximum.
    if cells @ cells <= limits.MAGNITUDE:
        return True
    return bool(max(np.fmax.reduce(cells), -np.fmin.reduce(cells)) <= limits.MAGNITUDE)
