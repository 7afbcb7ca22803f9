"""What the user has said about a file. Importing this loads no pandas."""

from typing import NamedTuple


class Reading(NamedTuple):
    file: str  # A path, or - for standard input.
    separator: str | None = None
    decimal: str | None = None
    encoding: str | None = None
    sheet: str | None = None
    extra_gaps: tuple[str, ...] = ()
    names: tuple[str, ...] = ()

    @property
    def label(self) -> str:
        return "standard input" if self.file == "-" else self.file


class Choices(NamedTuple):
    """The roles of the columns. Each list is as typed: its items may hold commas."""

    target: str | None = None
    positive: tuple[str, ...] = ()
    blank_outcome: str | None = None
    features: tuple[str, ...] = ()
    ignore: tuple[str, ...] = ()
    categorical: tuple[str, ...] = ()
    weight: str | None = None
    missing: str | None = None
