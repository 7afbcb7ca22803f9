"""Look inside gzip, bzip2, xz and zip."""

import bz2
import gzip
import io
import lzma
import re
import zipfile
import zlib
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from typing import Any, cast

from admit_cli.support import limits
from admit_cli.support.notices import Refusal
from admit_cli.support.phrases import listing

READ_ERRORS = (OSError, EOFError, zlib.error, lzma.LZMAError, zipfile.BadZipFile)
_OPENERS: dict[bytes, Callable[..., Any]] = {
    rb"\x1f\x8b": gzip.open,
    rb"BZh\d1AY&SY": bz2.open,
    rb"\xfd7zXZ\x00": lzma.open,
}
_WORKBOOK_MEMBERS = {"[Content_Types].xml", "content.xml"}


@contextmanager
def reading(label: str) -> Iterator[None]:
    try:
        yield
    except READ_ERRORS as error:
        raise Refusal(f"Cannot read {label}: {error}.") from error


def unwrapped(file: io.BufferedReader, label: str) -> tuple[io.BufferedReader, bytes]:
    """What the file holds, and the first bytes of that."""
    with reading(label):
        start = file.peek(512)
        for pattern, opener in _OPENERS.items():
            if re.match(pattern, start):
                file = io.BufferedReader(opener(file))
        if file.peek(4).startswith(b"PK\x03\x04"):
            file = _only_member(seekable(file, label), label)
        return file, file.peek(512)


def seekable(file: io.BufferedReader, label: str) -> io.BufferedReader:
    """The file itself if it is on disk; otherwise a copy in memory."""
    if isinstance(file.raw, io.FileIO | io.BytesIO) and file.seekable():
        return file
    with reading(label):
        content = file.read(limits.WORKBOOK_BYTES + 1)
    if len(content) > limits.WORKBOOK_BYTES:
        size = limits.WORKBOOK_BYTES // limits.MEGABYTE
        raise Refusal(f"{label} is past the limit of {size} MB. Unpack it, and name the file.")
    return io.BufferedReader(cast(Any, io.BytesIO(content)))


def _only_member(file: io.BufferedReader, label: str) -> io.BufferedReader:
    """A workbook is a zip too, and is given back whole."""
    try:
        archive = zipfile.ZipFile(file)
        if not _WORKBOOK_MEMBERS.isdisjoint(archive.namelist()):
            file.seek(0)
            return file
        names = [n for n in archive.namelist() if not re.search(r"/$|(^|/)(\.|__MACOSX)", n)]
        tables = [
            n for n in names if not re.search(r"(?i)readme|licen[cs]e|\.(md|pdf)$", n)
        ] or names
        if len(tables) != 1:
            raise Refusal(
                f"{label} holds {listing(names) or 'nothing'}. Unpack it, and name the tables."
            )
        return io.BufferedReader(cast(Any, archive.open(tables[0])))
    except (zipfile.BadZipFile, RuntimeError, ValueError) as error:
        raise Refusal(f"{label} is not a workbook or zip that can be read: {error}.") from error
