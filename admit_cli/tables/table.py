"""An open table: its layout, and its records in blocks. Every command reads through this."""

from collections.abc import Callable, Iterator
from contextlib import contextmanager
from itertools import chain, islice
from typing import TypeVar

from admit_cli import limits
from admit_cli.errors import Refusal
from admit_cli.parallel import ordered_map
from admit_cli.phrases import listing
from admit_cli.progress import Progress
from admit_cli.tables import cutting, records
from admit_cli.tables.cutting import Cut
from admit_cli.tables.header import TITLE_ROWS, Expected
from admit_cli.tables.layout import Layout, column_names, detect
from admit_cli.tables.options import Reading
from admit_cli.tables.records import Records
from admit_cli.tables.source import Source, open_source

Result = TypeVar("Result")

HEAD_BYTES = 1 << 16


class Table:
    def __init__(self, source: Source, reading: Reading, expected: Expected, eager: bool) -> None:
        self.source, self.label = source, source.label
        self._head, self.layout = _read_head(source, reading, expected, eager)
        self.names = column_names(self.layout, reading)
        self.notices = list(source.notices)
        if titles := self.layout.title_lines:
            lines = "line 1" if titles == 1 else f"lines 1 to {titles}"
            self.notices.append(f"Skipped {lines}, above the table.")
        if self.layout.decimal_out == "," and not self.layout.notation.settled:
            self.notices.append("Read commas as decimal marks. For thousands, add --decimal .")
        if reading.names and self.layout.header:
            self.notices.append(f"--names replaces the header: {listing(self.layout.header)}.")

    def header_record(self) -> Records | None:
        layout = self.layout
        block = cutting.one_cut(self._head[layout.header_start : layout.body_start], layout)
        return records.examine(block, layout, self.label) if layout.header and block else None

    def map(
        self, work: Callable[[Records], Result], stage: str, progress: Progress
    ) -> Iterator[Result]:
        """Do the work on each block that has rows, on threads, and yield the results in order."""

        def examined(block: Cut) -> list[Result]:
            rows = records.examine(block, self.layout, self.label)
            return [work(rows)] if len(rows.starts) else []

        blocks = cutting.cut(self.source, self._head[self.layout.body_start :], self.layout)
        # The first block runs alone, so that a small file has been judged before a thread starts.
        for results in chain(map(examined, islice(blocks, 1)), ordered_map(examined, blocks)):
            progress(stage, self.source.done())
            yield from results


@contextmanager
def open_table(
    reading: Reading, expected: Expected | None = None, eager: bool = False
) -> Iterator[Table]:
    """With `eager`, settle the layout on the first row of data, and wait for no more."""
    with open_source(reading) as source:
        yield Table(source, reading, expected or Expected(), eager)


def _read_head(
    source: Source, reading: Reading, expected: Expected, eager: bool
) -> tuple[bytes, Layout]:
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
        if not (is_enough or is_plenty or (eager and lines > tried)):
            continue
        tried = lines
        layout = detect(whole, reading, expected)
        if layout and (is_enough or layout.has_data or lines > 2 * TITLE_ROWS):
            return head, layout
        if is_enough:
            raise Refusal(f"{reading.label} is empty.")
