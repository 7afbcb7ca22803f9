"""The one or two columns over which a model is drawn, with the others held."""

import math
from collections.abc import Mapping
from typing import NamedTuple

from admit_cli.model.applicant import Given, by_name, read_values
from admit_cli.model.effects import effects, mostly_missing
from admit_cli.model.schema import NumberColumn, Schema, Values
from admit_cli.model.spelling import find_name
from admit_cli.model.trained import Model
from admit_cli.model.values import Notation
from admit_cli.support.notices import Refusal, option
from admit_cli.support.phrases import listing


class Plane(NamedTuple):
    x: NumberColumn
    y: NumberColumn | None  # With one number column, the chance itself is the other axis.
    held: Values
    mark: tuple[float, ...] | None
    levels: Values  # The levels and any year that the user named. Only their applicants are drawn.
    notices: tuple[str, ...]

    @property
    def axes(self) -> list[NumberColumn]:
        return [self.x] if self.y is None else [self.x, self.y]


def choose_plane(
    model: Model,
    x: str | None = None,
    y: str | None = None,
    at: Given = (),
    mark: Given = (),
    extrapolate: bool = False,
) -> Plane:
    schema, numbers = model.schema, model.schema.numbers
    if not numbers:
        raise Refusal("A boundary needs a column of numbers, and this model has only categories.")
    fixed, notices = read_values(schema, at, Notation(extrapolate=extrapolate))
    asked = [_axis(schema, x, "x"), _axis(schema, y, "y")]
    named = list(filter(None, asked))
    if len(set(named)) < len(named):
        raise Refusal(f"{option('x')} and {option('y')} name the same column.")
    for name in fixed.keys() & named:
        raise Refusal(f"{name} is on an axis, so {option('at')} cannot hold it.")
    free = [e.column for e in effects(model) if e.column in numbers.keys() - fixed - set(named)]
    optional = mostly_missing(model)
    free.sort(key=optional.__contains__)
    chosen = [name for name in numbers if name in free[: 2 - len(named)]]
    if len(free) > len(chosen) > 0:
        notices.append(
            f"Chose {listing(chosen)}, for moving the chance most. {option('x')} and "
            f"{option('y')} choose others."
        )
    axes = [axis for name in asked if (axis := name or (chosen and chosen.pop(0)))]
    if not axes:
        raise Refusal(
            f"{option('at')} holds every column of numbers, which leaves none for an axis."
        )
    marked = read_values(schema, by_name(schema, mark, axes), Notation(extrapolate=extrapolate))[0]
    is_whole = isinstance(mark, Mapping) or len(mark) in (len(axes), len(schema.columns))
    if len(mark) and (not is_whole or any(math.isnan(marked.get(n, math.nan)) for n in axes)):
        raise Refusal(f"{option('mark')} needs a value for {listing(axes)}.")
    values = schema.typical_values() | dict.fromkeys(optional, math.nan) | marked | fixed
    return Plane(
        x=numbers[axes[0]],
        y=numbers[axes[1]] if axes[1:] else None,
        held={name: value for name, value in values.items() if name not in axes},
        mark=tuple(marked[name] for name in axes) if marked else None,
        levels={name: value for name, value in (marked | fixed).items() if name not in numbers},
        notices=(*notices, *model.caveats(marked | fixed)),
    )


def _axis(schema: Schema, name: str | None, keyword: str) -> str | None:
    found = name and find_name(name, schema.numbers)
    if name is not None and not found:
        names = listing(list(schema.numbers), joiner="or")
        raise Refusal(f"{option(keyword)} must be a column of numbers in the model: {names}.")
    return found
