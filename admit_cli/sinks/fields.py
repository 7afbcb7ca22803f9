"""A chunk's own fields as bytes, ready to be spliced into a row of output."""

from collections.abc import Callable, Sequence
from typing import NamedTuple

import numpy as np

from admit_cli.sources.cells import Words
from admit_cli.sources.csv.fields import field_bounds
from admit_cli.sources.csv.layout import Layout
from admit_cli.sources.csv.quotes import QUOTE, SPACE
from admit_cli.sources.csv.records import Records
from admit_cli.sources.csv.splice import Spans
from admit_cli.sources.csv.table import CsvChunk
from admit_cli.sources.source import Chunk


class Escaping(NamedTuple):
    """How one format writes text."""

    specials: bytes  # The bytes that a field cannot hold as they are.
    escape: Callable[[str], str]


def field_spans(chunk: Chunk, names: Sequence[str], escaping: Escaping) -> list[Spans]:
    """One of several tables may lack a column, which is then blank."""
    source, nothing = chunk.source, np.zeros(len(chunk.lines), np.intp)
    own = list(filter(source.find, names))
    if isinstance(chunk, CsvChunk):
        spans = _raw_fields(chunk.records, chunk.source.layout, escaping)
        found = {name: spans[source.place(name)] for name in own}
    else:
        found = dict(zip(own, _written_fields(chunk.words(own), escaping), strict=True))
    return [found.get(name, Spans(np.empty(0, np.uint8), nothing, nothing)) for name in names]


def _written_fields(columns: list[Words], escaping: Escaping) -> list[Spans]:
    found = []
    for words in columns:
        data, starts, lengths = packed([escaping.escape(text) for text in words.texts])
        found.append(Spans(data, starts[words.values], lengths[words.values]))
    return found


def packed(texts: list[str]) -> Spans:
    return joined([text.encode(errors="replace") for text in texts])


def joined(encoded: list[bytes]) -> Spans:
    lengths = np.fromiter(map(len, encoded), np.intp, len(encoded))
    return Spans(np.frombuffer(b"".join(encoded), np.uint8), lengths.cumsum() - lengths, lengths)


def _raw_fields(records: Records, layout: Layout, escaping: Escaping) -> list[Spans]:
    """Python sees only the fields that need escapes."""
    data = records.data
    starts, stops = field_bounds(records, layout)
    is_quoted = (stops - starts >= 2) & (data[starts] == QUOTE) & (data[stops - 1] == QUOTE)
    inner_starts, inner_stops = starts + is_quoted, stops - is_quoted
    is_special = (data < SPACE) | (data == QUOTE)
    for byte in escaping.specials:
        is_special |= data == byte
    is_special[stops] = is_special[starts[is_quoted]] = is_special[inner_stops[is_quoted]] = False
    specials = np.flatnonzero(is_special)
    owners = np.searchsorted(starts.ravel(), specials, "right") - 1
    owners = np.unique(owners[(owners >= 0) & (specials < stops.flat[owners])])
    lengths = inner_stops - inner_starts
    if len(owners):
        raw = data.tobytes()
        bounds = zip(starts.flat[owners].tolist(), stops.flat[owners].tolist(), strict=True)
        escaped = packed([escaping.escape(_unquoted(raw[start:stop])) for start, stop in bounds])
        inner_starts.flat[owners], lengths.flat[owners] = (
            escaped.starts + len(data),
            escaped.lengths,
        )
        data = np.concatenate([data, escaped.data])
    return [
        Spans(data, inner_starts[:, n].copy(), lengths[:, n].copy()) for n in range(layout.width)
    ]


def _unquoted(field: bytes) -> str:
    text = field.decode(errors="replace")
    bare = text.strip(" ")
    if len(bare) > 1 and bare[0] == bare[-1] == '"':
        return bare[1:-1].replace('""', '"')
    return text
