"""Find a model's columns in a new file."""

from typing import NamedTuple

from admit_cli.errors import Refusal
from admit_cli.model.trained import Model
from admit_cli.model.values import fold
from admit_cli.phrases import counted, listing, option
from admit_cli.tables.header import Expected
from admit_cli.tables.names import named_or_numbered, place_of
from admit_cli.tables.table import Table


class Match(NamedTuple):
    names: list[str]  # Of every column in the file.
    features: dict[str, int]
    # In a file with no names, the place of an extra field that must prove to be the outcome.
    presumed_outcome: int | None


def expectations(model: Model) -> Expected:
    transform = model.transform
    return Expected(
        frozenset(map(fold, transform.columns)),
        frozenset(fold(level) for c in transform.categories.values() for level in c.levels),
        len(transform.columns),
    )


def match(model: Model, table: Table) -> Match:
    needed, outcome = list(model.transform.columns), model.outcome.column
    names, presumed = table.names, None
    if names is None:
        trained = list(model.origin.columns)
        shapes = needed, [name for name in trained if name in (*needed, outcome)], trained
        names = next((shape for shape in shapes if len(shape) == table.layout.width), None)
        if names is None:
            raise Refusal(
                f"{table.label} has no header and {counted(table.layout.width, 'column')}, but the "
                f"model takes {len(needed)}: {listing(needed)}. Name the columns with --names."
            )
        presumed = place_of(outcome, names)
    places = {name: place_of(name, names) for name in needed}
    if lacking := [name for name, place in places.items() if place is None]:
        renamed = ",".join([*needed, outcome][: len(names)])
        mend = option("--names", renamed) if len(names) - len(needed) in (0, 1) else "--names"
        raise Refusal(
            f"{table.label} has no column {listing(lacking, joiner='or')}; it has "
            f"{listing([name for name in names if name])}. If they are only named differently, "
            f"give the model's names in the file's order with {mend}."
        )
    return Match(
        named_or_numbered(names),
        {name: place for name, place in places.items() if place is not None},
        presumed,
    )
