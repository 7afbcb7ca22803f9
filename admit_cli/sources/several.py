"""Several tables as one, matched by column name."""

from collections.abc import Callable, Iterator, Sequence
from dataclasses import replace
from itertools import chain

import numpy as np
lazy from pandas.util import hash_array

from admit_cli.model.spelling import fold
from admit_cli.model.values import EXACT_DIGITS, Notation
from admit_cli.sources.cells import Numbers, Words
from admit_cli.sources.options import Input
from admit_cli.sources.source import PART_LINES, Chunk, Expected, Source
from admit_cli.support.arrays import Array
from admit_cli.support.notices import Notice


class Several(Source):
    def __init__(self, parts: Sequence[Source], given: Input, expected: Expected) -> None:
        self._parts, self.label, self.notation = parts, given.label, parts[0].notation
        self.notices = [f"{p.label}: {Notice(text).message}" for p in parts for text in p.notices]
        names: dict[str, str] = {}
        for place, part in enumerate(parts):
            part.origin = place * PART_LINES
            names |= {fold(name): name for name in part.names if fold(name) not in names}
        self.name_columns([*names.values()], len(names), replace(given, names=()), expected)
        self.has_header, self.has_names = parts[0].has_header, all(p.has_names for p in parts)
        self.text_columns = frozenset(names[fold(n)] for p in parts for n in p.text_columns)

    @property
    def parts(self) -> Sequence[Source]:
        return self._parts

    def chunks(self) -> Iterator[Callable[[], Chunk]]:
        return chain.from_iterable(part.chunks() for part in self.parts)

    def fingerprints(self, chunk: Chunk) -> Array:
        """Of the values, since each table may have its own order and its own way of writing."""
        source, total = chunk.source, np.zeros(len(chunk.lines), np.uint64)
        if not len(total):
            return total
        for name, cells in chunk.cells(source.names, source.text_columns).items():
            if isinstance(cells, Numbers) and (abs(cells.values) >= 10.0**EXACT_DIGITS).any():
                (cells,) = chunk.words([name])
            keys = cells.values
            if isinstance(cells, Words):
                keys = cells.spread([_key(text, source.notation) for text in cells.texts])
            hashes = hash_array(np.nan_to_num(keys.astype(np.float64), nan=np.inf))
            total += hash_array(hashes ^ np.uint64(abs(hash(fold(name)))))
        return total

    def done(self) -> float | None:
        shares = [share for part in self.parts if (share := part.done()) is not None]
        return sum(shares) / len(shares) if len(shares) == len(self.parts) else None

    def line_name(self, line: int) -> str:
        part = self.parts[line // PART_LINES]
        return f"{part.line_name(line)} of {part.label}"

    def at(self, line: int) -> str:
        return self.parts[line // PART_LINES].at(line)


def _key(text: str, notation: Notation) -> float:
    amount = notation.amount(text)
    return (
        amount.value if amount and not abs(amount.value) >= 10.0**EXACT_DIGITS else hash(fold(text))
    )
