"""Which bytes lie inside quotes, by the rules of pandas' parser."""

import numpy as np

from admit_cli.sources.csv.separators import SPACES
from admit_cli.support.arrays import Bytes, Indices, Mask

QUOTE, SPACE, TAB, LF, CR = b'" \t\n\r'


def quote_bounds(data: Bytes, separator: str) -> Indices:
    """Where quoting opens and closes, in turn. The data must begin at the start of a record.

    A quote opens only at the start of a field, so the one in 5'10" is an ordinary character.
    """
    quotes = np.flatnonzero(data == QUOTE)
    follows = np.diff(quotes, prepend=-2) == 1
    if follows.any():  # A doubled quote changes nothing, so only odd runs count.
        run_starts = np.flatnonzero(~follows)
        quotes = quotes[run_starts[np.diff(run_starts, append=len(quotes)) % 2 == 1]]
    if _starts_field(data, quotes[::2], separator).all():
        return quotes
    # A quote at the start of a field flips the state; any other leaves us outside.
    flips = _starts_field(data, quotes, separator)
    count = np.cumsum(flips)
    inside = (count - np.maximum.accumulate(np.where(flips, 0, count))) % 2
    return quotes.compress(np.diff(inside, prepend=0))


def _starts_field(data: Bytes, places: Indices, separator: str) -> Mask:
    before = places - 1
    if separator != SPACES and (data[before] == SPACE).any():
        solid = np.concatenate([[-1], np.flatnonzero(data != SPACE)])
        before = solid[np.searchsorted(solid, places) - 1]
    boundary = np.zeros(256, bool)
    boundary[[LF, CR, *(b" \t" if separator == SPACES else separator.encode())]] = True
    starts: Mask = boundary[data[before]] | (before < 0)
    return starts


def unquoted(bounds: Indices, size: int) -> Mask:
    """True for each byte outside quotes."""
    outside = np.zeros(len(bounds) + 1, bool)
    outside[::2] = True
    return np.repeat(outside, np.diff(bounds, prepend=0, append=size))
