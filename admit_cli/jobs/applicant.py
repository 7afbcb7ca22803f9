"""One applicant, typed on the command line. Nothing here loads pandas."""

import math
from collections.abc import Iterator, Mapping, Sequence
from typing import NamedTuple

import numpy as np

from admit_cli.arrays import Floats
from admit_cli.errors import Refusal
from admit_cli.model.logistic import reaches, sigmoid
from admit_cli.model.rows import Rows
from admit_cli.model.trained import Model
from admit_cli.model.transform import NOT_GIVEN, Column, NumberColumn, Unusable
from admit_cli.model.values import Notation, fold, looks_numeric, spelled
from admit_cli.phrases import command, counted, listing, number, quoted

# By column: a number (NaN if not given), or the index of a level.
Values = dict[str, float]


WITHHELD = (
    "past applicants are split almost perfectly, and for a chance this extreme "
    "the formula gives a range that means nothing."
)


class Answer(NamedTuple):
    values: Values
    probability: float
    low: float | None
    high: float | None
    threshold: float
    predicted: bool
    contributions: dict[str, float]
    average: float  # The chance at the average applicant's log-odds.
    notices: list[str]

    @property
    def too_close(self) -> bool:
        if self.low is None or self.high is None:
            return False
        return self.low < self.threshold < self.high


def answer(model: Model, words: Sequence[str], threshold: float, notation: Notation) -> Answer:
    values, notices = read_values(model, words, notation)
    if lacking := [name for name in model.transform.columns if name not in values]:
        raise Refusal(
            f"No value for {listing(lacking)}. The model needs "
            f"{counted(len(model.transform.columns), 'value')}, as in: {example(model)}"
        )
    rows = encode(model, values)
    (log_odds,), (margin,) = rows.times(model.theta), model.margins(rows)
    if not math.isfinite(log_odds) or math.isinf(margin):
        raise Refusal("These values are too large to score.")
    chances = sigmoid(np.array([log_odds, log_odds - margin, log_odds + margin]))
    low, high = (None, None) if math.isnan(margin) else chances[1:].tolist()
    if low is None and model.covariance is not None:
        notices.append(f"No interval: {WITHHELD}")
    return Answer(
        values,
        float(chances[0]),
        low,
        high,
        threshold,
        bool(reaches(chances, threshold)[0]),
        {name: float(push[0]) for name, push in model.contributions(rows).items()},
        float(sigmoid(model.term_means @ model.theta)),
        [*notices, *caveats(model, values)],
    )


def encode(model: Model, values: Mapping[str, float | Floats]) -> Rows:
    """Single values are repeated to the length of any arrays."""
    arrays = np.broadcast_arrays(*(np.ravel(value) for value in values.values()))
    return model.transform.encode(dict(zip(values, arrays, strict=True)))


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


def caveats(model: Model, values: Values) -> Iterator[str]:
    for name, column in model.transform.numbers.items():
        if name in values and column.is_outside(np.array(values[name])):
            yield (
                f"{name} = {shown(column, values[name])} is outside what the model was trained on "
                f"({seen_range(column)}), so the answer is a guess."
            )
    yield from model_caveats(model)


def model_caveats(model: Model) -> list[str]:
    if model.summary.failure is None:
        return []
    return ["This model's fit did not converge: its chances are unreliable, and have no intervals."]


def seen_range(column: NumberColumn) -> str:
    return f"{number(column.low)} to {number(column.high)}"


def shown(column: Column, value: float) -> str:
    if not isinstance(column, NumberColumn):
        return column.levels[int(value)]
    return NOT_GIVEN if math.isnan(value) else spelled(value) + column.unit * (column.unit == "%")


def typical_values(model: Model) -> Values:
    """The median of each number, to no more digits than matter, and each commonest level."""
    values: Values = {name: column.typical for name, column in model.transform.columns.items()}
    for name, column in model.transform.numbers.items():
        if column.high > column.low:
            values[name] = round(values[name], 2 - math.floor(math.log10(column.high - column.low)))
    return values


def example(model: Model, *options: str) -> str:
    """A `predict` command ready to paste."""
    columns = model.transform.columns
    words = [
        f"{name}={shown(columns[name], value)}" for name, value in typical_values(model).items()
    ]
    return command(["admit", "predict", *options, *words])
