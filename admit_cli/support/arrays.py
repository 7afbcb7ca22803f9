"""Names for array types, and quick ways to index."""

from typing import Any

import numpy as np
from numpy.typing import NDArray

Array = NDArray[Any]
Floats = NDArray[np.float64]
Indices = NDArray[np.intp]
Mask = NDArray[np.bool_]
Bytes = NDArray[np.uint8]

Lines = range | Indices  # Where each row stands in its source.


def look_up(table: Array, places: Array) -> Array:
    """`table[..., places]`, twice as quick since it trusts them to lie from 0 to its end."""
    return table.take(places, -1, mode="clip")


def weighted_sums(matrix: Floats, weights: Floats) -> Floats:
    """`matrix @ weights`, in batches, since NumPy keeps the GIL for fewer than 500 results."""
    batches = 500 // len(matrix) + 1
    size, spare = divmod(len(weights), batches)
    parts = matrix[:, spare:].reshape(len(matrix), batches, size).swapaxes(0, 1)
    sums: Floats = np.matvec(parts, weights[spare:].reshape(batches, size)).sum(axis=0)
    sums += matrix[:, :spare] @ weights[:spare]
    return sums


def take_lines(lines: Lines, rows: Indices) -> Indices:
    return rows + lines.start if isinstance(lines, range) else lines[rows]


def count_before(mask: Mask, places: Indices) -> Indices:
    """How many are set before each place. They are counted 64 at a time, and never listed."""
    bits = np.packbits(mask, bitorder="little")
    words = np.append(bits, np.zeros(8 - len(bits) % 8, np.uint8)).view("<u8")
    index = places >> 6
    later = look_up(words, index)
    later >>= (places & 63).astype(np.uint8)
    counts: Indices = look_up(np.cumsum(np.bitwise_count(words), dtype=np.intp), index)
    counts -= np.bitwise_count(later)
    return counts


def places_of(mask: Mask) -> Indices:
    """`np.flatnonzero`, twice as quick where no two of eight neighbours are set."""
    bits = np.packbits(mask, bitorder="little")
    places = np.flatnonzero(bits != 0)
    bits = look_up(bits, places)
    lower = bits - np.uint8(1)
    if (bits & lower).any():
        return np.flatnonzero(mask)
    places <<= 3
    places += np.bitwise_count(lower)
    return places
