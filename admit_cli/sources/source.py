"""What every kind of table offers: names, and chunks of rows."""

import os
from abc import ABC, abstractmethod
from collections.abc import Callable, Collection, Iterator, Sequence
from itertools import chain, islice
from pathlib import PurePath
from typing import NamedTuple, Self

from admit_cli.model.spelling import fold, known_instead, tidy
from admit_cli.model.values import Notation
from admit_cli.sources.cells import Cells, Words, as_words
from admit_cli.sources.options import Input
from admit_cli.sources.repeats import Marked, Repeats, marked
from admit_cli.support.arrays import Array, Indices, Lines
from admit_cli.support.notices import Refusal, option
from admit_cli.support.phrases import LISTED, counted, listing, quoted
from admit_cli.support.progress import progress
from admit_cli.support.threads import ordered_map
lazy from admit_cli.sources.selection import Selection

PART_LINES = 1 << 40  # Among several files, each counts its lines from a multiple of this.


class Expected(NamedTuple):
    """What the reader knows beforehand, which helps where a pipe has sent a single row."""

    # Gives names to a table that has none, from its label and its width.
    unnamed: Callable[[str, int], list[str]]
    names: frozenset[str] = frozenset()
    levels: frozenset[str] = frozenset()
    eager: bool = False  # Settle the layout on the first row of data, and wait for no more.
    optional: tuple[str, ...] = ()  # Columns that a pipe's first JSON object may leave out.


class Chunk(ABC):
    """Some rows of a source, not yet read."""

    source: Source
    lines: Lines

    @abstractmethod
    def cells(self, names: Collection[str], as_text: Collection[str] = ()) -> dict[str, Cells]:
        """These columns. Those not `as_text` come as numbers where every cell is one."""

    @abstractmethod
    def take(self, rows: Indices) -> Self: ...

    @abstractmethod
    def misshapen(self) -> dict[int, str]:
        """The rows that are no applicant, each with the cause."""

    @abstractmethod
    def fingerprints(self) -> Array:
        """A number for each row, the same for rows that are equal in every field."""

    @abstractmethod
    def padded(self, names: Collection[str]) -> list[str]:
        """Those of these columns of numbers in which one is written with leading zeros."""

    def words(self, names: Collection[str]) -> list[Words]:
        cells = self.cells(names, names)
        return [as_words(cells[name]) for name in names]


class Source(ABC):
    """A table that is open for one pass. Names match in any letter case."""

    label: str
    notation: Notation
    notices: list[str]
    names: list[str]
    has_header: bool
    has_names: bool  # The table or the user gave them.
    text_columns: frozenset[str]  # Those that start out as text.
    line_noun = "line"
    file: str | None = None
    origin = 0  # Added to the number of each line.
    selection: Selection | None = None

    @property
    def parts(self) -> Sequence[Source]:
        """The tables of which it is made."""
        return [self]

    @property
    def short_label(self) -> str:
        """Without the folders."""
        return listing([PurePath(part.label).name for part in self.parts], most=3)

    @property
    def file_names(self) -> tuple[str, ...]:
        """Behind any link or redirection."""
        paths = ("/dev/stdin" if part.file == "-" else part.file for part in self.parts)
        return tuple(os.path.basename(os.path.realpath(path)) for path in paths if path)

    @abstractmethod
    def chunks(self) -> Iterator[Callable[[], Chunk]]:
        """In order. Each call finishes its chunk, and may be made on any thread."""

    def foretell(self) -> tuple[set[str], int]:
        """Columns that need floats, and about how many rows, where known before any is parsed."""
        return set(), 0

    def done(self) -> float | None:
        """The share that has been read, where that is known."""
        return None

    def map[Result](
        self,
        work: Callable[[Chunk], Result],
        stage: str,
        has_id: Callable[[Chunk], bool] | None = None,
    ) -> Iterator[Result]:
        """Do the work on each chunk that has rows, on threads, and yield the results in order.

        If the first rows show an id, a row that repeats an earlier one is left out.
        """

        def run(chunk: Chunk) -> list[Result]:
            if self.selection and len(chunk.lines):
                chunk = self.selection.kept(chunk)
            return [work(chunk)] if len(chunk.lines) else []

        def mark(chunk: Chunk) -> Marked:
            return marked(chunk, self.fingerprints(chunk))

        chunks, repeats = self.chunks(), Repeats()
        # The first runs alone, so that a small file has been judged before a thread starts.
        first = list(islice((chunk for finish in chunks if len((chunk := finish()).lines)), 1))
        if has_id and first and has_id(first[0]):
            first = [repeats.fresh(mark(first[0]))]
            later = ordered_map(run, map(repeats.fresh, ordered_map(lambda f: mark(f()), chunks)))
        else:
            later = ordered_map(lambda finish: run(finish()), chunks)
        for results in chain(map(run, first), later):
            progress(stage, self.done())
            yield from results
        if self.selection and first:
            self.selection.require_a_match()
        for part in self.parts:
            self.notices += part.closing_notices()
        if repeats.count:
            self.notices.append(
                f"Counted once: {counted(repeats.count, 'row')} equal to an earlier one, id and "
                f"all ({self.where(repeats.lines, repeats.count, 5)})."
            )

    def fingerprints(self, chunk: Chunk) -> Array:
        return chunk.fingerprints()

    def closing_notices(self) -> list[str]:
        """What is known only once every row is read."""
        return []

    def name_columns(
        self,
        header: Sequence[str] | None,
        width: int,
        given: Input,
        expected: Expected,
        line: int = 0,
    ) -> None:
        typed = given.names[0].split(",") if len(given.names) == 1 else given.names
        if typed and len(typed) != width:
            counts = (
                f"{counted(len(typed), 'name')}, but {self.label} has {counted(width, 'column')}"
            )
            raise Refusal(f"{option('names')} gives {counts}.")
        if typed and header:
            self.notices.append(f"{option('names')} replaces the header: {listing(header)}.")
        self.has_header, self.has_names = bool(header), bool(typed or header)
        written = typed or header or expected.unnamed(self.label, width)
        names = [tidy(name) for name in written]
        if all(len(name) > 1 and name[0] == name[-1] == "'" for name in filter(None, names)):
            names = [name[1:-1].strip() for name in names]
        self.names = [name or f"column {place}" for place, name in enumerate(names, 1)]
        self._places = {fold(name): place for place, name in enumerate(self.names)}
        for place, name in enumerate(self.names):
            if self.place(name) != place:
                where = f"{self.label}, line {line}," if line and not typed else self.label
                twins = f"{where} has two columns named {quoted(name)}"
                raise Refusal(f"{twins}. Rename one, or use {option('names')}.")

    def place(self, name: str) -> int:
        if (place := self._places.get(fold(name))) is None:  # Another of several tables has it.
            raise Refusal(
                f"{self.label} has no column {name}, only {listing(self.names)}. Rename one, or "
                f"train with {option('ignore', name)}."
            )
        return place

    def find(self, name: str) -> str | None:
        return self.names[self.place(name)] if fold(name) in self._places else None

    def require(self, name: str, keyword: str) -> str:
        if (found := self.find(name)) is None:
            lacking = f": there is no column {quoted(name)}{known_instead(name, self.names)}."
            raise Refusal(f"{option(keyword)}{lacking}")
        return found

    def line_name(self, line: int) -> str:
        return str(line - self.origin)

    def where(self, lines: Sequence[int] | Array, total: int = 0, most: int = LISTED) -> str:
        """`line 4`, or `lines 4, 9 and 12 more`."""
        total = total or len(lines)
        names = listing([self.line_name(line) for line in lines[:most]], total, most=most)
        return f"{self.line_noun}{'' if total == 1 else 's'} {names}"

    def at(self, line: int) -> str:
        return f"{self.label}, {self.where([line])}"
