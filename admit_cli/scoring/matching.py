"""Find a model's columns in a new table."""

from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import replace

from admit_cli.model.labels import Outcome
from admit_cli.model.schema import Schema
from admit_cli.model.values import fold
from admit_cli.preparing.options import Labels
from admit_cli.preparing.outcomes import as_told
from admit_cli.sources.opening import open_source
from admit_cli.sources.options import Input
from admit_cli.sources.source import Expected, Source
from admit_cli.support.notices import Refusal, option
from admit_cli.support.phrases import counted, listing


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
    expected = Expected(unnamed, frozenset(map(fold, needed)), levels, eager)
    with open_source(replace(given, na=given.na + schema.extra_gaps), expected) as source:
        if lacking := [name for name in needed if not source.find(name)]:
            width = len(source.names)
            renamed = (
                ",".join([*needed, outcome][:width]) if width - len(needed) in (0, 1) else None
            )
            raise Refusal(
                f"{source.label} has no column {listing(lacking, joiner='or')}; it has "
                f"{listing(source.names)}. If they are only named differently, give the model's "
                f"names in the file's order with {option('names', renamed)}."
            )
        yield source


def outcome_in(schema: Schema, source: Source, labels: Labels) -> Outcome | None:
    """The model's outcome, as this table and the options have it."""
    trained = schema.outcome
    name = (
        source.find(trained.column)
        if labels.target is None
        else source.require(labels.target, "target")
    )
    if labels.positive and trained.is_chance:
        raise Refusal(f"This model's outcomes are chances. Leave out {option('positive')}.")
    if name is None:
        return None
    return as_told(trained._replace(column=name), labels, trained.positive + trained.negative)
