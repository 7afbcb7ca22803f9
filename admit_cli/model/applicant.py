"""One applicant's values, as the caller gave them."""

from collections.abc import Collection, Mapping, Sequence
from numbers import Real

from admit_cli.model.schema import Column, NumberColumn, Schema, Values
from admit_cli.model.spelling import find_name, fold, known_instead
from admit_cli.model.values import Notation, spelled
from admit_cli.model.years import YearColumn
from admit_cli.support.notices import Refusal, Unusable
from admit_cli.support.phrases import listing, quoted

# By the column's name, or in the columns' order. None is "not given".
Given = Mapping[str, object] | Sequence[object]


def by_name(schema: Schema, given: Given, order: Sequence[str] = ()) -> Mapping[str, object]:
    """Values with no names take `order` if there are as many, and else the model's columns."""
    if isinstance(given, Mapping):
        return given
    if isinstance(given, str) or not isinstance(given, Collection):
        raise Refusal(f"Give an applicant's values as a dict, not {given!r}.")
    names = order if len(given) == len(order) else list(schema.columns)
    if len(given) > len(names):
        raise Refusal(f"Too many values: the model takes {listing(names)}.")
    return dict(zip(names, given, strict=False))


def read_values(schema: Schema, given: Given, notation: Notation) -> tuple[Values, list[str]]:
    """The values that were given, in the model's order, and any notice."""
    notation = notation._replace(extra_gaps=notation.extra_gaps + schema.extra_gaps)
    values: Values = {}
    unused = []
    for typed, value in by_name(schema, given).items():
        name = find_name(str(typed), schema.file_columns)
        if name is None:
            known = known_instead(str(typed), schema.readable)
            raise Refusal(f"The model has no column {quoted(str(typed))}{known}.")
        if name in values:
            raise Refusal(f"{name} is given twice.")
        if name in schema.readable:
            values[name] = _read(schema.readable[name], value, notation)
        else:
            unused.append(name)
    ordered = {name: values[name] for name in schema.readable if name in values}
    return ordered, [f"The model does not use {listing(unused)}."] if unused else []


def _read(column: Column | YearColumn, value: object, notation: Notation) -> float:
    text = str(value)
    if isinstance(value, list | tuple):
        raise Refusal(f"{column.name} is given twice.")
    if isinstance(value, Real) and not isinstance(value, bool):
        text, notation = spelled(float(value)), notation._replace(decimal=".", settled=True)
    elif not isinstance(value, str) and text in ("None", "<NA>"):
        text = ""
    elif isinstance(column, NumberColumn) and fold(text) == "nan":
        raise Refusal(f'{column.name} "nan" is not a number. For "not given", leave it blank.')
    try:
        return column.read(text, notation)
    except Unusable as cause:
        raise Refusal(f"{cause.notice.message}.") from cause
