"""JSON Lines as a source: one object for each applicant."""

import json
from collections.abc import Callable, Iterator
from dataclasses import dataclass, replace
from functools import partial
from itertools import chain, repeat
from typing import Any

import numpy as np
import pandas as pd

from admit_cli.model.spelling import find_name
from admit_cli.sources.csv.cutting import line_too_long, read_text
from admit_cli.sources.frame import FrameChunk, FrameSource
from admit_cli.sources.options import Input
from admit_cli.sources.source import Chunk, Expected
from admit_cli.sources.stream import Stream
from admit_cli.support import limits
from admit_cli.support.arrays import Indices, take_lines
from admit_cli.support.notices import Refusal
from admit_cli.support.phrases import listing


class JsonSource(FrameSource):
    line_noun = "line"

    def __init__(self, stream: Stream, given: Input, expected: Expected) -> None:
        self.stream, self.label = stream, stream.label
        self._blocks, self._late_keys = self._whole_lines(expected.eager), set[str]()
        self._first = next(self._blocks)
        keys = dict.fromkeys(chain.from_iterable(self._objects(*self._first)[0]))
        if stream.done() is None:
            keys |= dict.fromkeys(name for name in expected.optional if not find_name(name, keys))
        self._keys = list(keys)
        super().__init__(pd.DataFrame(columns=self._keys), self._keys, self.label, given, expected)

    def _whole_lines(self, eager: bool) -> Iterator[tuple[int, list[bytes]]]:
        """Blocks of lines, each with the number of its first."""
        line, pending, least = 1, b"", 0 if eager else limits.MEGABYTE
        while more := read_text(self.stream, limits.MEGABYTE, line, pending):
            pending += more
            if len(pending) >= least:
                *lines, pending = pending.split(b"\n")
                if any(map(bytes.strip, lines)):
                    yield line, lines
                line += len(lines)
            if len(pending) > limits.LINE_BYTES:
                raise line_too_long(self.label, line)
        yield line, pending.split(b"\n")

    def _objects(self, first: int, lines: list[bytes]) -> tuple[list[Any], list[bytes], Indices]:
        """The objects, their text, and their lines."""
        texts = list(map(bytes.strip, lines))
        rows = np.flatnonzero(np.fromiter(map(bool, texts), bool))
        texts = list(filter(None, texts))
        objects = _parsed(texts)
        if objects is None:
            row = next(row for row, text in zip(rows, texts, strict=True) if not _parsed([text]))
            raise Refusal(
                f"{self.label}, line {first + row}: not one whole JSON object with each key once."
            )
        return objects, texts, rows + first + self.origin

    def chunks(self) -> Iterator[Callable[[], Chunk]]:
        return (partial(self._chunk, *block) for block in chain([self._first], self._blocks))

    def _chunk(self, first: int, lines: list[bytes]) -> Chunk:
        objects, texts, numbers = self._objects(first, lines)
        keys = set().union(*objects)
        for key in keys.difference(self._keys):
            if known := find_name(key, self._keys):
                for row in (row for row in objects if key in row):
                    row.setdefault(known, row[key])
            else:
                self._late_keys.add(key)
        frame = pd.DataFrame(
            {k: np.fromiter(map(dict.get, objects, repeat(k)), object) for k in self._keys},
            dtype=object,
            copy=False,
        )
        return JsonChunk(self, frame, numbers, texts, frozenset(keys))

    def closing_notices(self) -> list[str]:
        late = listing(sorted(self._late_keys))
        said = [f"Not read, being absent from the first lines: {late}."] if late else []
        return [*self.stream.notices(), *said]

    def done(self) -> float | None:
        return self.stream.done()

    def line_name(self, line: int) -> str:
        return str(line - self.origin)


def _parsed(texts: list[bytes]) -> list[Any] | None:
    """All in one call, which is several times quicker than one for each."""
    text = b"[" + b",\n".join(texts) + b"]"
    try:
        objects: list[Any] = json.loads(text)
        if len(objects) != len(texts) or not set(map(type, objects)) <= {dict}:
            return None
        if text.count(b":") > sum(map(len, objects)):  # Only then can a key stand twice.
            json.loads(text, object_pairs_hook=_require_distinct_keys)
    except ValueError, RecursionError:
        return None
    return objects


def _require_distinct_keys(pairs: list[tuple[str, object]]) -> None:
    if len(dict(pairs)) < len(pairs):
        raise ValueError("a key stands twice")


@dataclass(frozen=True, eq=False)
class JsonChunk(FrameChunk):
    texts: list[bytes]  # Each object as it was written.
    keys: frozenset[str]

    def take(self, rows: Indices) -> JsonChunk:
        texts = [self.texts[row] for row in rows.tolist()]
        return replace(
            self, frame=self.frame.iloc[rows], lines=take_lines(self.lines, rows), texts=texts
        )
