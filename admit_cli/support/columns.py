"""Columns that are neighbouring rows of one matrix, worked on together.

Each NumPy call gives up the GIL. With a call for each column of a wide table, the threads would
spend much of their time in passing it to and fro.
"""

from collections.abc import Iterable, Iterator
from itertools import count, groupby, islice

import numpy as np
from numpy.lib.stride_tricks import as_strided

from admit_cli.support.arrays import Array


def stretches(columns: Iterable[Array]) -> Iterator[Array]:
    """The columns, in order and not copied, as the rows of as few matrices as can be."""
    places = count()
    for _, (first, *others) in groupby(columns, lambda column: _alignment(next(places), column)):
        if others:
            shape = 1 + len(others), len(first)
            yield as_strided(first, shape, (_row_bytes(first), *first.strides))
        else:
            yield first[None]


def _alignment(place: int, column: Array) -> object:
    """The same for columns that follow each other in a matrix as they do in the list."""
    if not (step := _row_bytes(column)):
        return place
    start = column.ctypes.data - place * step
    return id(column.base), start, column.dtype, column.shape, column.strides


def _row_bytes(column: Array) -> int:
    matrix = column.base
    return matrix.strides[0] if isinstance(matrix, np.ndarray) and matrix.ndim == 2 else 0


def copy_columns(targets: Iterable[Array], sources: Iterable[Array]) -> None:
    sources = iter(sources)
    for target in stretches(targets):
        for source in stretches(islice(sources, len(target))):
            target[: len(source)] = source
            target = target[len(source) :]
