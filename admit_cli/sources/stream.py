"""A file or a pipe, as a stream of UTF-8 bytes."""

import codecs
import io
import os
import re
import stat
import sys
from collections.abc import Callable, Iterator
from contextlib import ExitStack, contextmanager
from queue import Queue
from threading import Thread
from typing import cast

lazy import chardet

from admit_cli.sources.packing import reading
from admit_cli.support.notices import Refusal, option
from admit_cli.support.threads import take

Read = Callable[[int], bytes]
# Unicode, and the code pages in which Excel saves text around the world. Big5 is left out,
# since short Western files pass for it.
ENCODINGS = [
    "utf-8", "utf-8-sig", "utf-16", "utf-32", "cp874", *(f"cp{page}" for page in range(1250, 1258)),
    "cp932", "cp949", "gb18030",
]  # fmt: skip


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
    def __init__(
        self,
        file: io.BufferedReader,
        content: io.BufferedReader,
        label: str,
        encoding: str | None,
        known: str,
    ) -> None:
        """`content` is the file itself, or what is packed in it. It may hold the `known` text."""
        self._known = known
        status = os.fstat(file.fileno())
        self.label, self._file, self.start = label, file, content.peek(4)[:4]
        self._size = status.st_size if stat.S_ISREG(status.st_mode) else 0
        is_live = content is file and not self._size
        self._read: Read = _read_as_it_arrives(file) if is_live else content.read
        self.encoding, self._is_guessed = encoding, encoding is None
        self._decoder = _decoder(encoding) if encoding else None

    def done(self) -> float | None:
        return self._file.tell() / self._size if self._size else None

    def notices(self) -> list[str]:
        if not self._is_guessed or not self.encoding or self.encoding.startswith("utf"):
            return []
        return [
            f"Read {self.label} as {self.encoding}, which is a guess. If names look wrong, give "
            f"the {option('encoding')}."
        ]

    def read(self, size: int) -> bytes:
        """About `size` bytes, or fewer if a pipe has no more yet. Empty only at the end."""
        while True:
            with reading(self.label):
                chunk = self._read(size)
                if self._decoder is None:
                    if chunk.isascii():  # The same in every encoding that we guess among.
                        return chunk
                    chunk += b"" if chunk.endswith((b"\n", b"\r")) else self._read(size)
                    self.encoding = self._guess(chunk)
                    self._decoder = _decoder(self.encoding)
            text = self._decoder.decode(chunk, final=not chunk).replace("\ufeff", "")
            if text or not chunk:
                return text.encode()

    def _guess(self, chunk: bytes) -> str:
        # Digits, and one word over and over, look like no language.
        lines = b"\n".join(line for line in chunk.split(b"\n") if not line.isascii())
        fields = dict.fromkeys(re.split(rb'[,;\t\r\n"]', lines))
        telling = b" ".join(field for field in fields if not field.isascii())
        # A short file says little, but a model's own levels rule out most code pages.
        able = [e for e in ENCODINGS if self._known.encode(e, "ignore").decode(e) == self._known]
        able = ENCODINGS if all(name.startswith("utf") for name in able) else able
        if not (found := chardet.detect(telling, include_encodings=able)["encoding"]):
            raise Refusal(
                f"{self.label} is not a table. If it is text, give its {option('encoding')}."
            )
        return codecs.lookup(found).name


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
