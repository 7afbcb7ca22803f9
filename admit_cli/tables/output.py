"""Scored rows as CSV or JSON Lines. The input's own bytes pass through."""

import csv
import io
import json
from collections.abc import Iterator, Sequence
from functools import partial

import numpy as np

from admit_cli.arrays import Array, Bytes, Floats, Indices, Mask
from admit_cli.model.values import defuse
from admit_cli.tables.layout import Layout
from admit_cli.tables.quotes import QUOTE, SPACE
from admit_cli.tables.records import Records
from admit_cli.tables.sample import SPACES
from admit_cli.tables.splice import Piece, Spans, splice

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


def csv_header(header: Records, layout: Layout, names: Sequence[str]) -> bytes:
    text = io.StringIO()
    csv.writer(text, delimiter=layout.separator).writerow(map(defuse, names))
    added = layout.separator + text.getvalue().removesuffix("\r\n")
    written = header.data[header.starts[0] : header.stops[0]].tobytes()
    return written + added.encode(errors="replace") + layout.newline


def as_csv(records: Records, layout: Layout, fields: Sequence[Field]) -> Bytes:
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


def as_json_lines(
    records: Records, layout: Layout, names: Sequence[str], fields: Sequence[Field]
) -> Bytes:
    """The input's fields are strings, so that `007` stays `007`. `names` covers the new too."""
    keys = [json.dumps(name).encode() for name in names]
    pieces: list[Piece] = []
    for place, spans in enumerate(_json_strings(records, layout)):
        pieces += [(b'",' if place else b"{") + keys[place] + b':"', spans]
    leads = [b"," + key + b":" for key in keys[layout.width :]]
    leads[0] = b'"' + leads[0]
    pieces.extend(_new_fields(fields, leads, b"null", b"", ".", b"}\n"))
    return splice(pieces, len(records.starts))


def _json_strings(records: Records, layout: Layout) -> list[Spans]:
    """Each column's fields, ready to stand between JSON's quotes."""
    data = records.data
    starts, stops = _field_bounds(records, layout)
    is_quoted = (stops - starts >= 2) & (data[starts] == QUOTE) & (data[stops - 1] == QUOTE)
    inner_starts, inner_stops = starts + is_quoted, stops - is_quoted
    is_special = (data < SPACE) | (data == QUOTE) | (data == ord("\\"))
    is_special[stops] = is_special[starts[is_quoted]] = is_special[inner_stops[is_quoted]] = False
    specials = np.flatnonzero(is_special)
    owners = np.searchsorted(starts.ravel(), specials, "right") - 1
    owners = np.unique(owners[(owners >= 0) & (specials < stops.flat[owners])])
    if len(owners):
        raw = data.tobytes()
        bounds = zip(starts.flat[owners].tolist(), stops.flat[owners].tolist(), strict=True)
        escaped = [_escaped(raw[start:stop]) for start, stop in bounds]
        edges = len(data) + np.cumsum([0, *map(len, escaped)])
        inner_starts.flat[owners], inner_stops.flat[owners] = edges[:-1], edges[1:]
        data = np.frombuffer(b"".join([raw, *escaped]), np.uint8)
    lengths = inner_stops - inner_starts
    return [
        Spans(data, inner_starts[:, n].copy(), lengths[:, n].copy()) for n in range(layout.width)
    ]


def _escaped(field: bytes) -> bytes:
    text = field.decode(errors="replace")
    bare = text.strip(" ")
    if len(bare) > 1 and bare[0] == bare[-1] == '"':
        text = bare[1:-1].replace('""', '"')
    return json.dumps(text, ensure_ascii=False)[1:-1].encode()


def _field_bounds(records: Records, layout: Layout) -> tuple[Indices, Indices]:
    """Rows by columns. A short row ends in empty fields; a long one's last field takes the rest."""
    row_stops = records.stops[:, None]
    separators = np.append(np.flatnonzero(records.is_separator), len(records.data))
    places = np.searchsorted(separators, records.starts)[:, None] + np.arange(layout.width - 1)
    between = separators.take(places, mode="clip")
    starts = np.minimum(np.hstack([records.starts[:, None], between + 1]), row_stops)
    stops = np.minimum(np.hstack([between, row_stops]), row_stops)
    if layout.separator == SPACES:
        solid = np.concatenate([[-1], np.flatnonzero(records.data > SPACE), [len(records.data)]])
        starts = np.minimum(solid[np.searchsorted(solid, starts)], stops)
        stops = np.maximum(solid[np.searchsorted(solid, stops) - 1] + 1, starts)
    return starts, stops
