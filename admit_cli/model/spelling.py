"""Names and labels as people type them."""

import operator
import re
import unicodedata
from collections.abc import Callable, Collection, Iterable
from functools import lru_cache
from typing import Any, NamedTuple
lazy from difflib import get_close_matches

from admit_cli.support.phrases import listing, quoted

FORMULA_STARTS = "=+-@"
_WHOLE_NUMBER = re.compile(r"\+?(-?)0*(\d+)(?:[.,]00?)?")
_RELATION = re.compile(r"!=|<>|<=|>=|==|[=<>]")
COMPARISONS: dict[str, Callable[[Any, Any], Any]] = {
    "<": operator.lt,
    "<=": operator.le,
    ">": operator.gt,
    ">=": operator.ge,
}


def unguarded(text: str) -> str:
    """Exports write ="007" to stop a spreadsheet from changing the value."""
    return text[2:-1] if text.startswith('="') and text.endswith('"') else text


def tidy(text: str) -> str:
    """The text as it is shown: single spaces, composed accents, no guard against formulas."""
    text = " ".join(unicodedata.normalize("NFC", text).replace("\0", " ").split())
    text = unguarded(text)
    return text[1:] if len(text) > 1 and text[0] == "'" and text[1] in FORMULA_STARTS else text


@lru_cache(maxsize=1 << 14)
def fold(text: str) -> str:
    """The key under which spellings of one name or category meet: `EU`, `eu.`; `2`, `2.0`."""
    key = unicodedata.normalize("NFKC", tidy(text)).casefold()
    if whole := _WHOLE_NUMBER.fullmatch(key):
        return whole[1] + whole[2]
    return key.rstrip(".") or key


def find_name(name: str, names: Iterable[str]) -> str | None:
    """The name as it is spelt among `names`."""
    key = fold(name)
    return next((other for other in names if fold(other) == key), None)


def is_padded(text: str) -> bool:
    """A code such as 007."""
    text = unguarded(text.strip())
    return len(text) > 1 and text[0] == "0" and text.isdecimal()


def split_list(typed: Iterable[str], whole: Collection[str]) -> list[str]:
    """Split `a,b` at its commas, except those inside one of the `whole` items."""
    items = []
    for text in typed:
        parts = text.split(",")
        while parts:
            runs = (n for n in range(len(parts), 1, -1) if find_name(",".join(parts[:n]), whole))
            size = next(runs, 1)
            items.append(",".join(parts[:size]).strip())
            del parts[:size]
    return list(filter(None, items))


def nearest(text: str, names: Iterable[str], likeness: float = 0.6) -> list[str]:
    """A few names that hold the text, or else are spelt much like it."""
    key, by_key = fold(text), {fold(name): name for name in names}
    holding = sorted((other for other in by_key if len(key) > 2 and key in other), key=len)
    return [by_key[other] for other in holding[:3] or get_close_matches(key, by_key, 3, likeness)]


def known_instead(text: str, names: Collection[str]) -> str:
    """To follow the words that say `text` is unknown."""
    if near := nearest(text, names):
        return f" (did you mean {listing([quoted(name) for name in near], joiner='or')}?)"
    return f", only {listing(list(names))}"


class Condition(NamedTuple):
    """COL=VALUE, COL>N and the like. It is only ever compared, never run."""

    column: str
    relation: str
    value: str


def condition(text: str, columns: Collection[str] | None = None) -> Condition | None:
    """On one of these columns, whose names may hold the signs too; by default on any."""
    for found in _RELATION.finditer(text):
        name = text[: found.start()]
        if column := name.strip() if columns is None else find_name(name, columns):
            return Condition(
                column, {"==": "=", "<>": "!="}.get(found[0], found[0]), text[found.end() :].strip()
            )
        if columns is None:
            break
    return None
