"""Scored rows as CSV or JSON Lines. The input's own bytes pass through."""

import codecs
import json
from collections.abc import Iterable, Iterator, Sequence

import numpy as np

from admit_cli.model.values import defuse
from admit_cli.sinks.added import Added, Style, as_pieces
from admit_cli.sinks.fields import Escaping, field_spans, joined
from admit_cli.sources.csv.records import Records
from admit_cli.sources.csv.separators import SPACES
from admit_cli.sources.csv.splice import Piece, Spans, splice
from admit_cli.sources.csv.table import CsvChunk, CsvSource
from admit_cli.sources.jsonl import JsonChunk
from admit_cli.sources.source import Chunk, Source
from admit_cli.support.arrays import Bytes
from admit_cli.support.notices import Refusal

Written = bytes | memoryview
_MARKS = {
    codecs.BOM_UTF32_LE: "utf-32-le",
    codecs.BOM_UTF32_BE: "utf-32-be",
    codecs.BOM_UTF8: "utf-8",
    codecs.BOM_UTF16_LE: "utf-16-le",
    codecs.BOM_UTF16_BE: "utf-16-be",
}


class Delimited:
    """Keeps the input's separator, decimal mark and line ending, as far as `kind` allows."""

    def __init__(self, source: Source, kind: str) -> None:
        self._source, first = source, source.parts[0]
        self._separator, self._decimal, self._newline = ",", ".", b"\n"
        if isinstance(first, CsvSource):
            layout = first.layout
            self._decimal, self._newline = layout.decimal_out, layout.newline
            is_kept = kind == "text" and (layout.separator != SPACES or first is source)
            if is_kept or layout.separator not in ("\t", SPACES):
                self._separator = layout.separator
        notations = (part.notation for part in source.parts if part.notation.settled)
        if len({notation.decimal for notation in notations}) > 1:
            raise Refusal(
                f"{source.label} have different decimal marks, which one CSV cannot hold. Score "
                f"them one at a time, or write a workbook."
            )
        if kind == "tsv":
            self._separator = "\t"

    def _is_as_wanted(self, part: Source) -> bool:
        is_alike = isinstance(part, CsvSource) and part.layout.separator == self._separator
        return is_alike and part.names == self._source.names

    def _field(self, text: str) -> str:
        needs_quotes = not set(text).isdisjoint(f'"\r\n{self._separator}')
        return '"' + text.replace('"', '""') + '"' if needs_quotes else text

    def _new_field(self, text: str) -> str:
        """Text that did not come from a CSV, made safe for one."""
        return self._field(defuse(text))

    def header(self, added: Sequence[str]) -> bytes:
        source, first = self._source, self._source.parts[0]
        if not (source.has_header if isinstance(first, CsvSource) else source.has_names):
            return b""
        own = self._separator.join(map(self._new_field, source.names)).encode(errors="replace")
        if isinstance(first, CsvSource) and self._is_as_wanted(first):
            own = first.header_bytes() or own
        new = "".join(self._separator + self._new_field(name) for name in added)
        return own + new.encode(errors="replace") + self._newline

    def rows(self, chunk: Chunk, added: Added) -> Bytes:
        separator = self._separator.encode()
        style = Style(
            lead=lambda _: separator,
            blank=b'""' if self._separator == SPACES else b"",
            decimal=self._decimal,
            quote=b'"' if self._decimal == self._separator else b"",
        )
        if isinstance(chunk, CsvChunk) and self._is_as_wanted(chunk.source):
            return _appended(chunk.records, len(self._source.names), added, style, self._newline)
        escape = self._field if isinstance(chunk, CsvChunk) else self._new_field
        own = field_spans(chunk, self._source.names, Escaping(separator, escape))
        pieces: list[Piece] = [piece for spans in own for piece in (separator, spans)]
        return splice([*pieces[1:], *as_pieces(added, style, self._newline)], len(chunk.lines))


def _appended(records: Records, width: int, added: Added, style: Style, newline: bytes) -> Bytes:
    height = len(records.starts)
    if records.field_counts is None:
        return splice([records.spans, *as_pieces(added, style, newline)], height)
    # The new fields keep their columns: a short row is padded, and a long one's surplus follows.
    data, starts, stops = records.data, records.starts, records.stops
    separators = np.append(np.flatnonzero(records.is_separator), len(data))
    last = np.searchsorted(separators, starts) + width - 1
    cuts = np.minimum(separators.take(last, mode="clip"), stops)
    filler = style.lead("") + style.blank
    lacking = np.maximum(width - records.field_counts, 0) * len(filler)
    padding = Spans(np.frombuffer(filler * width, np.uint8), np.zeros_like(starts), lacking)
    head, surplus = Spans(data, starts, cuts - starts), Spans(data, cuts, stops - cuts)
    return splice([head, padding, *as_pieces(added, style, b""), surplus, newline], height)


def as_json_lines(chunk: Chunk, added: Added) -> Bytes:
    """JSON keeps its own types. Other inputs' fields are strings, so that `007` stays `007`."""
    names, pieces = chunk.source.names, list[Piece]()
    if isinstance(chunk, JsonChunk):
        # The comma belongs to the first new field, unless the object is empty.
        pieces = [joined([t[:-1] + b"," if t[1:-1].strip() else b"{" for t in chunk.texts])]
    else:
        escaping = Escaping(b"\\", lambda text: json.dumps(text, ensure_ascii=False)[1:-1])
        for name, spans in zip(names, field_spans(chunk, names, escaping), strict=True):
            pieces += [(b'",' if pieces else b"{") + json.dumps(name).encode() + b':"', spans]
        pieces.append(b'",')
    first = next(iter(added.chances))
    style = Style(lambda name: b"," * (name != first) + json.dumps(name).encode() + b":", b"null")
    return splice([*pieces, *as_pieces(added, style, b"}\n")], len(chunk.lines))


def in_the_inputs_encoding(source: Source, pieces: Iterable[Written]) -> Iterator[Written]:
    """With its byte order mark: a spreadsheet then opens it, and a wrong guess garbles nothing."""
    streams = [part.stream for part in source.parts if isinstance(part, CsvSource)]
    mark = next((m for m in _MARKS if streams and streams[0].start.startswith(m)), b"")
    for place, piece in enumerate(pieces):
        # Only now, since a file's encoding shows with its first letter beyond ASCII.
        encoding = _MARKS.get(mark) or next(filter(None, (s.encoding for s in streams)), "utf-8")
        if not place:
            yield mark
        if (codec := codecs.lookup(encoding).name).startswith("utf-8"):
            yield piece
            continue
        try:
            yield str(piece, "utf-8").encode(codec)
        except UnicodeError as error:
            raise Refusal(
                f"Some text cannot be written in {codec}, the input's encoding. Score the files "
                f"one at a time, or write a workbook."
            ) from error
