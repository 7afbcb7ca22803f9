"""How many applicants each row stands for."""

from collections.abc import Iterable
from typing import NamedTuple

import numpy as np

from admit_cli.model.schema import Schema
from admit_cli.model.spelling import find_name, split_list
from admit_cli.model.values import Notation
from admit_cli.preparing.faults import Faults
from admit_cli.preparing.names import is_count_name
from admit_cli.preparing.options import Labels
from admit_cli.sources.cells import Cells, Numbers, as_words
from admit_cli.sources.source import Source
from admit_cli.support.arrays import Floats
from admit_cli.support.notices import Refusal, Unusable, option
from admit_cli.support.phrases import counted, quoted


def ask_about_counts(names: Iterable[str], otherwise: str) -> None:
    for name in filter(is_count_name, names):
        raise Refusal(
            f"Does {name} count the applicants in each row? If so, add {option('weight', name)}. "
            f"If not, add {otherwise}."
        )


def weight_column(schema: Schema, source: Source, typed: str | None) -> str | None:
    """In a table to score: the column that the user named, or else the training file's."""
    if typed is not None:
        is_none = typed.lower() == "none" and not source.find(typed)
        return None if is_none else source.require(typed, "weight")
    if schema.weight is not None and (found := source.find(schema.weight)):
        return found
    if len(schema.outcome.out_of) == 1 and (found := source.find(schema.outcome.out_of[0])):
        return found
    new = (name for name in source.names if not find_name(name, schema.file_columns))
    ask_about_counts(new, option("weight", "none"))
    if schema.weight or not all(map(source.find, schema.outcome.out_of)):
        lacking = schema.weight or " + ".join(schema.outcome.out_of)
        source.notices.append(
            f"With no column {lacking}, each row is one applicant ({option('weight')})."
        )
    return None


def read_weights(cells: Cells, name: str, notation: Notation, faults: Faults) -> Floats:
    if isinstance(cells, Numbers) and cells.values.min() >= 0:
        return cells.values.astype(np.float64)

    def read(text: str) -> float:
        if not (value := notation.read(text, name).value) >= 0:
            raise Unusable(f"{name} is {quoted(text)}, not a count of applicants")
        return value

    words = as_words(cells)
    return words.spread(faults.read(words, read))


class WeightSums(NamedTuple):
    """Weights that are not whole numbers count no applicants: they are only relative."""

    total: float = 0
    squares: float = 0
    fractions: int = 0

    @classmethod
    def of(cls, weights: Floats | None) -> WeightSums:
        if weights is None:
            return cls()
        fractions = np.count_nonzero(np.abs(weights - weights.round()) > 1e-9 * weights)
        return cls(float(weights.sum()), float(weights @ weights), int(fractions))

    @property
    def scale(self) -> float:
        """What makes them add up to the effective sample size (Kish)."""
        return self.total / self.squares if self.fractions else 1.0

    def notices(self) -> list[str]:
        worth = counted(self.total * self.scale, "applicant")
        said = f"The weights are not whole numbers, so they are relative: worth {worth} in all."
        return [said] if self.fractions else []


def totals_in(source: Source, labels: Labels) -> tuple[str, ...]:
    """The columns that the outcome's counts are out of."""
    if labels.out_of and (labels.weight or labels.positive or labels.negative):
        raise Refusal(
            f"{option('out_of')} makes the outcome a count, which needs no {option('weight')}, "
            f"{option('positive')} or {option('negative')}."
        )
    return tuple(source.require(n, "out_of") for n in split_list(labels.out_of, source.names))
