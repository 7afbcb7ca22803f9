"""Delimited text as a source."""

from collections.abc import Callable, Collection, Iterator
from dataclasses import dataclass
from functools import partial

from admit_cli.sources.cells import Cells
from admit_cli.sources.csv import cutting
from admit_cli.sources.csv.cutting import Cut
from admit_cli.sources.csv.layout import Layout, detect
from admit_cli.sources.csv.parsing import read_cells
from admit_cli.sources.csv.records import Records, examine
from admit_cli.sources.header import TITLE_ROWS, skipped_titles
from admit_cli.sources.options import Input
from admit_cli.sources.source import Chunk, Expected, Source
from admit_cli.sources.stream import Stream
from admit_cli.support import limits
from admit_cli.support.arrays import Indices, Lines
from admit_cli.support.notices import Refusal, option

HEAD_BYTES = 1 << 16


class CsvSource(Source):
    def __init__(self, stream: Stream, given: Input, expected: Expected) -> None:
        self.stream, self.label = stream, stream.label
        self._head, layout = _read_head(stream, given, expected)
        self.layout, self.notation = layout, layout.notation
        self.notices = skipped_titles(layout.title_lines)
        if layout.decimal_out == "," and not layout.notation.settled:
            self.notices.append(
                f"Read commas as decimal marks. For thousands, add {option('decimal', '.')}"
            )
        self.name_columns(layout.header, layout.width, given, expected, layout.first_line - 1)
        self.text_columns = frozenset(self.names[place] for place in layout.text_places)

    def header_bytes(self) -> bytes | None:
        """As it was written, without its line end."""
        layout = self.layout
        block = cutting.one_cut(self._head[layout.header_start : layout.body_start], layout)
        if not (layout.header and block):
            return None
        header = examine(block, layout, self.label)
        return header.data[header.starts[0] : header.stops[0]].tobytes()

    def chunks(self) -> Iterator[Callable[[], Chunk]]:
        for block in cutting.cut(self.stream, self._head[self.layout.body_start :], self.layout):
            yield partial(self._examined, block)

    def _examined(self, block: Cut) -> Chunk:
        records = examine(block, self.layout, self.label)
        return CsvChunk(self, records, records.lines)

    def done(self) -> float | None:
        return self.stream.done()


@dataclass(frozen=True, eq=False)
class CsvChunk(Chunk):
    source: CsvSource
    records: Records
    lines: Lines

    def cells(self, names: Collection[str], as_text: Collection[str] = ()) -> dict[str, Cells]:
        places = {name: self.source.place(name) for name in names}
        words = {places[name] for name in names if name in as_text}
        cells = read_cells(self.records, self.source.layout, set(places.values()) - words, words)
        return {name: cells[place] for name, place in places.items()}

    def take(self, rows: Indices) -> "CsvChunk":
        records = self.records.take(rows)
        return CsvChunk(self.source, records, records.lines)

    def misshapen(self) -> dict[int, str]:
        return self.records.misshapen(self.source.layout)


def _read_head(source: Stream, reading: Input, expected: Expected) -> tuple[bytes, Layout]:
    head, tried = b"", 0
    while True:
        chunk = cutting.read_text(source, max(HEAD_BYTES, len(head)), 1, head)
        head += chunk
        whole = head[: max(head.rfind(b"\n"), head.rfind(b"\r", 0, -1)) + 1] if chunk else head
        lines = max(whole.count(b"\n"), whole.count(b"\r"))
        if len(head) - len(whole) > limits.LINE_BYTES:
            raise cutting.line_too_long(reading.label, lines + 1)
        is_enough = not chunk or len(head) > 4 * limits.LINE_BYTES
        is_plenty = lines > TITLE_ROWS and len(head) >= HEAD_BYTES
        if not (is_enough or is_plenty or (expected.eager and lines > tried)):
            continue
        tried = lines
        layout = detect(whole, reading, expected)
        if layout and (is_enough or layout.has_data or lines > 2 * TITLE_ROWS):
            return head, layout
        if is_enough:
            raise Refusal(f"{reading.label} is empty.")
