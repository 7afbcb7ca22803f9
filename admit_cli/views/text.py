"""What a view says, apart from where: the terminal and the report show the same tables."""

import csv
import io
import re
from collections.abc import Mapping, Sequence
from typing import NamedTuple

from admit_cli.model.values import defuse
from admit_cli.support.phrases import listing, number, percent

_CONTROLS = re.compile(
    "[\0-\x1f\x7f-\x9f\u2028\u2029\u202a-\u202e\u2066-\u2069\ud800-\udfff\ufffe\uffff]"
)


class Grid(NamedTuple):
    title: str
    header: Sequence[str]
    rows: Sequence[Sequence[str]]
    note: str = ""


def inert(text: str) -> str:
    """Spell out the characters that could steer a terminal or reorder a line."""
    return _CONTROLS.sub(lambda found: found[0].encode("unicode_escape").decode(), text)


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


def keyed_csv(key: str, records: Mapping[str, Mapping[str, object]]) -> bytes:
    """A JSON object of flat records as CSV, with their keys in a first column."""
    text = io.StringIO()
    writer = csv.writer(text, lineterminator="\n")
    writer.writerow([defuse(key), *next(iter(records.values()))])
    for name, record in records.items():
        writer.writerow(
            [defuse(name), *(round(v, 6) if isinstance(v, float) else v for v in record.values())]
        )
    return text.getvalue().encode(errors="replace")
