import os
import sys
from dataclasses import asdict
from pathlib import Path
from typing import Annotated, Any, Literal

from typer import Argument, Exit, Option

from admit_cli import library
from admit_cli.cli import options as o
from admit_cli.cli.saved import DEFAULT_PATH, saved_model
from admit_cli.cli.values import is_value, named, prompted, unpacked
from admit_cli.model.trained import Model
from admit_cli.scoring.options import Asked
from admit_cli.sinks.formats import OutputKind, kind_for, written
from admit_cli.sources.options import Input
from admit_cli.support.atomic import is_stream
from admit_cli.support.keywords import Keywords
from admit_cli.support.notices import Refusal
from admit_cli.views.columns import answer_columns
from admit_cli.views.terminal.console import (
    destination,
    is_terminal,
    notify,
    parts_of,
    show,
    show_json,
    watching,
)
lazy from admit_cli.tasks.predict import predictions
lazy from admit_cli.views.terminal.scored import show_first_rows

_KINDS: dict[str | None, OutputKind] = {"table": "table", "json": "json", "csv": "text"}


@o.takes(o.Scoring, o.Reading)
def predict(
    values: Annotated[
        o.Many, Argument(metavar="VALUES|FILE", help="One applicant's values, or files of many.")
    ] = None,
    model: o.ModelPath = DEFAULT_PATH,
    each: Annotated[
        str | None, Option(metavar="COL", help="List the chance at every level of a category.")
    ] = None,
    threshold: o.Threshold = 0.5,
    explain: Annotated[
        bool, Option("--explain", help="Show or append each column's push.")
    ] = False,
    interval: Annotated[
        bool, Option("--interval", help="Append the 95% interval to each row of a file.")
    ] = False,
    prefix: Annotated[str, Option(metavar="TEXT", help="Put this before the new names.")] = "",
    output: Annotated[
        Path | None, Option(metavar="FILE", help="Write a .csv, .tsv, .jsonl, .xlsx or .parquet.")
    ] = None,
    plot: Annotated[
        Path | None, Option(metavar="FILE", help="Draw the list: PNG, SVG or PDF.")
    ] = None,
    output_format: Annotated[
        Literal["table", "json", "csv"] | None,
        Option("--format", help="Default: a table, but the input's format off a terminal."),
    ] = None,
    **options: Any,
) -> None:
    """Give the chance for one applicant, or for each row of a file.

    Example: admit predict 45 85

    Example: admit predict gpa=3.7 sat=1400 --each college

    Example: admit predict data/new_applicants.csv --output scored.csv
    """
    is_typing = not values and is_terminal(sys.stdin)
    words = values or ([] if is_typing or each else ["-"])
    trained = saved_model(model, words, output=output, plot=plot)
    asked = Asked(threshold, explain, interval, prefix, each)
    schema, table = trained.schema, Keywords(options).take_last(Input, words)
    kind = kind_for(output, output_format) if output else _KINDS.get(output_format)
    if len(words) == 1 and not os.path.exists(words[0]):
        words = unpacked(schema, words[0])
    may_be_files = len(words) == 1 or any(map(os.path.exists, words))
    if may_be_files and not any(is_value(schema, word) for word in words):
        if plot:
            raise Refusal("--plot draws one applicant's list. Give values in place of a FILE.")
        _write_all(trained, table, asked, output, kind)
        return
    given = prompted(schema, table.notation, each) if is_typing else named(schema, words, each)
    found = library.predict(trained, given, plot=plot, **asdict(asked), **options)
    notify(found.notices)
    with destination(output) as write:
        if kind == "json":
            show_json(found.to_dict(), write, on_one_line=bool(output and output.suffix != ".json"))
        elif output or kind == "text":
            write(written(kind or "csv", [answer_columns(found, asked)]))
        else:
            show(*parts_of(found))


def _write_all(
    model: Model, table: Input, asked: Asked, output: Path | None, kind: OutputKind | None
) -> None:
    on_screen = output is None and is_terminal(sys.stdout)
    with (
        destination(output) as write,
        watching(not on_screen),
        predictions(model, table, asked) as rows,
    ):
        if kind == "table" or (on_screen and not kind):
            show_first_rows(rows)
        else:
            to_file = output is not None and not is_stream(output)
            for piece in rows.written(kind or rows.own_kind, to_file):
                write(piece)
    notify(rows.scorer.notices())
    raise Exit(1 if rows.scorer.unscored else 0)
