"""Delimited text as a source."""

from collections.abc import Callable, Collection, Iterator
from dataclasses import dataclass
from functools import partial
from threading import Event

import numpy as np

from admit_cli.model.spelling import fold, tidy
from admit_cli.model.values import readings
from admit_cli.sources.cells import Cells, as_words
from admit_cli.sources.csv import cutting
from admit_cli.sources.csv.cutting import Cut
from admit_cli.sources.csv.layout import Layout, detect
from admit_cli.sources.csv.parsing import read_cells
from admit_cli.sources.csv.records import Records, examine
from admit_cli.sources.csv.separators import split
from admit_cli.sources.csv.splice import fingerprints
from admit_cli.sources.head import FEWEST_ROWS
from admit_cli.sources.header import TITLE_ROWS, skipped_titles
from admit_cli.sources.options import Input
from admit_cli.sources.source import Chunk, Expected, Source
from admit_cli.sources.stream import Stream
from admit_cli.support import limits
from admit_cli.support.arrays import Array, Indices, Lines, take_lines
from admit_cli.support.notices import Refusal, option
from admit_cli.support.phrases import quoted

HEAD_BYTES = 1 << 16


class CsvSource(Source):
    def __init__(self, stream: Stream, given: Input, expected: Expected) -> None:
        self.stream, self.label = stream, stream.label
        self._head, layout = _read_head(stream, given, expected)
        self.layout, self.notation, self._doubt = layout, layout.notation, Event()
        # On a slow pipe, the mark may rest on the first row alone.
        rows = self._head[layout.body_start :]
        self._head_lines = layout.first_line + rows.count(b"\n")
        self._is_mark_in_doubt = (
            not given.decimal
            and stream.done() is None
            and rows.count(b"\n") < FEWEST_ROWS
            and layout.notation.decimal != layout.separator
            and layout.notation.decimal.encode() in rows
        )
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

    def parse(
        self, records: Records, numbers: Collection[int], words: Collection[int]
    ) -> dict[int, Cells]:
        return read_cells(records, self.layout, numbers, words, self._doubt)

    def _examined(self, block: Cut) -> Chunk:
        records = examine(block, self.layout, self.label)
        if headers := self._repeated_headers(records):
            records = records.take(np.delete(np.arange(len(records.starts)), headers))
        if self._is_mark_in_doubt and block.first_line >= self._head_lines and len(records.starts):
            self._refuse_another_mark(records)
        return CsvChunk(
            self, records, records.lines if not self.origin else np.add(records.lines, self.origin)
        )

    def _repeated_headers(self, records: Records) -> list[int]:
        """Files joined end to end bring their headers along."""
        if records.starts_with_numbers:
            return []
        written = [tidy(name) for name in self.layout.header or self.names]
        names, found = [fold(name) for name in written], []
        # Not a space, which would let in every "School of Law" under the name school.
        starts = [*written, *(self.layout.header or ())]
        for row in records.headed_by(starts, self.layout.separator + '"\t'):
            rows = split(
                [records.text(row).replace(b"\r", b" ").replace(b"\n", b" ")], self.layout.separator
            )
            fields = [fold(cell) for first in rows for cell in first.cells]
            if fields == names:
                found.append(row)
            elif len(set(fields) & set(names) - {""}) > max(len(names) / 2, 1):
                raise Refusal(
                    f"{self.label}, line {records.lines[row]}: a second header, with its columns "
                    f"in another order or under other names. Give the files apart, and they are "
                    f"matched by name."
                )
        return found

    def _refuse_another_mark(self, records: Records) -> None:
        notation = self.notation
        if not ((records.data == ord(notation.other_mark)) & ~records.is_separator).any():
            return
        numbers = set(range(self.layout.width)) - self.layout.text_places
        for words in map(as_words, self.parse(records, (), numbers).values()):
            for code, text in enumerate(words.texts):
                if list(readings(text)) == [notation.other_mark]:
                    line = records.lines[int(np.argmax(words.values == code))]
                    raise Refusal(
                        f"{self.label}, line {line}: {quoted(text)} contradicts the decimal mark "
                        f'"{notation.decimal}" taken from the first row. Give the mark with '
                        f"{option('decimal')}."
                    )

    def closing_notices(self) -> list[str]:
        return self.stream.notices()

    def foretell(self) -> tuple[set[str], int]:
        share = None if self.selection else self.stream.done()
        floats = {self.names[place] for place in self.layout.float_places}
        return floats, int(self._head_lines / share) if share else 0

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
        cells = self.source.parse(self.records, set(places.values()) - words, words)
        return {name: cells[place] for name, place in places.items()}

    def take(self, rows: Indices) -> CsvChunk:
        return CsvChunk(self.source, self.records.take(rows), take_lines(self.lines, rows))

    def fingerprints(self) -> Array:
        return fingerprints(self.records.spans)

    def padded(self, names: Collection[str]) -> list[str]:
        places = self.records.padded_places() if names else ()
        return [name for name in names if self.source.place(name) in places]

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
