"""The fields that scoring appends to each row, and their text."""

from collections.abc import Callable, Iterator, Sequence
from typing import NamedTuple

import numpy as np
import pandas as pd

from admit_cli.sinks.fields import packed
from admit_cli.sources.csv.splice import Piece, Spans
from admit_cli.support.arrays import Array, Floats, Mask, look_up

# A chance (NaN for none), or a yes or no.
Field = Floats | Mask
# "0.513934" is eight bytes: one table look-up for each half, and one OR.
_THOUSANDTHS = np.frombuffer(b"".join(b"%.3f\0\0\0" % (n / 1000) for n in range(1001)), "<u8")
_MILLIONTHS = np.frombuffer(b"".join(b"\0\0\0\0\0%03d" % n for n in range(1000)), "<u8")


class Added(NamedTuple):
    chances: dict[str, Field]  # In pairs, both blank where the first is NaN.
    pushes: dict[str, Floats]

    @property
    def columns(self) -> dict[str, Field]:
        return self.chances | self.pushes


class Style(NamedTuple):
    """How one format writes a new field."""

    lead: Callable[[str], bytes]  # What goes before it, from its name.
    blank: bytes = b""
    decimal: str = "."
    quote: bytes = b""


def as_pieces(added: Added, style: Style, end: bytes) -> Iterator[Piece]:
    named = list(added.chances.items())
    for pair in zip(named[::2], named[1::2], strict=True):
        closing = end if pair[1] is named[-1] and not added.pushes else b""
        parts: list[bytes | Array] = []
        for name, field in pair:
            wrap = b"" if field.dtype == bool else style.quote
            parts += [style.lead(name) + wrap, _digits(field, style.decimal), wrap]
        missing = np.isnan(pair[0][1])
        stand_in = b"".join(style.lead(name) + style.blank for name, _ in pair) + closing
        yield _or_else(_side_by_side([*parts, closing], len(missing)), missing, stand_in)
    for name, pushes in added.pushes.items():
        yield from (style.lead(name), *_signed(pushes, style))
    if added.pushes:
        yield end


def _signed(values: Floats, style: Style) -> tuple[Piece, Piece]:
    """To six decimals. The whole parts are few, so Python spells each only once."""
    missing, values = np.isnan(values), np.nan_to_num(values).round(6)
    fractions, wholes = np.modf(np.abs(values))
    codes, distinct = pd.factorize(np.where(values < 0, -1 - wholes, wholes))
    quote = style.quote.decode()
    texts = [
        f"{quote}{'-' if n < 0 else ''}{-1 - n if n < 0 else n:.0f}" for n in distinct.tolist()
    ]
    data, starts, lengths = packed(texts)
    decimals = _digits(fractions, style.decimal).view([("zero", "V1"), ("rest", "V7")])["rest"]
    return (
        Spans(data, starts[codes], lengths[codes] * ~missing),
        _or_else(_side_by_side([decimals, style.quote], len(values)), missing, style.blank),
    )


def _digits(field: Field, decimal: str) -> Array:
    if field.dtype == bool:
        return field.view(np.uint8) + np.uint8(ord("0"))
    millionths = (np.fmax(field, 0) * 1e6 + 0.5).astype(np.int32)
    thousandths = millionths // 1000
    leading = _THOUSANDTHS ^ np.uint64((ord(".") ^ ord(decimal)) << 8)
    digits = look_up(leading, thousandths)
    digits |= look_up(_MILLIONTHS, millionths - thousandths * 1000)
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
    texts = [part if isinstance(part, bytes) else bytes(part.itemsize) for part in parts]
    items = bytearray().join(texts) * height
    size, start = sum(map(len, texts)), 0
    for part, text in zip(parts, texts, strict=True):
        if height and not isinstance(part, bytes):
            np.ndarray(height, part.dtype, items, start, size)[:] = part
        start += len(text)
    return np.frombuffer(items, f"V{size}")
