"""Cut the input into blocks of whole records, counting the lines."""

from collections.abc import Iterator
from typing import NamedTuple

import numpy as np

from admit_cli.sources.csv.layout import Layout
from admit_cli.sources.csv.quotes import CR, LF, quote_bounds, unquoted
from admit_cli.sources.stream import Stream
from admit_cli.support import limits
from admit_cli.support.arrays import Bytes, Indices, Mask, places_of
from admit_cli.support.notices import Refusal, option
from admit_cli.support.threads import thread_count

# Shared among the threads, so that more cores take no more memory.
BLOCK_BYTES = 2 * limits.MEGABYTE
BLOCK_ROWS = 140_000


class Cut(NamedTuple):
    """Whole records, not yet examined."""

    block_text: bytes  # Starts with the data, and is quicker to search.
    data: Bytes
    breaks: Indices  # The last byte of each record.
    outside: Mask | None  # None if there are no quotes.
    first_line: int
    line_ends: Indices  # The breaks, and the line ends inside quotes.
    has_returns: bool


def cut(source: Stream, pending: bytes, layout: Layout) -> Iterator[Cut]:
    """Go on from `pending`, the bytes already read. Only this step must see blocks in order."""
    line = layout.first_line
    threads = max(2, thread_count())
    # Each column costs pandas a fixed time per block, so wide files take larger ones.
    most, size = BLOCK_BYTES * min(4, 1 + layout.width // 4), BLOCK_BYTES // 8
    ended = False
    while True:
        block, length, is_open = _whole_records(pending, layout.separator, line, ended)
        if block is not None:
            yield block
            line += len(block.line_ends)
            size = min(most, BLOCK_ROWS * length // len(block.breaks)) // threads
        pending = pending[length:]
        if is_open and (ended or len(pending) > limits.LINE_BYTES):
            raise Refusal(f"{source.label}, line {line}: a quote opens and never closes.")
        if len(pending) > limits.LINE_BYTES:
            raise line_too_long(source.label, line)
        if ended:
            return
        chunk = read_text(source, size, line, pending)
        ended = not chunk
        # Unlike +, joining lets other threads run.
        pending = b"".join([pending, chunk or (b"\n" if pending else b"")])


def read_text(source: Stream, size: int, line: int, pending: bytes) -> bytes:
    try:
        return source.read(size)
    except UnicodeError as error:
        before = error.object[: error.start] if isinstance(error, UnicodeDecodeError) else b""
        line += (pending + before).count(b"\n")
        raise Refusal(
            f"{source.label}, line {line}: the text is not in the encoding of the lines before "
            f"it. Save the file as UTF-8, or give the right {option('encoding')}."
        ) from error


def line_too_long(label: str, line: int) -> Refusal:
    size = limits.LINE_BYTES // limits.MEGABYTE
    return Refusal(f"{label}, line {line}: longer than the limit of {size} MB. Is this a table?")


def one_cut(text: bytes, layout: Layout) -> Cut | None:
    return _whole_records(text + b"\n", layout.separator, 1, True)[0]


def _whole_records(
    text: bytes, separator: str, line: int, ended: bool
) -> tuple[Cut | None, int, bool]:
    """The records that are complete, their length, and whether a quote is left open."""
    data = np.frombuffer(text, np.uint8)
    is_end = data == LF
    if has_returns := b"\r" in text:
        lone = data == CR
        lone[:-1] &= ~is_end[1:]
        lone[-1] &= ended  # Its line feed may be in the next chunk.
        is_end |= lone
    breaks = line_ends = places_of(is_end)
    outside, is_open = None, False
    if b'"' in text:
        bounds = quote_bounds(data, separator)
        outside, is_open = unquoted(bounds, len(data)), len(bounds) % 2 == 1
        breaks = line_ends[outside[line_ends]]
    if not len(breaks):
        return None, 0, is_open
    length = int(breaks[-1]) + 1
    block = Cut(
        text,
        data[:length],
        breaks,
        None if outside is None else outside[:length],
        line,
        line_ends[: np.searchsorted(line_ends, length)],
        has_returns,
    )
    return block, length, is_open
