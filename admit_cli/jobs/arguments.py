"""An applicant's values, from the words on the command line."""

import math
from collections.abc import Sequence

from admit_cli.errors import Refusal
from admit_cli.model.trained import Model
from admit_cli.model.transform import NOT_GIVEN, Column, NumberColumn, Unusable
from admit_cli.model.values import Notation, fold, looks_numeric, spelled
from admit_cli.phrases import command, listing, quoted

# By column: a number (NaN if not given), or the index of a level.
Values = dict[str, float]


def read_values(model: Model, words: Sequence[str], notation: Notation) -> tuple[Values, list[str]]:
    """Read `name=value` words by name; bare values take the remaining columns in order."""
    transform, texts, bare, unused = model.transform, {}, [], []
    for word in words:
        if word.startswith("--"):
            raise Refusal(f"No such option: {word}. See --help.")
        name, text = _split(word, model.origin.columns)
        if name is None and "=" in word and not _is_level(word, model):
            known = listing(list(transform.columns))
            raise Refusal(f"The model has no column {quoted(word.split('=')[0])}, only {known}.")
        if name is None:
            bare.append(word)
        elif name in texts:
            raise Refusal(f"{name} is given twice.")
        elif name in transform.columns:
            texts[name] = text
        else:
            unused.append(name)
    open_names = [name for name in transform.columns if name not in texts]
    if len(bare) > len(open_names):
        raise Refusal(
            f"Too many values: the model takes {len(transform.columns)}, as in: {example(model)}"
        )
    texts |= dict(zip(open_names, bare, strict=False))
    notation = notation._replace(extra_gaps=notation.extra_gaps + model.origin.extra_gaps)
    try:
        values = {n: c.read(texts[n], notation) for n, c in transform.columns.items() if n in texts}
    except Unusable as cause:
        raise Refusal(f"{cause}.") from cause
    if spelt_out := [name for name in transform.numbers if fold(texts.get(name, "")) == "nan"]:
        raise Refusal(f'{spelt_out[0]} "nan" is not a number. For "not given", leave it blank.')
    return values, [f"The model does not use {listing(unused)}."] if unused else []


def _split(word: str, names: Sequence[str]) -> tuple[str | None, str]:
    """A name may itself hold an equals sign."""
    by_key = {fold(name): name for name in names}
    for place, character in enumerate(word):
        if character == "=" and fold(word[:place]) in by_key:
            return by_key[fold(word[:place])], word[place + 1 :]
    return None, word


def unpacked(model: Model, word: str) -> list[str]:
    """`45,85` as two values, if that is how many the model takes."""
    values = word.split(",")
    return values if len(values) == len(model.transform.columns) else [word]


def is_value(model: Model, word: str, names_a_file: bool) -> bool:
    """Whether a lone argument is an applicant's value, and not a FILE."""
    if looks_numeric(word) or word.startswith("--"):
        return True
    return not names_a_file and word != "-" and ("=" in word or _is_level(word, model))


def _is_level(word: str, model: Model) -> bool:
    columns = model.transform.categories.values()
    return any(fold(word) == fold(level) for column in columns for level in column.levels)


def shown(column: Column, value: float) -> str:
    if not isinstance(column, NumberColumn):
        return column.levels[int(value)]
    return NOT_GIVEN if math.isnan(value) else spelled(value) + column.unit * (column.unit == "%")


def typical_values(model: Model) -> Values:
    """The median of each number, to no more digits than matter, and each commonest level."""
    values: Values = {name: column.typical for name, column in model.transform.columns.items()}
    for name, column in model.transform.numbers.items():
        if column.high > column.low:
            values[name] = round(values[name], column.decimals)
    return values


def example(model: Model, *options: str) -> str:
    """A `predict` command ready to paste."""
    columns = model.transform.columns
    words = [
        f"{name}={shown(columns[name], value)}" for name, value in typical_values(model).items()
    ]
    return command(["admit", "predict", *options, *words])
