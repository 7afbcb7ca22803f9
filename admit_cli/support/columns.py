"""Columns that are neighbouring rows of one matrix, worked on together.

Each NumPy call gives up the GIL. With a call for each column of a wide table, the threads would
spend half their time in passing it to and fro.
"""

from collections.abc import Iterable, Iterator, Mapping
from itertools import chain, groupby

import numpy as np

from admit_cli.support.arrays import Array, Indices


def stretches(columns: Iterable[Array]) -> Iterator[Array]:
    """Columns of one length, in order and not copied, as the rows of as few matrices as can be."""
    homes = [_home(column) for column in columns]
    for _, places in groupby(range(len(homes)), lambda n: (id(homes[n][0]), homes[n][1] - n)):
        (matrix, row, length), *others = (homes[place] for place in places)
        yield matrix[row : row + 1 + len(others), :length]


def _home(column: Array) -> tuple[Array, int, int]:
    """The matrix in which the column starts a row, that row, and the column's length."""
    matrix = column.base
    if (
        isinstance(matrix, np.ndarray)
        and matrix.size
        and (matrix.dtype, matrix.strides[1:]) == (column.dtype, column.strides)
    ):
        row, offset = divmod(column.ctypes.data - matrix.ctypes.data, matrix.strides[0])
        if not offset and len(column) <= matrix.shape[1]:
            return matrix, row, len(column)
    return column[None], 0, len(column)


def take_rows(columns: Mapping[str, Array], rows: Indices) -> dict[str, Array]:
    """Neighbours stay neighbours."""
    rooms = (np.empty((len(some), len(rows)), some.dtype) for some in stretches(columns.values()))
    return {
        name: column.take(rows, out=room, mode="wrap")  # The default mode would buffer.
        for (name, column), room in zip(columns.items(), chain.from_iterable(rooms), strict=True)
    }
