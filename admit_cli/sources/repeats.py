"""Leave out the rows that an earlier one equals."""

from functools import cached_property
from typing import NamedTuple

import numpy as np

from admit_cli.support.arrays import Array, Bytes, Indices, take_lines
from admit_cli.support.phrases import LISTED
lazy from admit_cli.sources.source import Chunk

FILTER_BITS = 28  # 32 MB, of which a small table touches little.


class Marked(NamedTuple):
    chunk: Chunk
    fingerprints: Array  # Distinct, and ascending.
    rows: Indices  # The first with each.


def marked(chunk: Chunk, fingerprints: Array) -> Marked:
    order = np.argsort(fingerprints)
    ordered = fingerprints[order]
    if (ordered[1:] == ordered[:-1]).any():  # Only then is the slower, stable sort needed.
        ordered, order = np.unique(fingerprints, return_index=True)
    return Marked(chunk, ordered, order)


class Repeats:
    def __init__(self) -> None:
        self.count, self.lines = 0, list[int]()
        self._seen: list[Array] = []  # Sorted runs, each over twice as long as the next.

    @cached_property
    def _filter(self) -> Bytes:
        return np.zeros(1 << (FILTER_BITS - 3), np.uint8)

    def _maybe_seen(self, fingerprints: Array) -> Indices:
        """Set a bit for each. Only those whose bit was set already need to be searched for."""
        slots = (fingerprints >> np.uint64(64 - FILTER_BITS)).view(np.int64)
        places, bits = slots >> 3, np.uint8(1) << (slots & 7).astype(np.uint8)
        before = self._filter.take(places)
        self._filter[places] = before | bits
        shared = np.flatnonzero(places[:-1] == places[1:])  # There only the last was written.
        np.bitwise_or.at(self._filter, places[shared], bits[shared])
        return np.flatnonzero(before & bits)

    def fresh(self, found: Marked) -> Chunk:
        """Chunks must come in order."""
        chunk, fingerprints, rows = found
        maybe = self._maybe_seen(fingerprints)
        doubtful = fingerprints[maybe]
        found_in = (r.take(r.searchsorted(doubtful), mode="clip") == doubtful for r in self._seen)
        if len(old := maybe[np.flatnonzero(sum(found_in))]):
            fingerprints, rows = np.delete(fingerprints, old), np.delete(rows, old)
        while self._seen and len(self._seen[-1]) <= 2 * len(fingerprints):
            fingerprints = np.sort(np.append(self._seen.pop(), fingerprints), kind="stable")
        if len(fingerprints):
            self._seen.append(fingerprints)
        if len(rows) == len(chunk.lines):
            return chunk
        repeated = np.delete(np.arange(len(chunk.lines)), rows)
        self.count += len(repeated)
        self.lines += take_lines(chunk.lines, repeated[: LISTED - len(self.lines)]).tolist()
        return chunk.take(np.sort(rows))
