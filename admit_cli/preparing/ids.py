"""Tell ids and codes from scores and categories, by their values first."""

from collections.abc import Iterable
from dataclasses import replace

import numpy as np

from admit_cli.preparing.names import is_code_name, is_personal_name, is_serial_name, name_words
from admit_cli.preparing.table import Table, as_levels
from admit_cli.preparing.target import two_values
from admit_cli.sources.cells import Cells, Numbers, Words, as_words
from admit_cli.sources.source import Chunk
from admit_cli.support.arrays import Array, Floats
from admit_cli.support.sampling import sample_index

MANY_VALUES = 20
LONG_NUMBER = 1e5


def _starts_whole(cells: Cells) -> bool:
    return isinstance(cells, Numbers) and not (cells.unit or (cells.values[:100] % 1 > 0).any())


def whole_numbers(cells: Cells) -> Array | None:
    """Those that are given, if the column holds whole numbers and nothing else."""
    if not _starts_whole(cells):
        return None
    given = cells.values if cells.gaps is None else cells.values[~cells.gaps]
    return (
        given
        if len(given) and (given.dtype.kind == "i" or (given == given.round()).all())
        else None
    )


def is_id(name: str, cells: Cells, weights: Floats | None = None) -> bool:
    if isinstance(cells, Words):
        counts = cells.counts(weights)[[bool(text) for text in cells.texts]]
        counts = counts[counts > 0]
        if len(counts) <= MANY_VALUES:
            return bool(counts.max(initial=0) < 2)
        counts = np.sort(counts)[:-1]  # The commonest may be a stand-in for "none".
        return is_personal_name(name) or bool(counts[counts <= 2].sum() >= 0.9 * counts.sum())
    if not isinstance(cells, Numbers) or not _starts_whole(cells):
        return False
    rows, (least, greatest) = len(cells.values), cells.given_ends
    is_named = is_personal_name(name) or is_serial_name(name) or is_code_name(name)
    counts_up = _counts_up(cells.values[:5_000])
    if not (is_named or counts_up or greatest >= LONG_NUMBER or greatest - least + 1 > 0.9 * rows):
        return False  # Its ends rule out all that follows, so no sample need be sorted.
    if (some := whole_numbers(cells.take(sample_index(rows)))) is None:
        return False
    sample = np.sort(some)
    distinct, (low, high) = 1 + np.count_nonzero(np.diff(sample)), sample[[0, -1]].astype(float)
    if is_named:
        return bool(
            distinct > (0.9 * len(sample)) or (is_personal_name(name) and distinct > MANY_VALUES)
        )
    # Amounts that are as long are rounded, or spread over several powers of ten.
    tenth = sample[len(sample) // 10]
    is_long = tenth >= max(LONG_NUMBER, high / 20) and (sample % 10 > 0).mean() > 0.5
    is_shuffled = 0.9 * rows < high - low + 1 < 1.5 * rows and "rank" not in name_words(name)
    is_distinct = distinct > max(MANY_VALUES, 0.99 * len(sample))
    return bool(is_distinct and (is_long or is_shuffled)) or counts_up


def _counts_up(values: Array) -> bool:
    """As a running number does, even after rows were left out or files joined.

    A sorted score has ties, or thins out towards its ends.
    """
    steps = np.diff(values.astype(np.float64))
    if len(steps) < MANY_VALUES or np.mean(steps > 0) < 0.98:
        return False
    stretches = [np.median(stretch) for stretch in np.array_split(steps, 5)]
    return bool(np.median(steps) <= 2 or max(stretches) <= 2.5 * min(stretches) + 1)


def has_id(chunk: Chunk) -> bool:
    """Whether some column tells these first rows apart, so that an equal row is a repeat."""
    some = chunk.take(np.arange(min(len(chunk.lines), 5_000)))
    some = some.take(np.sort(np.unique(some.fingerprints(), return_index=True)[1]))
    source, height = chunk.source, len(some.lines)
    if height <= MANY_VALUES or len(source.names) < 3:
        return False
    return any(
        is_id(name, cells)
        and (is_personal_name(name) or len(np.unique(cells.values)) >= 0.99 * height)
        for name, cells in some.cells(source.names, source.text_columns).items()
    )


def with_codes_as_levels(table: Table, names: Iterable[str]) -> Table:
    """Whole numbers under a code's name are a category, unless they are an id."""
    columns = dict(table.columns)
    for name in filter(is_code_name, names):
        cells = columns[name]
        if name in table.strays or whole_numbers(cells) is None or is_id(name, cells):
            continue
        if two_values(cells) is None:
            columns[name] = as_levels(as_words(cells), table.source.notation.of(name))
    return replace(table, columns=columns)
