"""Find a model's columns in a new table."""

from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import replace

from admit_cli.model.labels import Outcome
from admit_cli.model.schema import NOT_GIVEN, Schema
from admit_cli.model.spelling import find_name, fold, nearest
from admit_cli.preparing.options import Labels
from admit_cli.preparing.outcomes import as_told
from admit_cli.preparing.weights import totals_in
from admit_cli.sources.opening import open_source
from admit_cli.sources.options import Input
from admit_cli.sources.source import Expected, Source
from admit_cli.support.notices import Refusal, option
from admit_cli.support.phrases import counted, listing, quoted


@contextmanager
def open_for(schema: Schema, given: Input, eager: bool = False) -> Iterator[Source]:
    """The table, known to have every column that the model takes."""
    needed, outcome = list(schema.columns), schema.outcome.column

    def unnamed(label: str, width: int) -> list[str]:
        trained = list(schema.file_columns)
        for shape in needed, [name for name in trained if name in (*needed, outcome)], trained:
            if len(shape) == width:
                return shape
        raise Refusal(
            f"{label} has no header and {counted(width, 'column')}, but the model takes "
            f"{len(needed)}: {listing(needed)}. Name the columns with {option('names')}."
        )

    levels = frozenset(fold(level) for c in schema.categories.values() for level in c.levels)
    optional = [name for name, column in schema.numbers.items() if column.has_gaps]
    optional += [name for name, column in schema.categories.items() if NOT_GIVEN in column.levels]
    expected = Expected(unnamed, frozenset(map(fold, needed)), levels, eager, tuple(optional))
    with open_source(replace(given, na=given.na + schema.extra_gaps), expected) as source:
        for part in source.parts:
            _require_columns(part, needed, outcome)
        yield source


def _require_columns(source: Source, needed: list[str], outcome: str) -> None:
    if lacking := [name for name in needed if not source.find(name)]:
        width = len(source.names)
        renamed = ",".join([*needed, outcome][:width]) if width - len(needed) in (0, 1) else None
        spare = [name for name in source.names if not find_name(name, needed)]
        near = "".join(
            f" Is {lacking[0]} called {quoted(n)} here?" for n in nearest(lacking[0], spare)[:1]
        )
        raise Refusal(
            f"{source.label} has no column {listing(lacking, joiner='or')}; it has "
            f"{listing(source.names)}.{near} If they are only named differently, give the model's "
            f"names in the file's order with {option('names', renamed)}."
        )


def outcome_in(schema: Schema, source: Source, labels: Labels) -> Outcome | None:
    """The model's outcome, as this table and the options have it."""
    trained = schema.outcome
    name = (
        source.find(trained.column)
        if labels.target is None
        else source.require(labels.target, "target")
    )
    if (labels.positive or labels.negative) and trained.is_chance:
        raise Refusal(
            f"This model's outcomes are chances. Leave out {option('positive')} and "
            f"{option('negative')}."
        )
    if name is None:
        return None
    if labels.out_of and not trained.is_chance:
        raise Refusal(f"This model was not trained on counts. Leave out {option('out_of')}.")
    totals = tuple(filter(None, map(source.find, trained.out_of)))
    out_of = totals_in(source, labels) or (totals if len(totals) == len(trained.out_of) else ())
    return as_told(
        trained._replace(column=name, out_of=out_of), labels, trained.positive + trained.negative
    )
