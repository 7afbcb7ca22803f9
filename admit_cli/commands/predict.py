import os
import sys
from pathlib import Path
from typing import Annotated, Literal

from typer import Argument, Exit, Option

from admit_cli.atomic import check_destination
from admit_cli.commands import options as o
from admit_cli.errors import Refusal
from admit_cli.jobs.applicant import answer
from admit_cli.jobs.arguments import example, is_value, unpacked
from admit_cli.model import storage
from admit_cli.model.values import Notation
from admit_cli.views.answer import answer_as_csv, answer_document, answer_parts
from admit_cli.views.console import destination, notify, show, show_json, watching


def predict(
    values: Annotated[
        list[str] | None,
        Argument(metavar="VALUES|FILE", help="One applicant's values, or a file of many."),
    ] = None,
    model: o.ModelPath = storage.DEFAULT_PATH,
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
    names: o.Names = None,
    na: o.Na = None,
    sep: o.Sep = None,
    decimal: o.Decimal = None,
    encoding: o.Encoding = None,
    sheet: o.Sheet = None,
) -> None:
    """Give the chance for one applicant, or for each row of a file.

    Example: admit predict 45 85

    Example: admit predict data/new_applicants.csv --output scored.csv
    """
    trained, words = storage.load(model), values or []
    if not words and (sys.stdin is None or sys.stdin.isatty()):
        raise Refusal(f"Give a FILE, or one applicant's values, as in: {example(trained)}")
    if len(words) == 1 and not os.path.exists(words[0]):
        words = unpacked(trained, words[0])
    file = "-" if words in ([], ["-"]) else None
    if len(words) == 1 and not is_value(trained, words[0], os.path.exists(words[0])):
        file = words[0]
    check_destination(output, "--output", file, model)
    output_format = output_format if output is None else _format_for(output, output_format)
    if file is None:
        notation = Notation(decimal or ".", decimal is not None, tuple(na or ()))
        found = answer(trained, words, threshold, notation)
        notify(found.notices)
        with destination(output) as write:
            if output_format == "json":
                show_json(answer_document(trained, found), found.notices, write)
            elif output_format == "csv":
                write(answer_as_csv(trained, found, prefix, interval))
            else:
                show(*answer_parts(trained, found, explain))
        return
    if explain:
        raise Refusal("--explain is for one applicant. Give the values in place of a file.")

    from admit_cli.jobs.predict import scored_rows
    from admit_cli.jobs.scoring import open_scorer
    from admit_cli.views.scored import show_first_rows

    on_screen = output is None and sys.stdout.isatty()
    chosen = output_format or ("table" if on_screen else "csv")
    reading = o.reading(file, names, na, sep, decimal, encoding, sheet)
    with (
        destination(output) as write,
        watching(not on_screen) as progress,
        open_scorer(trained, reading, progress, eager=True) as scorer,
    ):
        pieces = scored_rows(scorer, threshold, interval, prefix, as_json=chosen != "csv")
        if chosen == "table":
            show_first_rows(pieces, scorer)
        else:
            for piece in pieces:
                write(piece)
    notify(scorer.notices())
    raise Exit(1 if scorer.unscored else 0)


def _format_for(output: Path, asked: str | None) -> Literal["json", "csv"]:
    suffix = output.suffix.lower()
    if asked == "table" or suffix in (".xlsx", ".xls", ".ods", ".gz", ".zip", ".parquet"):
        raise Refusal("--output writes plain CSV or JSON. Name a .csv or .json file.")
    is_json = asked == "json" if asked else suffix in (".json", ".jsonl", ".ndjson")
    return "json" if is_json else "csv"
