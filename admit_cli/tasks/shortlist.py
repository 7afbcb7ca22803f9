"""One applicant's chance at each level of a category, such as each college."""

from collections.abc import Mapping
from dataclasses import dataclass
from typing import Any, Literal, NamedTuple

import numpy as np

from admit_cli.model.applicant import Given, by_name, read_values
from admit_cli.model.schema import NOT_GIVEN, CategoryColumn, Schema, Values
from admit_cli.model.spelling import find_name, fold, known_instead
from admit_cli.model.trained import Model
from admit_cli.model.values import Notation
from admit_cli.scoring.options import Asked
from admit_cli.support.notices import Refusal, option
from admit_cli.support.phrases import listing, quoted
from admit_cli.support.record import Record
from admit_cli.tasks.answer import about_withheld, chances_of, require_values

REACH, SAFETY = 0.25, 0.75


class Entry(NamedTuple):
    probability: float
    low: float | None
    high: float | None
    band: Literal["reach", "match", "safety"]
    applicants: float | None  # None for fewer than five, as `admitted` is.
    admitted: float | None


@dataclass(frozen=True, repr=False, eq=False)
class Shortlist(Record):
    """The chance at each level, likeliest first."""

    model: Model
    column: str
    values: Values  # Of the other columns.
    each: dict[str, Entry]
    notices: tuple[str, ...]

    def _document(self) -> dict[str, Any]:
        return {
            "column": self.column,
            "values": self.model.schema.shown(self.values),
            "each": {level: entry._asdict() for level, entry in self.each.items()},
            "trained_on": self.model.summary.file,
        }


def is_list(given: Given, asked: Asked) -> bool:
    values = given.values() if isinstance(given, Mapping) else ()
    return asked.each is not None or any(isinstance(value, list | tuple) for value in values)


def shortlist(model: Model, given: Given, asked: Asked, notation: Notation) -> Shortlist:
    schema = model.schema
    if asked.explain:
        raise Refusal(f"{option('explain')} is for one answer. Give a single level.")
    order = [name for name in schema.columns if not find_name(asked.each or "", [name])]
    typed = dict(by_name(schema, given, order))
    several = [name for name, value in typed.items() if isinstance(value, list | tuple)]
    column = _listed(schema, [*filter(None, [asked.each]), *several])
    named = [typed.pop(name) for name in list(typed) if find_name(name, [column.name])]
    values, notices = read_values(schema, typed, notation)
    require_values(schema, [*values, column.name])
    codes = {level: float(code) for code, level in enumerate(column.levels) if level != NOT_GIVEN}
    if named:
        texts = named[0] if isinstance(named[0], list | tuple) else named
        read = {
            str(t): read_values(schema, {column.name: t}, notation)[0][column.name] for t in texts
        }
        codes = {column.spell(c) if c < len(column.levels) else t: c for t, c in read.items()}
    if not codes:
        raise Refusal(f"Give at least one {column.name}.")
    found = chances_of(model, {**values, column.name: np.array([*codes.values()])})
    entries = {
        level: Entry(*chances, _band(model, *chances[:2]), *column.counts(code))
        for (level, code), chances in zip(codes.items(), found, strict=True)
    }
    notices += about_withheld(model, [entry.low for entry in entries.values()])
    notices += model.caveats({**values, column.name: max(codes.values())})
    ranked = sorted(entries.items(), key=lambda item: -item[1].probability)
    return Shortlist(model, column.name, values, dict(ranked), tuple(notices))


def _listed(schema: Schema, typed: list[str]) -> CategoryColumn:
    if len(set(map(fold, typed))) > 1:
        raise Refusal(f"A list can run over only one column, not {listing(typed)}.")
    if (name := find_name(typed[0], schema.categories)) is None:
        known = known_instead(typed[0], schema.categories) if schema.categories else ""
        raise Refusal(
            f"A list runs over a category, and the model has none called {quoted(typed[0])}{known}."
        )
    return schema.categories[name]


def _band(
    model: Model, probability: float, low: float | None
) -> Literal["reach", "match", "safety"]:
    if probability < REACH:
        return "reach"
    # A converged fit withholds an interval only where the chance is all but certain.
    is_clear = model.covariance is not None if low is None else low > 0.5
    return "safety" if probability >= SAFETY and is_clear else "match"
