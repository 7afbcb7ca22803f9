import os
import sys
from dataclasses import asdict
from pathlib import Path
from typing import Annotated, Any, Literal

from typer import Argument, Exit, Option

from admit_cli import library
from admit_cli.cli import options as o
from admit_cli.cli.saved import DEFAULT_PATH, saved_model
from admit_cli.cli.values import example, is_value, named, unpacked
from admit_cli.model.trained import Model
from admit_cli.scoring.options import Asked
from admit_cli.sources.options import Input
from admit_cli.support.atomic import check_destination
from admit_cli.support.keywords import Keywords
from admit_cli.support.notices import Refusal
from admit_cli.tasks.answer import Answer
from admit_cli.views.terminal.answer import answer_as_csv
from admit_cli.views.terminal.console import (
    destination,
    notify,
    parts_of,
    show,
    show_json,
    watching,
)


@o.takes(o.Scoring, o.Reading)
def predict(
    values: Annotated[
        o.Many, Argument(metavar="VALUES|FILE", help="One applicant's values, or a file of many.")
    ] = None,
    model: o.ModelPath = DEFAULT_PATH,
    threshold: o.Threshold = 0.5,
    explain: Annotated[
        bool, Option("--explain", help="Show each column's push, for one applicant.")
    ] = False,
    interval: Annotated[
        bool, Option("--interval", help="Append the 95% interval to each row of a file.")
    ] = False,
    prefix: Annotated[str, Option(metavar="TEXT", help="Put this before the new names.")] = "",
    output: Annotated[
        Path | None, Option(metavar="FILE", help="Write here, whole or not at all.")
    ] = None,
    output_format: Annotated[
        Literal["table", "json", "csv"] | None,
        Option("--format", help="Default: a table, but CSV for a file scored off a terminal."),
    ] = None,
    **options: Any,
) -> None:
    """Give the chance for one applicant, or for each row of a file.

    Example: admit predict 45 85

    Example: admit predict data/new_applicants.csv --output scored.csv
    """
    trained, words = saved_model(model, output=output), values or []
    asked = Asked(threshold, explain, interval, prefix)
    if not words and (sys.stdin is None or sys.stdin.isatty()):
        raise Refusal(f"Give a FILE, or one applicant's values, as in: {example(trained.schema)}")
    if len(words) == 1 and not os.path.exists(words[0]):
        words = unpacked(trained.schema, words[0])
    chosen = output_format if output is None else _format_for(output, output_format)
    if len(words) > 1 or (words and is_value(trained.schema, words[0])):
        given = named(trained.schema, words)
        _write_one(
            library.predict(trained, given, **asdict(asked), **options), asked, output, chosen
        )
    else:
        table = Keywords(options).take_last(Input, words[0] if words else "-")
        check_destination(output, "output", table.file)
        _write_all(trained, table, asked, output, chosen)


def _write_one(found: Answer, asked: Asked, output: Path | None, output_format: str | None) -> None:
    notify(found.notices)
    with destination(output) as write:
        if output_format == "json":
            show_json(found.to_dict(), write)
        elif output_format == "csv":
            write(answer_as_csv(found, asked))
        else:
            show(*parts_of(found))


def _write_all(
    model: Model, table: Input, asked: Asked, output: Path | None, output_format: str | None
) -> None:
    from admit_cli.tasks.predict import predictions
    from admit_cli.views.terminal.scored import show_first_rows

    on_screen = output is None and sys.stdout.isatty()
    chosen = output_format or ("table" if on_screen else "csv")
    with (
        destination(output) as write,
        watching(not on_screen),
        predictions(model, table, asked) as rows,
    ):
        if chosen == "table":
            show_first_rows(rows)
        else:
            for piece in rows.written(as_json=chosen == "json"):
                write(piece)
    notify(rows.scorer.notices())
    raise Exit(1 if rows.scorer.unscored else 0)


def _format_for(output: Path, asked: str | None) -> Literal["json", "csv"]:
    suffix = output.suffix.lower()
    if asked == "table" or suffix in (".xlsx", ".xls", ".ods", ".gz", ".zip", ".parquet"):
        raise Refusal("--output writes plain CSV or JSON. Name a .csv or .json file.")
    is_json = asked == "json" if asked else suffix in (".json", ".jsonl", ".ndjson")
    return "json" if is_json else "csv"
