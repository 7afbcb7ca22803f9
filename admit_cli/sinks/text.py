"""Scored rows as CSV or JSON Lines. The input's own bytes pass through."""

import json
from collections.abc import Iterator, Mapping, Sequence
from functools import partial

import numpy as np

from admit_cli.model.values import defuse
from admit_cli.sinks.fields import Escaping, field_spans
from admit_cli.sources.csv.layout import Layout
from admit_cli.sources.csv.records import Records
from admit_cli.sources.csv.separators import SPACES
from admit_cli.sources.csv.splice import Piece, Spans, splice
from admit_cli.sources.csv.table import CsvChunk, CsvSource
from admit_cli.sources.source import Chunk, Source
from admit_cli.support.arrays import Array, Bytes, Floats, Mask

# A new field for each row: a chance (NaN for none), or a yes or no.
Field = Floats | Mask

# "0.513934" is eight bytes: one table look-up for each half, and one OR.
_THOUSANDTHS = np.frombuffer(b"".join(b"%.3f\0\0\0" % (n / 1000) for n in range(1001)), "<u8")
_MILLIONTHS = np.frombuffer(b"".join(b"\0\0\0\0\0%03d" % n for n in range(1000)), "<u8")


def _digits(field: Field, decimal: str) -> Array:
    if field.dtype == bool:
        return field.view(np.uint8) + np.uint8(ord("0"))
    millionths = (np.fmax(field, 0) * 1e6 + 0.5).astype(np.int32)
    thousandths = millionths // 1000
    leading = _THOUSANDTHS ^ np.uint64((ord(".") ^ ord(decimal)) << 8)
    digits: Array = leading.take(thousandths) | _MILLIONTHS.take(millionths - thousandths * 1000)
    return digits


def _or_else(items: Array, missing: Mask, stand_in: bytes) -> Piece:
    if not missing.any():
        return items
    size = items.itemsize
    data = np.concatenate([items.view(np.uint8), np.frombuffer(stand_in, np.uint8)])
    starts = np.where(missing, items.nbytes, np.arange(0, items.nbytes, size))
    return Spans(data, starts, np.where(missing, len(stand_in), size))


def _side_by_side(parts: Sequence[bytes | Array], height: int) -> Array:
    """Parts of fixed size as one item for each row, which is copied faster than they would be."""
    arrays = [
        np.frombuffer(p, f"V{len(p)}") if isinstance(p, bytes) else p for p in parts if len(p)
    ]
    items = np.empty(height, [(f"f{place}", array.dtype) for place, array in enumerate(arrays)])
    for place, array in enumerate(arrays):
        items[f"f{place}"] = array
    return items


def _new_fields(
    fields: Sequence[Field],
    leads: Sequence[bytes],
    blank: bytes,
    quote: bytes,
    decimal: str,
    end: bytes,
) -> Iterator[Piece]:
    """Each field after its lead. Fields come in pairs, both blank where the first is NaN."""
    for first in range(0, len(fields), 2):
        pair, closing = slice(first, first + 2), end * (first + 2 == len(fields))
        parts: list[bytes | Array] = []
        for lead, field in zip(leads[pair], fields[pair], strict=True):
            wrap = b"" if field.dtype == bool else quote
            parts += [lead + wrap, _digits(field, decimal), wrap]
        missing = np.isnan(fields[first])
        stand_in = b"".join(lead + blank for lead in leads[pair]) + closing
        yield _or_else(_side_by_side([*parts, closing], len(missing)), missing, stand_in)


def _csv_field(text: str, separator: str = ",") -> str:
    """Text that did not come from a CSV, made safe for one."""
    text = defuse(text)
    needs_quotes = not set(text).isdisjoint(f'"\r\n{separator}')
    return '"' + text.replace('"', '""') + '"' if needs_quotes else text


def csv_header(source: Source, added: Sequence[str]) -> bytes:
    if not isinstance(source, CsvSource):
        line = ",".join(map(_csv_field, [*source.names, *added])) + "\n"
        return line.encode(errors="replace") if source.has_names else b""
    separator, written = source.layout.separator, source.header_bytes()
    new = "".join(separator + _csv_field(name, separator) for name in added)
    return (
        b"" if written is None else written + new.encode(errors="replace") + source.layout.newline
    )


def as_csv(chunk: Chunk, added: Mapping[str, Field]) -> Bytes:
    fields = list(added.values())
    if isinstance(chunk, CsvChunk):
        return _appended(chunk.records, chunk.source.layout, fields)
    own = field_spans(chunk, chunk.source.names, Escaping(b",", _csv_field))
    new = _new_fields(fields, [b","] * len(fields), b"", b"", ".", b"\n")
    pieces: list[Piece] = [piece for spans in own for piece in (b",", spans)]
    return splice([*pieces[1:], *new], len(chunk.lines))


def as_json_lines(chunk: Chunk, added: Mapping[str, Field]) -> Bytes:
    """The input's fields are strings, so that `007` stays `007`."""
    names, pieces = chunk.source.names, list[Piece]()
    escaping = Escaping(b"\\", lambda text: json.dumps(text, ensure_ascii=False)[1:-1])
    for name, spans in zip(names, field_spans(chunk, names, escaping), strict=True):
        pieces += [(b'",' if pieces else b"{") + json.dumps(name).encode() + b':"', spans]
    leads = [b"," + json.dumps(name).encode() + b":" for name in added]
    new = _new_fields(list(added.values()), leads, b"null", b"", ".", b"}\n")
    return splice([*pieces, b'"', *new], len(chunk.lines))


def _appended(records: Records, layout: Layout, fields: Sequence[Field]) -> Bytes:
    separator, height = layout.separator.encode(), len(records.starts)
    blank = b'""' if layout.separator == SPACES else b""
    quote = b'"' if layout.decimal_out == layout.separator else b""
    added = partial(
        _new_fields, fields, [separator] * len(fields), blank, quote, layout.decimal_out
    )
    if records.field_counts is None:
        return splice([records.spans, *added(layout.newline)], height)
    # The new fields keep their columns: a short row is padded, and a long one's surplus follows.
    data, starts, stops = records.data, records.starts, records.stops
    separators = np.append(np.flatnonzero(records.is_separator), len(data))
    last = np.searchsorted(separators, starts) + layout.width - 1
    cuts = np.minimum(separators.take(last, mode="clip"), stops)
    filler = separator + blank
    lacking = np.maximum(layout.width - records.field_counts, 0) * len(filler)
    padding = Spans(np.frombuffer(filler * layout.width, np.uint8), np.zeros_like(starts), lacking)
    head, surplus = Spans(data, starts, cuts - starts), Spans(data, cuts, stops - cuts)
    return splice([head, padding, *added(b""), surplus, layout.newline], height)
