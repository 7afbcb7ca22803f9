"""What the user has said about the columns. Importing this loads no pandas."""

from typing import Literal, NamedTuple


class Labels(NamedTuple):
    """How to read outcomes and counts, in training and in scoring."""

    target: str | None = None
    positive: tuple[str, ...] = ()  # Here and below, an item may hold a list with commas.
    negative: tuple[str, ...] = ()
    out_of: tuple[str, ...] = ()
    blank_outcome: Literal["negative", "skip"] | None = None
    weight: str | None = None


class Choices(NamedTuple):
    """Which columns to learn from, and how."""

    features: tuple[str, ...] = ()
    ignore: tuple[str, ...] = ()
    categorical: tuple[str, ...] = ()
    missing: Literal["drop", "fill"] | None = None
    year: str | None = None  # A column, or "none".
