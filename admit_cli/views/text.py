"""What a view says, apart from where: the terminal and the report show the same tables."""

import re
from collections.abc import Collection, Sequence
from typing import NamedTuple

from admit_cli.support.phrases import listing, number, percent

_CONTROLS = re.compile(
    "[\0-\x1f\x7f-\x9f\u2028\u2029\u202a-\u202e\u2066-\u2069\ud800-\udfff\ufffe\uffff]"
)


class Grid(NamedTuple):
    title: str
    header: Sequence[str]
    rows: Sequence[Sequence[str]]
    note: str = ""
    text_places: Collection[int] = ()  # Columns after the first that hold words, not figures.
    widths: Sequence[int] = ()  # Fixed, for a table that is printed in parts.
    is_continued: bool = False


def inert(text: str) -> str:
    """Spell out the characters that could steer a terminal or reorder a line."""
    return _CONTROLS.sub(lambda found: found[0].encode("unicode_escape").decode(), text)


def inert_lines(text: str) -> str:
    """The same, but for tabs and line ends."""
    return "".join(
        part if place % 2 else inert(part)
        for place, part in enumerate(re.split(r"(\t|\r?\n)", text))
    )


def share(value: float | None) -> str:
    return "n/a" if value is None else percent(value)


def count(value: float) -> str:
    return f"{value:,.0f}" if abs(value - round(value)) < 1e-6 else f"{value:,.1f}"


def signed_terms(terms: Sequence[tuple[float, str]]) -> list[str]:
    """The pieces of a sum: `-25.16`, `+ 0.2062 × exam1`."""
    pieces: list[str] = []
    for value, name in terms:
        sign = ("- " if value < 0 else "+ ") if pieces else "-" * (value < 0)
        pieces.append(sign + number(abs(value), 6) + (f" × {name}" if name else ""))
    return pieces


def held_sentence(held: dict[str, str]) -> str:
    values = [f"{name}={value}" for name, value in held.items()]
    return f"Held at {listing(values)}." if values else ""
