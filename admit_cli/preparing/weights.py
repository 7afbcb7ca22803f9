"""How many applicants each row stands for."""

from collections.abc import Iterable

import numpy as np

from admit_cli.model.schema import Schema
from admit_cli.model.values import Notation, find_name
from admit_cli.preparing.faults import Faults
from admit_cli.preparing.names import is_count_name
from admit_cli.sources.cells import Cells, Numbers, as_words
from admit_cli.sources.source import Source
from admit_cli.support.arrays import Floats
from admit_cli.support.notices import Refusal, Unusable, option
from admit_cli.support.phrases import quoted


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
    new = (name for name in source.names if not find_name(name, schema.file_columns))
    ask_about_counts(new, option("weight", "none"))
    if schema.weight is not None:
        source.notices.append(
            f"With no column {schema.weight}, each row is one applicant ({option('weight')})."
        )
    return None


def read_weights(cells: Cells, name: str, notation: Notation, faults: Faults) -> Floats:
    if isinstance(cells, Numbers) and cells.values.min() >= 0:
        return cells.values.astype(np.float64)

    def read(text: str) -> float:
        if not (value := notation.read(text, name).value) >= 0:
            raise Unusable(f"the weight {name} is {quoted(text)}, not a count of applicants")
        return value

    words = as_words(cells)
    return words.spread(faults.read(words, read))
