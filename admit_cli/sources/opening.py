"""Choose the reader for an input."""

from collections.abc import Iterator
from contextlib import contextmanager

from admit_cli.sources.csv.table import CsvSource
from admit_cli.sources.frame import open_frame
from admit_cli.sources.options import Input
from admit_cli.sources.source import Expected, Source
from admit_cli.sources.stream import Stream, open_bytes
from admit_cli.support import limits
from admit_cli.support.notices import Refusal, option

_WORKBOOKS = (b"PK\x03\x04", b"\xd0\xcf\x11\xe0")


@contextmanager
def open_source(given: Input, expected: Expected) -> Iterator[Source]:
    if given.file is None:
        yield open_frame(given.data, given, expected)
        return
    with open_bytes(given.file) as file:
        if file.peek(4).startswith(_WORKBOOKS):
            from admit_cli.sources.workbook import open_workbook

            yield open_workbook(file.read(limits.WORKBOOK_BYTES + 1), given, expected)
        elif given.sheet is not None:
            raise Refusal(f"{given.label} is not a workbook. Leave out {option('sheet')}.")
        else:
            yield CsvSource(Stream(file, given.label, given.encoding), given, expected)
