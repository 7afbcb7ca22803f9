"""Choose the reader for an input, by its first bytes."""

import re
from collections.abc import Iterator
from contextlib import ExitStack, contextmanager

from admit_cli.model.storage import refuse_a_model
from admit_cli.sources.csv.table import CsvSource
from admit_cli.sources.options import Input
from admit_cli.sources.packing import seekable, unwrapped
from admit_cli.sources.selection import Selection
from admit_cli.sources.several import Several
from admit_cli.sources.source import Expected, Source
from admit_cli.sources.stream import Stream, open_bytes
from admit_cli.support.notices import Refusal, option
lazy from admit_cli.sources.frame import open_frame
lazy from admit_cli.sources.jsonl import JsonSource
lazy from admit_cli.sources.parquet import ParquetSource
lazy from admit_cli.sources.workbook.table import open_workbook

_WORKBOOKS = (b"PK\x03\x04", b"\xd0\xcf\x11\xe0")
_JSON_LINES = re.compile(rb'(\xef\xbb\xbf)?\s*\{\s*"')
_OTHER_FORMATS = {
    rb"<stata_dta>|[\x66-\x73][\x01\x02]\x01\x00": "a Stata file",
    rb"\$FL[23]": "an SPSS file",
    rb"\x00{12}\xc2\xea\x81\x60|HEADER RECORD\*{7}": "a SAS file",
    rb"RD[XAB]\d\n|X\n\x00\x00": "an R data file",
    rb".{257}ustar": "a tar archive",
    rb"7z\xbc\xaf|Rar!\x1a|\x28\xb5\x2f\xfd": "a 7z, RAR or Zstandard archive",
    rb"ARROW1|FEA1": "a Feather file",
    rb"SQLite format 3": "an SQLite database",
    rb"\x89HDF": "an HDF5 file",
    rb"%PDF": "a PDF",
    rb"\x89PNG|\xff\xd8\xff": "a picture",
    rb"\x80[\x02-\x05][\x95}\]c(]": "a Python pickle",
    rb"\s*\[\s*\{": "a JSON array, not JSON Lines",
    rb"\s*<(\?xml|!(?i:doctype)|(?i:html|table))": "HTML or XML",
}


@contextmanager
def open_source(given: Input, expected: Expected) -> Iterator[Source]:
    if not given.parts or given.files.count("-") > 1:
        raise Refusal("Give one table or more, and standard input only once.")
    with ExitStack() as closing:
        parts = [_open_one(part, expected, closing) for part in given.parts]
        for source, part in zip(parts, given.parts, strict=True):
            source.file = part.file
        source = Several(parts, given, expected) if parts[1:] else parts[0]
        source.selection = Selection(source, given.where) if given.where else None
        yield source


def _open_one(given: Input, expected: Expected, closing: ExitStack) -> Source:
    if given.file is None:
        return open_frame(given.data, given, expected)
    file = closing.enter_context(open_bytes(given.file))
    content, start = unwrapped(file, given.label)
    if start.startswith(_WORKBOOKS):
        return open_workbook(seekable(content, given.label), given, expected)
    if given.sheet is not None:
        raise Refusal(f"{given.label} is not a workbook. Leave out {option('sheet')}.")
    if start.startswith(b"PAR1\x15"):
        return ParquetSource(seekable(content, given.label), given, expected)
    refuse_a_model(given.file, start)
    for pattern, kind in _OTHER_FORMATS.items():
        if re.match(pattern, start, re.DOTALL):
            raise Refusal(
                f"{given.label} is {kind}, which admit cannot read. Save the table as CSV."
            )
    stream = Stream(
        file, content, given.label, given.encoding, "".join(expected.names | expected.levels)
    )
    if _JSON_LINES.match(start):
        return JsonSource(stream, given, expected)
    return CsvSource(stream, given, expected)
