"""What every kind of table offers: names, and chunks of rows."""

from abc import ABC, abstractmethod
from collections.abc import Callable, Collection, Iterator, Sequence
from itertools import chain, islice
from typing import NamedTuple, Self, TypeVar

from admit_cli.model.values import Notation, fold, tidy
from admit_cli.sources.cells import Cells, Words, as_words
from admit_cli.sources.options import Input
from admit_cli.support.arrays import Array, Indices, Lines
from admit_cli.support.notices import Refusal, option
from admit_cli.support.phrases import LISTED, counted, listing, quoted
from admit_cli.support.progress import progress
from admit_cli.support.threads import ordered_map

Result = TypeVar("Result")


class Expected(NamedTuple):
    """What the reader knows beforehand, which helps where a pipe has sent a single row."""

    # Gives names to a table that has none, from its label and its width.
    unnamed: Callable[[str, int], list[str]]
    names: frozenset[str] = frozenset()
    levels: frozenset[str] = frozenset()
    eager: bool = False  # Settle the layout on the first row of data, and wait for no more.


class Chunk(ABC):
    """Some rows of a source, not yet read."""

    source: "Source"
    lines: Lines

    @abstractmethod
    def cells(self, names: Collection[str], as_text: Collection[str] = ()) -> dict[str, Cells]:
        """These columns. Those not `as_text` come as numbers where every cell is one."""

    @abstractmethod
    def take(self, rows: Indices) -> Self: ...

    @abstractmethod
    def misshapen(self) -> dict[int, str]:
        """The rows that are no applicant, each with the cause."""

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

    @abstractmethod
    def chunks(self) -> Iterator[Callable[[], Chunk]]:
        """In order. Each call finishes its chunk, and may be made on any thread."""

    def done(self) -> float | None:
        """The share that has been read, where that is known."""
        return None

    def map(self, work: Callable[[Chunk], Result], stage: str) -> Iterator[Result]:
        """Do the work on each chunk that has rows, on threads, and yield the results in order."""

        def run(finish: Callable[[], Chunk]) -> list[Result]:
            chunk = finish()
            return [work(chunk)] if len(chunk.lines) else []

        chunks = self.chunks()
        # The first runs alone, so that a small file has been judged before a thread starts.
        for results in chain(map(run, islice(chunks, 1)), ordered_map(run, chunks)):
            progress(stage, self.done())
            yield from results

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
        self.names = [tidy(name) or f"column {place}" for place, name in enumerate(written, 1)]
        self._places = {fold(name): place for place, name in enumerate(self.names)}
        for place, name in enumerate(self.names):
            if self.place(name) != place:
                where = f"{self.label}, line {line}," if line and not typed else self.label
                twins = f"{where} has two columns named {quoted(name)}"
                raise Refusal(f"{twins}. Rename one, or use {option('names')}.")

    def place(self, name: str) -> int:
        return self._places[fold(name)]

    def find(self, name: str) -> str | None:
        return self.names[self.place(name)] if fold(name) in self._places else None

    def require(self, name: str, keyword: str) -> str:
        if (found := self.find(name)) is None:
            lacking = f": there is no column {quoted(name)}, only {listing(self.names)}."
            raise Refusal(f"{option(keyword)}{lacking}")
        return found

    def line_name(self, line: int) -> str:
        return str(line)

    def where(self, lines: Sequence[int] | Array, total: int = 0, most: int = LISTED) -> str:
        """`line 4`, or `lines 4, 9 and 12 more`."""
        total = total or len(lines)
        names = listing([self.line_name(line) for line in lines[:most]], total, most=most)
        return f"{self.line_noun}{'' if total == 1 else 's'} {names}"

    def at(self, line: int) -> str:
        return f"{self.label}, {self.where([line])}"
