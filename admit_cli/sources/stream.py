"""A file, a pipe, or a gzip, as a stream of UTF-8 bytes."""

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

from admit_cli.support.notices import Refusal, option
from admit_cli.support.threads import take

Read = Callable[[int], bytes]
_GZIP = b"\x1f\x8b"


@contextmanager
def open_bytes(path: str) -> Iterator[io.BufferedReader]:
    if path == "-" and sys.stdin is None:
        raise Refusal("Standard input is closed. Name a file.")
    if os.path.isdir(path):
        raise Refusal(f"{path} is a folder. Name a file.")
    with ExitStack() as closing:
        try:
            file = cast(io.BufferedReader, sys.stdin.buffer) if path == "-" else open(path, "rb")  # noqa: SIM115
        except OSError as error:
            raise Refusal(f"Cannot read {path}: {error.strerror}.") from error
        if os.path.isfile(path):  # Closing a pipe would wait for its reader.
            closing.enter_context(file)
        yield file


class Stream:
    def __init__(self, file: io.BufferedReader, label: str, encoding: str | None) -> None:
        status = os.fstat(file.fileno())
        self.label, self._file = label, file
        self._size = status.st_size if stat.S_ISREG(status.st_mode) else 0
        self._read: Read = file.read
        if file.peek(4).startswith(_GZIP):
            self._read = gzip.GzipFile(fileobj=file).read
        elif not self._size:
            self._read = _read_as_it_arrives(file)
        self._decoder = _decoder(encoding) if encoding else None

    def done(self) -> float | None:
        return self._file.tell() / self._size if self._size else None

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
                f"{self.label} is not a table in UTF-8, UTF-16 or cp1252. If it is text, give its "
                f"{option('encoding')}."
            )
        return guess.encoding


def _decoder(encoding: str) -> codecs.IncrementalDecoder:
    try:
        "a".encode(encoding)
    except (LookupError, UnicodeError) as error:
        raise Refusal(
            f"{option('encoding', encoding)} is not a text encoding. Try utf-8."
        ) from error
    return codecs.getincrementaldecoder(encoding)()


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
