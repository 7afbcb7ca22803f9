"""Small records as columns of values, for CSV, workbooks and Parquet."""

from collections.abc import Mapping, Sequence

from admit_cli.model.schema import NOT_GIVEN
from admit_cli.scoring.options import Asked
from admit_cli.sinks.formats import Columns, refuse_twins
from admit_cli.sources.workbook.sheet import Percent
from admit_cli.tasks.answer import Answer
from admit_cli.tasks.shortlist import Entry, Shortlist


def _chance(value: float | None) -> Percent | None:
    return None if value is None else Percent(value)


def answer_columns(found: Answer | Shortlist, asked: Asked) -> Columns:
    schema = found.model.schema
    if isinstance(found, Shortlist):
        own: dict[str, Sequence[object]] = {found.column: list(found.each)}
        fields = dict(zip(Entry._fields, zip(*found.each.values(), strict=True), strict=True))
        added: dict[str, Sequence[object]] = {
            asked.prefix + name: list(map(_chance, values)) if place < 3 else values
            for place, (name, values) in enumerate(fields.items())
        }
    else:
        given = schema.shown(found.values)
        own = {name: [None if value == NOT_GIVEN else value] for name, value in given.items()}
        answers = (
            Percent(found.probability),
            int(found.predicted),
            *map(_chance, (found.low, found.high)),
        )
        added = {name: [value] for name, value in zip(asked.chance_names, answers, strict=False)}
        added |= {
            new: [found.contributions[name]] for name, new in asked.push_names(schema).items()
        }
    refuse_twins("The model", own, added)
    return {**own, **added}


def keyed_columns(key: str, records: Mapping[str, Mapping[str, object]]) -> Columns:
    """A JSON object of flat records, with their keys in a first column."""
    names = next(iter(records.values()))
    return {key: list(records), **{name: [r[name] for r in records.values()] for name in names}}
