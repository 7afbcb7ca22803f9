"""A file, a pipe, a gzip or a workbook, as a stream of UTF-8 bytes."""

import codecs
import gzip
import io
import os
import stat
import sys
import zlib
from collections.abc import Callable, Iterator
from contextlib import ExitStack, contextmanager
from queue import Queue
from threading import Thread
from typing import cast

from admit_cli import limits
from admit_cli.errors import Refusal
from admit_cli.parallel import take
from admit_cli.phrases import listing
from admit_cli.tables.options import Reading

Read = Callable[[int], bytes]
_GZIP = b"\x1f\x8b"
_WORKBOOKS = (b"PK\x03\x04", b"\xd0\xcf\x11\xe0")


class Source:
    def __init__(
        self, label: str, read: Read, encoding: str | None, done: Callable[[], float | None]
    ) -> None:
        self.label = label
        self.done = done  # The share of the input that has been read, where that is known.
        self.notices: list[str] = []
        self._read = read
        self._decoder = _decoder(encoding) if encoding else None

    def read(self, size: int) -> bytes:
        """About `size` bytes, or fewer if a pipe has no more yet. Empty only at the end."""
        while True:
            chunk = self._raw(size)
            if self._decoder is None:
                if chunk.isascii():  # The same in every encoding that we guess among.
                    return chunk
                more = b"" if chunk.endswith((b"\n", b"\r")) else self._raw(size)
                chunk += more
                whole_lines = chunk[: max(chunk.rfind(b"\n"), chunk.rfind(b"\r")) + 1]
                sample = whole_lines if more and whole_lines else chunk
                self._decoder = _decoder(self._encoding(sample))
            text = self._decoder.decode(chunk, final=not chunk).replace("\ufeff", "")
            if text or not chunk:
                return text.encode()

    def _raw(self, size: int) -> bytes:
        try:
            return self._read(size)
        except (OSError, EOFError, zlib.error) as error:
            raise Refusal(f"Cannot read {self.label}: {error}.") from error

    def _encoding(self, sample: bytes) -> str:
        from charset_normalizer import from_bytes

        # Padded because a cut after a line end can halve a UTF-16 unit. The threshold is
        # lifted because a table of codes and symbols looks like noise to a model of prose.
        guess = from_bytes(
            sample + b"\n" * (len(sample) % 2),
            cp_isolation=["utf_8", "utf_16", "cp1252"],
            threshold=10,
        ).best()
        if guess is None:
            raise Refusal(
                f"{self.label} is not a table in UTF-8, UTF-16 or cp1252. "
                "If it is text, give its --encoding."
            )
        return guess.encoding


def _decoder(encoding: str) -> codecs.IncrementalDecoder:
    try:
        "a".encode(encoding)
    except (LookupError, UnicodeError) as error:
        raise Refusal(f"--encoding {encoding} is not a text encoding. Try utf-8.") from error
    return codecs.getincrementaldecoder(encoding)()


@contextmanager
def open_source(reading: Reading) -> Iterator[Source]:
    with ExitStack() as closing:
        file = _open(reading)
        status = os.fstat(file.fileno())
        is_regular = stat.S_ISREG(status.st_mode)
        if is_regular and reading.file != "-":  # Closing a pipe would wait for its reader.
            closing.enter_context(file)
        magic = file.peek(4)
        if magic.startswith(_WORKBOOKS):
            from admit_cli.tables.workbook import sheet_as_csv

            text, sheet, others = sheet_as_csv(file.read(limits.WORKBOOK_BYTES + 1), reading)
            label = f"{reading.label} (sheet {sheet})" if others else reading.label
            source = Source(label, io.BytesIO(text).read, "utf-8", lambda: None)
            if others and reading.sheet is None:
                source.notices.append(
                    f"Read {label}. --sheet can choose {listing(others, joiner='or')}."
                )
            yield source
            return
        if reading.sheet is not None:
            raise Refusal(f"{reading.label} is not a workbook. Leave out --sheet.")
        read: Read = file.read
        if magic.startswith(_GZIP):
            read = gzip.GzipFile(fileobj=file).read
        elif not is_regular:
            read = _read_as_it_arrives(file)
        size = status.st_size if is_regular else 0
        yield Source(
            reading.label, read, reading.encoding, lambda: file.tell() / size if size else None
        )


def _open(reading: Reading) -> io.BufferedReader:
    if reading.file == "-":
        if sys.stdin is None:
            raise Refusal("Standard input is closed. Name a file.")
        return cast(io.BufferedReader, sys.stdin.buffer)
    if os.path.isdir(reading.file):
        raise Refusal(f"{reading.file} is a folder. Name a file.")
    try:
        return open(reading.file, "rb")
    except OSError as error:
        raise Refusal(f"Cannot read {reading.file}: {error.strerror}.") from error


def _read_as_it_arrives(pipe: io.BufferedReader) -> Read:
    """A pipe gives 64 kB at a time. A thread gathers it, so that a fast pipe yields large
    blocks and a slow one is never waited on."""
    arrivals: Queue[bytes | OSError] = Queue(64)
    ended = False

    def gather() -> None:
        try:
            while chunk := pipe.read1(1 << 16):
                arrivals.put(chunk)
            arrivals.put(b"")
        except OSError as error:
            arrivals.put(error)

    def read(size: int) -> bytes:
        nonlocal ended
        chunks: list[bytes] = []
        while not ended and size > 0 and not (chunks and arrivals.empty()):
            chunk = take(arrivals)
            if isinstance(chunk, OSError):
                raise chunk
            chunks.append(chunk)
            size, ended = size - len(chunk), not chunk
        return b"".join(chunks)

    Thread(target=gather, daemon=True).start()
    return read
