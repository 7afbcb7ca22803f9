"""The values in a block of records, read by pandas."""

import io
from collections.abc import Collection, Iterable, Sequence
from threading import Event
from typing import Any, cast

import numpy as np
lazy import pandas as pd
lazy from pandas.errors import ParserError

from admit_cli.model.values import GAP_WORDS
from admit_cli.sources.cells import Cells, Numbers, Words, as_numbers, as_words
from admit_cli.sources.csv.layout import Layout
from admit_cli.sources.csv.records import Records
from admit_cli.sources.csv.separators import SPACES
from admit_cli.support.arrays import Bytes
from admit_cli.support.notices import Refusal

_GAP_SPELLINGS = sorted({"NaN", *GAP_WORDS, *map(str.upper, GAP_WORDS)})
Pieces = Sequence[Any]  # Of one column, as pandas gives them.
_DECOY = "x"
PIECE_CELLS = 120_000  # Parsed at a time, so that the buffers stay in the cache.


def read_cells(
    records: Records, layout: Layout, numbers: Collection[int], words: Collection[int], doubt: Event
) -> dict[int, Cells]:
    """The cells of the columns at these places. `numbers` is only a hope.

    Looking for gaps slows pandas by a tenth, so it starts when a cell of the file raises `doubt`.
    """
    has_gaps = doubt.is_set()

    def parse(numbers: Collection[int], words: Collection[int], kind: str) -> dict[int, Cells]:
        bodies, decoys = records.bodies(PIECE_CELLS // layout.width + 1), 0
        if words:
            # A first row of our own stops pandas from turning 007 and TRUE into 7 and True.
            # There is then a single piece, since each would have categories of its own.
            decoy = _line((_DECOY if p in words else "0" for p in range(layout.width)), layout)
            bodies, decoys = [np.concatenate([np.frombuffer(decoy, np.uint8), *bodies])], 1
        reader = _reader(records, layout, numbers, dict.fromkeys(words, kind), has_gaps)
        columns = _parse(reader, bodies)
        if sum(map(len, columns[0])) != len(records.starts) + decoys:
            line = records.lines[0]
            raise Refusal(f"The rows from line {line} on cannot be told apart. Check their quotes.")
        pieces = dict(zip(sorted({*numbers, *words}), columns, strict=True))
        cells: dict[int, Cells] = {place: _without_decoy(pieces.pop(place)[0]) for place in words}
        return cells | _joined(pieces, decoys)

    cells = parse(numbers, words, "category")
    if failed := [place for place in numbers if not cast(Numbers, cells[place]).are_sound]:
        if not has_gaps:
            doubt.set()
            return read_cells(records, layout, numbers, words, doubt)
        # As objects, because these are mostly distinct, and pandas sorts categories.
        for place, texts in parse((), failed, "object").items():
            cells[place] = as_numbers(as_words(texts), layout.notation)
    return cells


def _parse(reader: Any, bodies: Iterable[Bytes]) -> list[Pieces]:
    """Drive the parser as pandas' own threads do. Reading a file object, and making a DataFrame,
    would keep the other threads waiting for the GIL a third of the time."""
    parser, pieces = reader._engine._reader, []
    parser.trim_after_read = False  # The next piece needs the same room.
    parser.defer_pa_wrap = False  # Text is to come as an array.
    try:
        with reader:
            for body in bodies:
                parser.load_buffer(body)
                pieces.append(parser.read().values())
    except (ParserError, OverflowError) as error:
        raise Refusal(f"The table cannot be read: {error}") from error
    return list(zip(*pieces, strict=True))


def _reader(
    records: Records,
    layout: Layout,
    numbers: Collection[int],
    words: dict[int, str],
    has_gaps: bool,
) -> Any:
    """It has read a header of our own, which fixes the width whatever the first row looks like."""
    gaps: Any = {str(place): _GAP_SPELLINGS for place in numbers} if words else _GAP_SPELLINGS
    # pandas would read 3,5 as 35, so it is told of thousands only where all are sound.
    mark, text = layout.notation.other_mark, records.block_text
    sign = b'"' if mark == layout.separator else mark.encode()
    is_grouped = (
        numbers and layout.notation.settled and sign in text and records.is_grouped_by(mark)
    )
    return pd.read_csv(
        io.BytesIO(_line(map(str, range(layout.width)), layout)),
        engine="c",
        sep=r"\s+" if layout.separator == SPACES else layout.separator,
        decimal=layout.notation.decimal,
        thousands=mark if is_grouped else None,
        usecols=sorted({*numbers, *words}),
        dtype={str(place): kind for place, kind in words.items()} or None,
        na_filter=has_gaps,
        na_values=gaps if has_gaps else None,
        keep_default_na=False,
        skipinitialspace=b" " in text,  # It costs a third more time.
        skip_blank_lines=False,
        index_col=False,
        low_memory=False,
        iterator=True,
    )


def _line(cells: Iterable[str], layout: Layout) -> bytes:
    return f"{layout.separator.join(cells)}\n".encode()


def _joined(columns: dict[int, Pieces], decoys: int) -> dict[int, Numbers]:
    """The columns of floats go into one matrix, in one call however many they are."""
    joined = {}
    if floats := [p for p, pieces in columns.items() if all(x.dtype == float for x in pieces)]:
        content = bytearray().join(piece for place in floats for piece in columns[place])
        shape = len(floats), sum(map(len, columns[floats[0]]))
        matrix = np.ndarray(shape, float, content)[:, decoys:]
        ends = list(zip(matrix.min(axis=1).tolist(), matrix.max(axis=1).tolist(), strict=True))
        joined = {place: Numbers(matrix[n], known_ends=ends[n]) for n, place in enumerate(floats)}
    for place in columns.keys() - floats:
        kind = None if all(piece.dtype.kind in "if" for piece in columns[place]) else object
        joined[place] = Numbers(np.concatenate(columns[place], dtype=kind)[decoys:])
    return joined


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
