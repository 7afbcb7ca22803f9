"""Build rows of output from pieces of input, with no Python loop over the rows."""

from collections.abc import Sequence
from typing import NamedTuple

import numpy as np

from admit_cli.support.arrays import Array, Bytes, Indices


class Spans(NamedTuple):
    """One stretch of `data` for each row."""

    data: Bytes
    starts: Indices
    lengths: Indices


# The same bytes in every row; an array with one fixed-size item per row; or spans.
Piece = bytes | Array | Spans


def splice(pieces: Sequence[Piece], height: int) -> Bytes:
    """Each row's pieces side by side, and the rows one after another."""
    sizes = [_size(piece) for piece in pieces]
    row_sizes = np.broadcast_to(sum(sizes), height)
    places = np.cumsum(row_sizes)
    out = np.empty(places[-1] if height else 0, np.uint8)
    places -= row_sizes
    slack = sum(size for size in sizes if isinstance(size, int))
    for piece, size in zip(pieces, sizes, strict=True) if height else ():
        slack -= size if isinstance(size, int) else 0
        if isinstance(piece, Spans):
            _copy_spans(out, places, piece, slack)
        elif isinstance(size, int) and size:
            _windows(out, size)[places] = np.frombuffer(piece, f"V{size}")
        places += size
    return out


def _size(piece: Piece) -> int | Indices:
    if isinstance(piece, Spans):
        return piece.lengths
    return len(piece) if isinstance(piece, bytes) else piece.itemsize


def _windows(data: Bytes, size: int) -> Array:
    """A view whose item i is the `size` bytes from byte i on."""
    return np.ndarray(len(data) - size + 1, f"V{size}", data, strides=1)


def _copy_spans(out: Bytes, places: Indices, spans: Spans, slack: int) -> None:
    """A copy may run `slack` bytes past its span, since later pieces will cover those.

    Failing that, two copies of n bytes, one from each end, cover any span of n to 2n bytes.
    """
    data, starts, lengths = spans
    if 0 < (size := int(lengths.max())) <= lengths.min() + slack:
        if starts.max() + size > len(data):
            data = np.append(data, np.zeros(size, np.uint8))
        _windows(out, size)[places] = _windows(data, size)[starts]
        return
    while len(lengths):
        size = int(lengths.min())
        if size:
            source, target = _windows(data, size), _windows(out, size)
            target[places] = source[starts]
            rest = lengths - size
            target[places + rest] = source[starts + rest]
        longer = np.flatnonzero(lengths > 2 * size)
        places, starts, lengths = places[longer], starts[longer], lengths[longer]


def fingerprints(spans: Spans) -> Array:
    """A 64-bit hash of each span: the sum of its 8-byte words, each scrambled by its place."""
    data, starts, lengths = spans
    usual = int(1.25 * lengths.sum() / (len(lengths) or 1))  # Most spans are no longer.
    size = min(usual // 8 * 8 + 8, 512)  # Bytes at a time, in whole words.
    windows = _windows(np.append(data, np.zeros(size, np.uint8)), size)
    masks = (np.tri(size + 1, size, -1, np.uint8) * np.uint8(255)).view("<u8")  # By length.
    hashes, rows = _scrambled(lengths.astype(np.uint64), np.uint64(1)), np.arange(len(starts))
    for start in range(0, int(lengths.max(initial=0)), size):
        rows = rows[lengths[rows] > start]
        words = windows[starts[rows] + start].view("<u8").reshape(len(rows), -1)
        words &= masks.take(lengths[rows] - start, axis=0, mode="clip")
        odd = np.arange(start + 3, start + size, 8, dtype=np.uint64)  # One for each place.
        hashes[rows] += np.einsum("ij->i", _scrambled(words, odd))
    return hashes


def _scrambled(words: Array, odd: Array | np.uint64) -> Array:
    """In place, and one to one. 0 stays 0, so padding adds nothing."""
    for factor in odd * np.array([0x9E3779B97F4A7C15], np.uint64), np.uint64(0xD6E8FEB86659FD93):
        words ^= words >> np.uint64(32)
        words *= factor
    words ^= words >> np.uint64(32)
    return words
