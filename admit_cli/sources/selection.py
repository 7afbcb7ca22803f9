"""The rows that `where` asks for."""

import math
import operator
import re
from collections import defaultdict
from collections.abc import Callable, Collection, Sequence
from itertools import chain
from typing import Any

import numpy as np

from admit_cli.model.labels import is_blank_label
from admit_cli.model.spelling import (
    COMPARISONS,
    Condition,
    condition,
    fold,
    is_padded,
    nearest,
    tidy,
)
from admit_cli.model.values import EXACT_DIGITS, Notation
from admit_cli.model.years import calendar_year
from admit_cli.sources.cells import Cells, Numbers, as_words
from admit_cli.sources.source import Chunk, Source
from admit_cli.sources.totals import SUMMARY_ROW
from admit_cli.support.arrays import Mask
from admit_cli.support.notices import Refusal, option
from admit_cli.support.phrases import listing, quoted

_UNSORTABLE_DATE = re.compile(
    r"(?<![\d./-])\d\d?[-/. ]\w+[-/. ]\d{2,4}\b|[A-Za-z] (\d\d?,? )?(19|20)\d\d\b"
)
_DAY = re.compile(r"\d{4}-\d\d-\d\d")
REMEMBERED = 20_000  # Values, to suggest from when nothing matches.


class Selection:
    """All conditions must hold, but several `=` on one column are alternatives."""

    def __init__(self, source: Source, typed: Sequence[str]) -> None:
        self._source, self._typed, self._has_match = source, typed, False
        groups = defaultdict[object, list[Condition]](list)
        for text in typed:
            if not (found := condition(text, source.names) or condition(text)):
                raise Refusal(
                    f"{option('where')} takes COL=VALUE, or !=, <, <=, > or >=; not {quoted(text)}."
                )
            found = found._replace(column=source.require(found.column, "where"))
            groups[found.column if found.relation == "=" else found].append(found)
        self._groups = list(groups.values())
        self._columns = {group[0].column for group in self._groups}
        self._codes = {one.column for one in chain(*self._groups) if _is_code(one.value)}
        # The values met by each group that no row has satisfied yet.
        self._unmet: dict[int, set[str]] = {place: set() for place in range(len(groups))}

    def kept(self, chunk: Chunk) -> Chunk:
        cells = chunk.cells(self._columns, chunk.source.text_columns | self._codes)
        kept = np.ones(len(chunk.lines), bool)
        for place, group in enumerate(self._groups):
            column = cells[group[0].column]
            met = np.logical_or.reduce([_meets(chunk, column, one) for one in group])
            if met.any():
                self._unmet.pop(place, None)
            elif (seen := self._unmet.get(place)) is not None and len(seen) < REMEMBERED:
                seen.update(as_words(column).texts)
            kept &= met
        self._has_match |= bool(kept.any())
        # A row of the wrong shape may have its fields shifted, so it stays to be reported.
        kept[[row for row, cause in chunk.misshapen().items() if cause != SUMMARY_ROW]] = True
        return chunk if kept.all() else chunk.take(np.flatnonzero(kept))

    def require_a_match(self) -> None:
        if self._has_match:
            return
        said = [f"No row of {self._source.label} meets {option('where', list(self._typed))}."]
        for place, seen in self._unmet.items():
            column, _, value = self._groups[place][0]
            values = listing([quoted(text) for text in _nearest(value, seen)])
            said.append(f"The nearest values of {column} are {values}.")
        raise Refusal(" ".join(said))


def _is_code(value: str) -> bool:
    """Its spelling matters, or it has more digits than a float."""
    return is_padded(value) or (value.isdecimal() and len(value) > EXACT_DIGITS)


def _number(text: str, notation: Notation) -> float:
    amount = notation.amount(text)
    return amount.value if amount else math.nan


def _nearest(value: str, seen: Collection[str]) -> list[str]:
    if math.isnan(bound := _number(value, Notation())):
        return nearest(value, seen, 0)
    return sorted(
        seen, key=lambda text: np.nan_to_num(abs(_number(text, Notation()) - bound), nan=np.inf)
    )[:3]


def _meets(chunk: Chunk, cells: Cells, asked: Condition) -> Mask:
    """Numbers compare as numbers, and anything else as text. A gap is neither more nor less."""
    notation, (name, relation, value) = chunk.source.notation.of(asked.column), asked
    bound, key = _number(value, Notation()), fold(value)
    if relation == "!=":
        return ~_meets(chunk, cells, asked._replace(relation="="))
    compare: Callable[[Any, Any], Any] = COMPARISONS.get(relation, operator.eq)
    if isinstance(cells, Numbers) and not math.isnan(bound):
        values = cells.values if relation == "=" else notation.with_gaps(cells.values)
        return np.asarray(compare(values, bound))
    if isinstance(cells, Numbers) and relation != "=":
        raise Refusal(f"{option('where')}: {name} holds numbers, and {quoted(value)} is not one.")

    def holds(text: str) -> bool:
        if _DAY.fullmatch(value) and (day := _DAY.match(text.strip())):  # At any time of day.
            return bool(compare(day[0], value))
        if relation == "=" and _is_code(value):
            return tidy(text) == value
        if relation == "=":
            return fold(text) == key or _number(text, notation) == bound
        if math.isnan(bound) and any(map(_UNSORTABLE_DATE.search, [value, text])):
            raise Refusal(
                f"{option('where')} can order dates only as 2025-12-31, or years as 2025, "
                f"not {quoted(value)} and {name} {quoted(text)}."
            )
        if math.isnan(bound):
            return not is_blank_label(text, notation) and bool(compare(fold(text), key))
        amount = notation.amount(text)
        if amount is None and (year := calendar_year(text)) and calendar_year(value):
            return bool(compare(year, bound))
        if amount is None:
            complaint = f"{name} {quoted(text)} {notation.complaint(text)}"
            raise Refusal(
                f"{option('where')}: {complaint}. If it marks a gap, add {option('na', [text])}."
            )
        return bool(compare(amount.value, bound))

    words = as_words(cells)
    return words.spread([holds(text) for text in words.texts], bool)
